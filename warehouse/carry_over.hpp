// What an init takes over from the DSO that it replaces. `before` is that DSO, and `dso` what it
// becomes. All of this needs a transaction.
#pragma once

#include <cstdint>

#include "warehouse/dso.hpp"

namespace ehsx {

// Makes each edit again in the init table, if the source still has the value that it corrected.
// The other edits end with `request`.
void carry_over_edits(SqliteConnection& warehouse, const Dso& before, const Dso& dso,
                      std::int64_t request);

// Once the touched incidents of all DSOs are staged: puts their active rows into the init table, so
// that those which turn out to be held keep them. They are found by root key if `has_same_keys`,
// and otherwise by incident ID.
void carry_over_rows(SqliteConnection& warehouse, const Dso& before, const Dso& dso,
                     std::int64_t request, bool has_same_keys);

}  // namespace ehsx
