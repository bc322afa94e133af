// A selection, checked and compiled to SQL.
#pragma once

#include <string>
#include <vector>

#include "bo/database.hpp"
#include "bo/key_ranges.hpp"
#include "bo/reads.hpp"
#include "ehsx/data_source.hpp"
#include "ehsx/selection.hpp"

namespace ehsx {

// Immutable once it is shared, so all threads use one.
class Filter {
 public:
  // On the row `t`.
  struct Condition {
    std::string sql = "1";
    std::vector<Value> arguments;
  };

  // An unknown field or a bad value is an Error. `source` must outlive it.
  Filter(const Selection& selection, const DataSource& source, const Model& model);
  // Lets only incidents at these locations through, besides.
  void limit_to(const Field& location_id, const std::vector<std::string>& locations);

  // Every connection that narrow() runs on needs this once.
  static void prepare(Database& database);

  bool empty() const { return tests_.empty() && !tests_own_columns(); }
  // Of the model, and the generic columns.
  const std::vector<const Field*>& fields() const { return fields_; }
  const Reads& reads() const { return reads_; }
  // Sorted, with every value in its field's type: equal for selections that say the same.
  const std::vector<std::string>& lines() const { return lines_; }

  // The lines on a generic DataSource's own columns.
  bool tests_own_columns() const { return !own_from_.empty(); }
  const Condition& own_condition() const { return own_; }

  // The keys among `ranges` that the selection chooses.
  KeyRanges narrow(Database& database, KeyRanges ranges) const;

 private:
  struct NodeTest {
    const Node* node;
    Condition condition;
  };

  KeyRanges narrow_by_own_columns(Database& database, const KeyRanges& ranges) const;

  std::vector<const Field*> fields_;
  Reads reads_;
  std::vector<std::string> lines_;
  std::vector<NodeTest> tests_;
  Condition own_;
  std::string own_from_;
};

}  // namespace ehsx
