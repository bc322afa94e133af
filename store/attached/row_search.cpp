// Where a column does not hold the keys as the incident's table does, its index gives some rows too
// many. A second condition then keeps those whose root_key is wanted.
#include "store/attached/row_search.hpp"

#include "base/fail.hpp"

namespace ehsx {
namespace {

// Several ranges are made of keys that exist, so there are no more than a chunk has.
std::string key_list(const KeyRanges& ranges) {
  std::vector<Key> keys;
  for (const KeyRange& range : ranges) {
    for (std::uint64_t i = 0; i <= range.span(); ++i)
      keys.push_back(range.low + static_cast<Key>(i));
  }
  return '[' + join_numbers(keys) + ']';
}

std::string each_key(const Dialect& dialect) {
  return dialect.each_listed("CAST(value AS bigint)");
}

}  // namespace

Condition search_by_root_key(const Dialect& dialect, const std::string& column,
                             const KeyRanges& ranges) {
  if (ranges.size() == 1) return {column + " BETWEEN ? AND ?", {ranges[0].low, ranges[0].high}};
  return {dialect.is_among(column, each_key(dialect)), {key_list(ranges)}};
}

// IS TRUE keeps the planners from making a join of it.
Condition WantedRows::includes(const std::string& root_key) const {
  if (ranges.size() == 1) return search_by_root_key(mapping.dialect, root_key, ranges);
  return {fmt::format("({} IN ({})) IS TRUE", root_key, each_key(mapping.dialect)),
          {key_list(ranges)}};
}

Condition search_rows(const StoreMapping& mapping, const MappedTable& table,
                      const KeyRanges& ranges, KeyDirectory* directory) {
  WantedRows rows{mapping, holder_of_root_key(table), link_to_root(table), ranges,
                  directory != nullptr};
  if (!rows.is_hashed && !rows.link.is_retyped())
    return search_by_root_key(mapping.dialect, "t.root_key", ranges);
  if (rows.is_hashed) rows.sources = directory->sources_in(ranges);
  Condition found = mapping.dialect.search(rows);
  return rows.link.is_plain() ? found : found.add(rows.includes("t.root_key"));
}

bool misses_orphans(const MappedTable& table) {
  const Link link = link_to_root(table);
  return !table.node->is_root() &&
         (link.is_loose() || link.key.dialect->searches_through_root(link));
}

}  // namespace ehsx
