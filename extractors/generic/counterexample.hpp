// Finding out that a query is meant to look at several incidents.
//
// Its deltas would be right all the same, since it is shown one incident at a time. But its rows
// would not be those that its author expects: every rank would be 1, and a LIMIT would cut nothing.
#pragma once

#include "extractors/generic/generic_rows.hpp"
#include "extractors/generic/sql_words.hpp"

namespace ehsx {

// Whether it limits its rows as a whole, or gives some made-up incidents other rows together than
// one by one. `words` are the query's.
bool needs_other_incidents(const GenericRows& query, const SqlWords& words);

}  // namespace ehsx
