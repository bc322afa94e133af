// Deleting the incidents that a snapshot no longer has.
#pragma once

#include <functional>

#include "changedoc/corrections.hpp"
#include "import/accidents.hpp"

namespace ehsx {

// Of the report's source, within the options' span. One that holds corrections stays, as a
// conflict.
void delete_absent_incidents(
    StoreWriter& store, CorrectionFinder& corrections, const ImportOptions& options,
    ImportReport& report,
    const std::function<bool(Key root_key, std::string_view incident_id)>& is_absent);

}  // namespace ehsx
