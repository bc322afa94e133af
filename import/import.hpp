// An import from any inputs.
#pragma once

#include "ehsx/import.hpp"
#include "import/readers/sheet.hpp"

namespace ehsx {

// As import_files().
ImportReport import_inputs(const Store& store, const std::vector<Input>& inputs,
                           const ImportOptions& options);

}  // namespace ehsx
