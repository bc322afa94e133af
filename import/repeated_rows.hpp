// Exports repeat an incident for each of its persons, and a person for each body part. This makes
// one incident and one person of such rows.
#pragma once

#include "import/mapper.hpp"

namespace ehsx {

// `mapped.rows` has the drafts of one incident from all its rows, those of its root first. Adds a
// problem if the roots disagree, and a warning where it had to choose.
void merge_repeated_rows(Mapped& mapped);

}  // namespace ehsx
