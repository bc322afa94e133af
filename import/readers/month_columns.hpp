// A table with a column for each month, as one with a row for each.
#pragma once

#include <optional>

#include "import/readers/sheet.hpp"

namespace ehsx {

inline constexpr std::string_view month_column = "@month";
inline constexpr std::string_view cell_column = "@cell";

// The year in the sheet's name, its title or its file's name. Empty if there is none.
std::string year_of_sheet(const Sheet& sheet);

// Whether that cell of the header names a month, with or without its year.
bool names_a_month(const Sheet& sheet, std::size_t cell);

// It has the other columns of `sheet`, and then @month and @cell. An empty cell makes no row.
// Nothing if no column is a month whose year is known.
std::optional<Sheet> with_a_row_per_month(const Sheet& sheet);

}  // namespace ehsx
