#include "app/sheet.hpp"

#include <fcntl.h>
#include <unistd.h>

#include "app/views/json.hpp"
#include "base/fail.hpp"
#include "base/files.hpp"
#include "base/text.hpp"
#include "ehsx/formats.hpp"

namespace ehsx::app {
namespace {

void write_to(const File& out, Package rows) {
  require_rows("xlsx", rows.size());
  const auto writer = open_writer("xlsx", rows.structure(), out.descriptor(), out.path());
  writer->write(std::move(rows));
  writer->finish();
}

}  // namespace

void require_workbook_name(const std::filesystem::path& file) {
  if (file.empty() || fold_case(file.extension().string()) == L".xlsx") return;
  fail(ErrorCode::Usage, "--out writes a workbook, so {} should end in .xlsx",
       shown(file.string()));
}

void write_sheet(Package rows, const std::filesystem::path& file) {
  if (file.empty())
    return write_to(File::duplicate(STDOUT_FILENO, "standard output"), std::move(rows));
  replace_file(file, [&](const File& out) { write_to(out, std::move(rows)); });
}

std::string workbook_of(Package rows) {
  const File file(std::filesystem::temp_directory_path(), O_RDWR | O_TMPFILE);
  write_to(file, std::move(rows));
  std::string bytes(static_cast<std::size_t>(::lseek(file.descriptor(), 0, SEEK_END)), '\0');
  ::lseek(file.descriptor(), 0, SEEK_SET);
  file.read(bytes);
  return bytes;
}

void append_row(Package& rows, const std::vector<Value>& row) {
  for (std::size_t i = 0; i < rows.columns().size(); ++i)
    rows.columns()[i].append_value(i < row.size() ? row[i] : Value());
}

Package without_personal(const Package& rows, const std::vector<std::string>& personal) {
  Structure kept = rows.structure();
  std::erase_if(
      kept, [&](const Field& field) { return is_withheld(field.personal, field.name, personal); });
  Package some(std::make_shared<const Structure>(kept));
  for (std::size_t i = 0; i < kept.size(); ++i)
    some.columns()[i].append_range(rows.column(kept[i].name), 0, rows.size());
  return some;
}

Package sheet_of(const Report& report) {
  Package rows(std::make_shared<const Structure>(report.columns));
  for (const std::vector<Value>& row : report.rows) append_row(rows, row);
  append_row(rows, {});
  append_row(rows, {report.title});
  for (const std::string& note : report.notes) append_row(rows, {note});
  return rows;
}

}  // namespace ehsx::app
