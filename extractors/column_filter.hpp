// Selection lines, tested on columns in memory. conditions.hpp has the same tests as SQL.
#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "ehsx/package.hpp"
#include "ehsx/selection.hpp"

namespace ehsx {

// Takes from `rows` those whose cell in the column is not chosen. Any thread may call it.
using ColumnFilter = std::function<void(const Column& cells, std::vector<std::uint32_t>& rows)>;

// For all lines on one field. Their values must be of its type.
ColumnFilter column_filter(Type type, const Selection& lines);

// The ranges of the BT lines with that sign, once those that overlap have become one: the low and
// the high end of each, ascending.
std::vector<Value> merged_ranges(const Selection& lines, Sign sign);

}  // namespace ehsx
