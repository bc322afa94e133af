// The two forms of a user's key, as SQL.
//
// Its *source* is the value of its column, or the text of several. The model's integer is that, or
// a hash of it; since no index knows the hash, rows are found by the source.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "store/dialects/dialect.hpp"

namespace ehsx {

using SpellCell = std::function<std::string(const MappedColumn&)>;

// One value from the columns' parts. With no columns, the key is 1.
std::string key_text_sql(const MappedColumns& columns, const SpellCell& part);
// Likewise from their cells, which become parts as in the triggers.
std::string key_source_sql(const MappedColumns& columns, const SpellCell& cell);
// That of the row called `row`.
std::string key_source_of_row(const MappedColumns& columns, std::string_view row);
// The reverse: each of the columns, from their `source`.
std::vector<std::string> key_parts_sql(const MappedColumns& columns, std::string source);

// The integer, from a `source` of any type. `origin` is MappedTable::origin_of_key().
std::string key_sql(const MappedColumns& origin, const std::string& source);

// `row`."name"
inline std::string cell_sql(std::string_view row, const ColumnFacts& column) {
  return std::string(row) + '.' + sql_name(column.name);
}

}  // namespace ehsx
