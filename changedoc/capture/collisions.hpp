// Which rows of a user's SQLite table a REPLACE would remove.
#pragma once

#include <string>
#include <vector>

#include "bo/attached/table_facts.hpp"

namespace ehsx {

// For a BEFORE trigger: a condition for each unique key by which a row can be in the way of `new`.
std::vector<std::string> collisions_in(Connection& database, const TableFacts& table);

}  // namespace ehsx
