// Two runs of rows in key order, compared by content.
#pragma once

#include <functional>
#include <optional>

#include "ehsx/package.hpp"

namespace ehsx {

// Valid until the next call; null at the end.
using NextRows = std::function<const Package*()>;

// One row of a package.
struct RowAt {
  const Package* rows;
  std::size_t row;

  Key root_key() const { return rows->columns()[Package::root_key].get<Key>(row); }
  Key node_key() const { return rows->columns()[Package::node_key].get<Key>(row); }
  Value value(std::size_t index) const { return rows->columns()[index].value(row); }
};

// Calls `differs` for each key that only one side has, or whose rows are not equal. Both sides have
// the same structure. Returns the number of rows on the left.
std::size_t compare_rows(
    const NextRows& left, const NextRows& right,
    const std::function<void(std::optional<RowAt> left, std::optional<RowAt> right)>& differs);

}  // namespace ehsx
