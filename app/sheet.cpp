#include "app/sheet.hpp"

#include <unistd.h>

#include "bo/fail.hpp"
#include "bo/text.hpp"
#include "extractors/formats/writers.hpp"

namespace ehsx::app {

void require_workbook_name(const std::filesystem::path& file) {
  if (file.empty() || fold_case(file.extension().string()) == L".xlsx") return;
  fail(ErrorCode::Usage, "--out writes a workbook, so {} should end in .xlsx",
       shown(file.string()));
}

void write_sheet(Package rows, const std::filesystem::path& file) {
  require_sheet_rows(rows.size());
  const auto write_to = [&](const File& out) {
    const auto writer = open_writer("xlsx", rows.structure(), out.descriptor(), out.path());
    writer->write(std::move(rows));
    writer->finish();
  };
  if (file.empty()) return write_to(File::duplicate(STDOUT_FILENO, "standard output"));
  replace_file(file, write_to);
}

Package sheet_of(const Report& report) {
  Package rows(std::make_shared<const Structure>(report.columns));
  const auto add = [&](const std::vector<Value>& row) {
    for (std::size_t i = 0; i < rows.columns().size(); ++i)
      rows.columns()[i].append_value(i < row.size() ? row[i] : Value());
  };
  for (const std::vector<Value>& row : report.rows) add(row);
  add({});
  add({report.title});
  for (const std::string& note : report.notes) add({note});
  return rows;
}

}  // namespace ehsx::app
