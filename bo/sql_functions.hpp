// What SQLite lacks: exact amounts, which it holds as text, patterns and hashed keys.
#pragma once

#include "bo/database.hpp"

namespace ehsx {

// Adds the collation `decimal`, `decimal_add(a, b)` and the aggregate `decimal_sum(amount)`.
void add_decimal_functions(Database& database);

// Those, covers_pattern(text, pattern), and what attached/relations.cpp uses.
void add_store_functions(Database& database);

}  // namespace ehsx
