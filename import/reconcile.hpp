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

class Reconciliation {
 public:
  // No row is removed from the nodes that `is_incomplete` holds for.
  Reconciliation(Incident& incident, Corrections corrections,
                 std::function<bool(const Node&)> is_incomplete)
      : incident_(incident),
        corrections_(std::move(corrections)),
        is_incomplete_(std::move(is_incomplete)) {}

  // `drafts` are the incident's rows from all files, with or without its root.
  void apply(const std::vector<Draft>& drafts, const RulesByNode& rules);

  std::map<const Node*, std::size_t> had;      // the stored rows of each node that was compared
  std::map<const Node*, std::size_t> removed;  // those of them that the files no longer have
  bool differs = false;  // from the files, in more than its attributes and its corrections
  // The rows that were added by hand, and that the files now have just so.
  std::vector<std::pair<const Node*, Key>> adopted;
  bool spared_a_row = false;  // of a node that is incomplete
  std::vector<Conflict> conflicts;
  std::vector<Problem> problems;  // if there are any, the incident must not be saved

 private:
  // A draft, the row above it, and the stored row that it stands for, if any.
  struct Placed {
    const Draft* draft;
    const Row* parent;
    Row* row = nullptr;
  };

  void restore_deleted_rows(const std::vector<Draft>& drafts);
  void remove_restored_rows();
  void reconcile(const Node& node, std::vector<Placed>& placed,
                 const std::vector<const Rule*>& rules);
  const Row* parent_of(const Draft& draft, const std::vector<Row*>& candidates);
  void match_by_key(std::span<Placed> placed, std::vector<Row*>& free);
  std::multimap<std::vector<Value>, Row*> by_signature(std::span<Row*> rows,
                                                       const std::vector<const Field*>& fields,
                                                       bool as_imported);
  void match_by_values(std::span<Placed> placed, std::vector<Row*>& free, bool as_imported);
  void match_by_likeness(std::span<Placed> placed, std::vector<Row*>& free);
  void put(Placed& placed);
  void update(Row& row, const Draft& draft, bool is_new);
  bool is_correction(const Row& row, const Field& field);
  bool was_added_by_hand(const Row& row);
  bool has_the_handwork(const Draft& draft, const Row& row, std::size_t first_field);
  bool holds_handwork(const Row& row);
  const Value& imported_value(const Row& row, const Field& field);
  std::optional<std::ptrdiff_t> likeness(const Row& row, const Draft& draft, bool is_only_pair);
  Key imported_parent(const Row& row);
  void let_go(const Row& row);
  void remove(const Row& row);
  void add_conflict(Conflict::Kind kind, const Row& row);
  void refuse(const Draft& draft, const Message& cause);

  Incident& incident_;
  Corrections corrections_;
  std::function<bool(const Node&)> is_incomplete_;
  // Rows that someone deleted are put back while the files are compared. So a draft finds its row
  // as any other does, and whatever hangs on that draft goes when the row is removed again.
  std::set<const Row*> restored_;
  std::set<const Row*> claimed_;  // those of them that the files still have
};

}  // namespace ehsx
