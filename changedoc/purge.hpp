// Deleting old change documents.
#pragma once

#include <cstdint>

#include "changedoc/log.hpp"
#include "store/store_writer.hpp"

namespace ehsx {

struct Purged {
  std::int64_t deleted = 0;
  // Those by which an import knows what was corrected by hand. It would overwrite that otherwise.
  std::int64_t corrections_kept = 0;
};

Purged purge_changes(StoreWriter& store, const LogStart& start, bool dry_run);

}  // namespace ehsx
