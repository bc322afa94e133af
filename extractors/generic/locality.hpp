// Proving that each row of a query depends on nothing but its own incident.
#pragma once

#include <string>

#include "db/sqlite/connection.hpp"
#include "extractors/generic/sql_words.hpp"

namespace ehsx {

// `from` has a column root_key, and `words` are its own and those of its views. A sound query that
// is not proven only runs more slowly, so when in doubt, the answer is no.
bool is_proven_local(SqliteConnection& database, const std::string& from, const SqlWords& words);

}  // namespace ehsx
