// Makes one incident say what the files say of it, with as few edits as will do.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <set>
#include <span>
#include <vector>

#include "changedoc/corrections.hpp"
#include "ehsx/incident.hpp"
#include "import/mapper.hpp"

namespace ehsx {

// The rules by which the files make rows of each child node. A node without any is left alone.
using RulesByNode = std::map<const Node*, std::vector<const Rule*>>;

struct Reconciled {
  std::map<const Node*, std::size_t> had;      // the stored rows of each node that was compared
  std::map<const Node*, std::size_t> removed;  // those of them that the files no longer have
  bool differs = false;  // from the files, in more than its attributes and its corrections
  // The rows that were added by hand, and that the files now have just so.
  std::vector<std::pair<const Node*, Key>> adopted;
  bool spared_a_row = false;  // of a node that is incomplete
  std::vector<Conflict> conflicts;
  std::vector<Problem> problems;  // if there are any, the incident must not be saved
};

// `drafts` are the incident's rows from all files, with or without its root. No row is removed from
// the nodes that `is_incomplete` holds for.
Reconciled reconcile(Incident& incident, const std::vector<Draft>& drafts, const RulesByNode& rules,
                     Corrections corrections, std::function<bool(const Node&)> is_incomplete);

}  // namespace ehsx
