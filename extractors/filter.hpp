// A selection, checked and compiled to SQL.
#pragma once

#include <string>
#include <vector>

#include "bo/database.hpp"
#include "bo/key_ranges.hpp"
#include "bo/reads.hpp"
#include "ehsx/selection.hpp"

namespace ehsx {

// Immutable, so all threads share one.
class Filter {
 public:
  // An unknown field or a bad value is an Error.
  explicit Filter(const Selection& selection);

  // Every connection that narrow() runs on needs this once.
  static void prepare(Database& database);

  bool empty() const { return tests_.empty(); }
  const Reads& reads() const { return reads_; }
  // Sorted, with every value in its field's type: equal for selections that say the same.
  const std::vector<std::string>& lines() const { return lines_; }

  // The keys among `ranges` that the selection chooses.
  KeyRanges narrow(Database& database, KeyRanges ranges) const;

 private:
  struct NodeTest {
    const Node* node;
    std::string condition;  // on the row `t`
    std::vector<Value> arguments;
  };

  Reads reads_;
  std::vector<std::string> lines_;
  std::vector<NodeTest> tests_;
};

}  // namespace ehsx
