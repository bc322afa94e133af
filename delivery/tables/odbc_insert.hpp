// Rows to a database behind ODBC, many at a time.
#pragma once

#include "delivery/tables/odbc_types.hpp"
#include "ehsx/package.hpp"

namespace ehsx {

// `target` is a table with the columns of `rows`, as in "t (a, b)".
void insert_by_odbc(OdbcConnection& connection, const OdbcTypes& types, const std::string& target,
                    const Package& rows);

}  // namespace ehsx
