// Change documents: who changed what in which incident or in the master data, and when.
#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "ehsx/model.hpp"
#include "ehsx/store.hpp"

namespace ehsx {

// A place in the store's commit order. Keep the token as it is; what it says is not an interface.
struct Position {
  std::string token;

  bool operator==(const Position&) const = default;
};

// An insert or a delete of a row, or an update of one field. A row that moves or gets another key
// is a delete under the old key and an insert under the new one; a REPLACE is both as well.
struct ChangeDocument {
  enum class Operation { Insert, Update, Delete };

  std::int64_t number = 0;
  std::chrono::sys_time<std::chrono::milliseconds> time;
  std::optional<std::string> user;
  Key root_key = 0;
  std::optional<std::string> incident_id;  // the latest; an orphan has none
  const Node* node = nullptr;
  Key node_key = 0;
  Operation operation = Operation::Insert;

  // Of an update.
  const Field* field = nullptr;
  Value old_value;
  Value new_value;
  bool withheld = false;  // the field is personal, and the filter did not name it

  // What a deleted row held, without its NULLs and the personal fields that were not named. In
  // master data, which has no root key, an insert has its row too, and an update its key.
  std::vector<std::pair<const Field*, Value>> row;
};

// An empty member lets everything through.
struct ChangeFilter {
  std::string incident_id;  // a deleted incident's too
  std::string node;         // or a table of master data
  std::string field;        // "status" in any node, or "investigation.status"
  std::string user;
  std::optional<Timestamp> from;
  std::optional<Timestamp> before;
  // The number of an import, or latest_import. An incident that it added or deleted shows as that
  // one document, without those of its children.
  std::optional<std::int64_t> import;
  static constexpr std::int64_t latest_import = 0;
  std::optional<std::int64_t> last;  // only this many, the newest
  std::optional<Position> since;
  // The personal fields whose values are shown, as "person.name", beside the one in `field`.
  std::vector<std::string> personal;
};

// Oldest first. A search by incident in a long log keeps an index in the workspace, if it may.
void read_changes(const Store& store, const ChangeFilter& filter,
                  const std::function<void(const ChangeDocument&)>& visit);

// Brings that index up to date now, so that the next search need not.
void index_changes(const Store& store);

}  // namespace ehsx
