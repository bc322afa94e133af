// A sheet in which an empty cell means "as above".
#pragma once

#include "import/readers/sheet.hpp"

namespace ehsx {

// In the columns of these names. Totals and notes stay as they are.
void fill_down(Sheet& sheet, const std::vector<std::string>& columns);

}  // namespace ehsx
