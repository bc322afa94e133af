// Deleting old change documents.
#pragma once

#include <cstdint>

#include "ehsx/store.hpp"

namespace ehsx {

// The number of the first document that is not older than `before`, or else of the newest.
std::int64_t first_change_from(Database& store, Timestamp before);

struct Purged {
  std::int64_t deleted = 0;
  // Those by which an import knows what was corrected by hand. It would overwrite that otherwise.
  std::int64_t corrections_kept = 0;
};

// Deletes the documents numbered below `end`, in steps that leave room for other writers.
Purged purge_changes(Database& store, std::int64_t end, bool dry_run);

}  // namespace ehsx
