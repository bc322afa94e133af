// Which incidents changed since a position, as far as one extractor is concerned.
#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include "bo/key_set.hpp"
#include "bo/reads.hpp"
#include "changedoc/log.hpp"

namespace ehsx {

struct RowKey {
  Key root_key;
  Key node_key;

  auto operator<=>(const RowKey&) const = default;
};

struct DeletedIncident {
  Key root_key;
  std::string incident_id;
};

// It errs toward too much: a row that came and went within the window is still in `removed`. So
// the same delta, taken again later, also mends a receiver that applied part of the first one.
struct Delta {
  KeySet changed;
  // Those of `changed` that may have been in the selection and be outside it now.
  KeySet may_have_left;
  std::vector<RowKey> removed;           // rows of the extractor's node; ascending and unique
  std::vector<DeletedIncident> deleted;  // ascending and unique

  const DeletedIncident* find_deleted(Key root_key) const {
    const auto found = std::ranges::lower_bound(deleted, root_key, {}, &DeletedIncident::root_key);
    return found != deleted.end() && found->root_key == root_key ? &*found : nullptr;
  }
};

struct Interest {
  Reads watched;   // a change to any of this makes an incident count as changed
  Reads selected;  // and one to this may also take it out of the selection
  // A condition on a node asks that a row exists, so a new row takes no incident out of it. One on
  // a query's column, such as a count, is different.
  bool new_rows_deselect = false;
};

// `row_node` holds the extractor's rows.
Delta find_delta(Snapshot& snapshot, const ChangeWindow& window, const Node& row_node,
                 const Interest& interest);

}  // namespace ehsx
