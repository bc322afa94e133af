// A workbook as an import's inputs.
#pragma once

#include "import/readers/sheet.hpp"
#include "import/readers/workbook/archive.hpp"
#include "import/readers/workbook/grid.hpp"

namespace ehsx {

// One for each sheet. Its possible sheets are each of its first rows as the header.
std::vector<Input> workbook_inputs(const std::filesystem::path& file);

std::vector<WorkbookSheet> xlsx_sheets(Archive archive);
std::vector<WorkbookSheet> ods_sheets(const Archive& archive);

}  // namespace ehsx
