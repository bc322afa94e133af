// Which rows of a SQLite table a REPLACE would remove.
#pragma once

#include <string>
#include <vector>

#include "changedoc/capture/sqlite_catalog.hpp"

namespace ehsx {

// For a BEFORE trigger: a condition for each unique key by which a row can be in the way of `new`.
// Release 0.1 wrote the same text, and its triggers are checked against it.
std::vector<std::string> collisions_in(Connection& database, const SqliteCatalog& catalog,
                                       const std::string& table);

// The condition for one unique index.
std::string collision_in(Connection& database, const SqliteCatalog::Entry& index);

}  // namespace ehsx
