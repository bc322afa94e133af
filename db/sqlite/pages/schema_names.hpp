// Looking a table up without SQL, for which SQLite would first parse every trigger.
#pragma once

#include "db/sqlite/connection.hpp"

namespace ehsx {

// As SqliteConnection::has_table(), but it spares a new connection some milliseconds.
bool has_table_in_pages(SqliteConnection& database, const std::string& name);

}  // namespace ehsx
