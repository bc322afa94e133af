// Rows as an xlsx workbook of one sheet.
#pragma once

#include <filesystem>

#include "ehsx/reports.hpp"

namespace ehsx::app {

// An Error unless `file` is empty or ends in .xlsx.
void require_workbook_name(const std::filesystem::path& file);

// To standard output, if `file` is empty.
void write_sheet(Package rows, const std::filesystem::path& file);

// The bytes of that file.
std::string workbook_of(Package rows);

// Cells that `row` lacks are NULL.
void append_row(Package& rows, const std::vector<Value>& row);

// Without the personal fields, except those in `personal`.
Package without_personal(const Package& rows, const std::vector<std::string>& personal);

// The report's rows, with its title and notes below them.
Package sheet_of(const Report& report);

}  // namespace ehsx::app
