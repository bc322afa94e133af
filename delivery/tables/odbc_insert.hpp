// Rows to a database behind ODBC, many at a time.
#pragma once

#include "delivery/tables/odbc_types.hpp"
#include "ehsx/package.hpp"

namespace ehsx {

// `insert` has a parameter for each column of `rows`.
void insert_by_odbc(OdbcConnection& connection, const OdbcTypes& types, const std::string& insert,
                    const Package& rows);

}  // namespace ehsx
