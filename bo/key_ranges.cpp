#include "bo/key_ranges.hpp"

#include <fmt/compile.h>

#include <algorithm>

#include "bo/schema.hpp"

namespace ehsx {

std::uint64_t count_keys(const KeyRanges& ranges) {
  std::uint64_t count = 0;
  for (const KeyRange& range : ranges) count += range.span() + 1;
  return count;
}

bool contains(const KeyRanges& ranges, Key key) {
  const auto range = std::ranges::lower_bound(ranges, key, {}, &KeyRange::high);
  return range != ranges.end() && range->low <= key;
}

void cut_at(KeyRanges& ranges, Key end) {
  ranges.erase(std::ranges::lower_bound(ranges, end, {}, &KeyRange::low), ranges.end());
  if (!ranges.empty()) ranges.back().high = std::min(ranges.back().high, end - 1);
}

RangeClause::RangeClause(const Node& node, std::span<const Field* const> fields,
                         const KeyRanges& ranges, Order order) {
  // An aggregate takes no ORDER BY, so key order has to come from the way the table is walked.
  const std::string table =
      sql_name(node.name) + " AS t " + (order == Order::Any ? "" : key_order_hint(node, fields));
  if (ranges.size() == 1) {
    sql = fmt::format("FROM {} WHERE t.root_key >= ?", table);
    arguments = {ranges.front().low};
    if (order == Order::ByKeyUnbounded) return;
    sql += " AND t.root_key <= ?";
    arguments.emplace_back(ranges.front().high);
    return;
  }
  // The ranges travel as one JSON object, {"low": high, ...}. CROSS JOIN keeps it the outer loop.
  sql = fmt::format(
      "FROM json_each(?) AS r CROSS JOIN {}"
      " WHERE t.root_key BETWEEN CAST(r.key AS INTEGER) AND r.atom",
      table);
  std::string json = "{";
  for (const KeyRange& range : ranges) {
    if (json.size() > 1) json += ',';
    fmt::format_to(std::back_inserter(json), FMT_COMPILE("\"{}\":{}"), range.low, range.high);
  }
  arguments = {json + '}'};
}

}  // namespace ehsx
