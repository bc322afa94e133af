// The CHECK on a column of instants in a SQLite file of ours.
#pragma once

#include <string_view>

#include "db/sqlite/connection.hpp"

namespace ehsx {

// With {0} for the column. It takes only what format_value() writes, so equal instants are equal
// texts.
inline constexpr std::string_view instant_check =
    "substr({0}, 1, 19) IS strftime('%Y-%m-%dT%H:%M:%S', substr({0}, 1, 19), '+0 days')"
    " AND (substr({0}, 20) = 'Z' OR length({0}) <= 27 AND substr({0}, 20) GLOB '.*[1-9]Z'"
    " AND substr({0}, 21) NOT GLOB '*[^0-9]*Z')";

// A file of an earlier release has a CHECK that takes only whole seconds. This replaces it, and
// touches no row. It needs a write transaction, and changes nothing in a file that has no such
// CHECK.
void widen_instant_checks(SqliteConnection& database);

}  // namespace ehsx
