#include "import/readers/sheet.hpp"

#include <algorithm>
#include <optional>

#include "base/fail.hpp"
#include "base/text.hpp"

namespace ehsx {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t max_rows_above_header = 50;
constexpr std::size_t max_columns = 2000;

}  // namespace

std::string Sheet::file_and_line(std::size_t line) const {
  return fmt::format("{} line {}", path.string(), line);
}

std::size_t Sheet::width() const {
  std::size_t cells = header.size();
  while (cells > 0 && header[cells - 1].empty()) --cells;
  return cells;
}

bool SheetRows::next(Record& record) {
  while (file_.next(record)) {
    // Files that were joined end to end repeat their header.
    const std::string_view text = record.text().substr(record.text().starts_with("\ufeff") ? 3 : 0);
    if (record.line > header_.line && text != header_.text()) return true;
  }
  return false;
}

std::vector<Sheet> possible_sheets(const fs::path& path, const std::string& encoding) {
  if (std::error_code unreadable;
      fs::exists(path, unreadable) && !fs::is_regular_file(path, unreadable)) {
    fail(ErrorCode::BadInput, "{} is not a regular file; an import reads it more than once",
         path.string());
  }
  std::vector<Sheet> sheets;
  std::optional<Error> fault;
  for (const char separator : {',', ';', '\t', '|'}) {
    Sheet sheet{path, {encoding, separator}};
    CsvFile file(path, sheet.dialect);
    try {
      for (std::size_t row = 0; row <= max_rows_above_header && file.next(sheet.header); ++row) {
        if (sheet.header.is_broken) {
          throw CsvSyntaxError(
              ErrorCode::BadInput,
              fmt::format("{}, cell {}: {}", sheet.file_and_line(sheet.header.line),
                          sheet.header.size(), bad_quote));
        }
        if (sheet.header.size() > max_columns) {
          throw CsvSyntaxError(ErrorCode::LimitReached,
                               fmt::format("{}: over {} columns",
                                           sheet.file_and_line(sheet.header.line), max_columns));
        }
        sheets.push_back(sheet);
      }
    } catch (const CsvSyntaxError& error) {
      fault = fault.value_or(error);
    }
  }
  // By another separator, a row that is too wide is one long cell.
  if (fault && fault->code() == ErrorCode::LimitReached)
    std::erase_if(sheets, [](const Sheet& sheet) {
      return sheet.header.size() == 1 && sheet.header[0].size() > max_columns;
    });
  if (!sheets.empty()) return sheets;
  if (fault) throw Error(*fault);
  fail(ErrorCode::BadInput, "{} is empty", path.string());
}

}  // namespace ehsx
