#include "import/readers/workbook/workbook.hpp"

#include "base/hash.hpp"

namespace ehsx {
namespace {

std::vector<Sheet> possible_sheets_in(const WorkbookSheet& of, const std::string& place) {
  const Grid& grid = of.grid();
  Sheet sheet{
      .path = place,
      .open = [of](const Sheet& chosen) { return of.grid().rows_after(chosen.header.line); },
      .kind = Sheet::Kind::Workbook,
      .name = of.name};
  std::vector<Sheet> sheets;
  for (const auto rows = grid.rows_after(0);
       sheets.size() <= max_rows_above_header && rows->next(sheet.header);)
    sheets.push_back(sheet);
  return sheets.empty() ? std::vector{sheet} : with_rows_above(std::move(sheets));
}

}  // namespace

std::vector<Input> workbook_inputs(const std::filesystem::path& file) {
  Archive archive(file);
  const std::vector<WorkbookSheet> sheets =
      archive.has("content.xml") ? ods_sheets(archive) : xlsx_sheets(std::move(archive));
  if (sheets.empty()) Archive(file).fail_as_damaged("it has no sheet");
  std::vector<Input> inputs;
  for (const WorkbookSheet& sheet : sheets) {
    const std::string place = place_of_sheet(file, sheet.name);
    inputs.push_back(
        {.path = place,
         .possible_sheets =
             [=](const std::string& /*encoding*/) { return possible_sheets_in(sheet, place); },
         .digest = std::bind_front(digest_of_file, file),
         .file = file,
         .name = sheet.name,
         .is_hidden = sheet.is_hidden,
         .is_optional = true});
  }
  return inputs;
}

}  // namespace ehsx
