// What SQLite lacks: exact amounts, which it holds as text, patterns and hashed keys.
#pragma once

#include "db/sqlite/connection.hpp"

namespace ehsx {

// Adds the collation `decimal`, `decimal_add(a, b)` and the aggregate `decimal_sum(amount)`.
void add_decimal_functions(SqliteConnection& database);

// Those, the collation `instant`, covers_pattern(text, pattern), what store/attached uses, and
// covers_range(value, type, ends). Its `type` is the number of a Type, and its `ends` are a JSON
// list of texts: the low and the high end of each range. The ranges are ascending and apart.
void add_store_functions(SqliteConnection& database);

}  // namespace ehsx
