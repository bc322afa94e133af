// A file whose separator and header have been found.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "import/readers/csv_file.hpp"

namespace ehsx {

struct Sheet {
  std::filesystem::path path;
  CsvDialect dialect;
  Record header;

  std::string file_and_line(std::size_t line) const;  // "injury.csv line 14"
  // Its cells up to the last that has a name.
  std::size_t width() const;
  // Whether ehsx wrote it.
  bool is_extract() const { return header[0] == "record_mode"; }
};

// The rows below a sheet's header.
class SheetRows {
 public:
  explicit SheetRows(const Sheet& sheet)
      : file_(sheet.path, sheet.dialect), header_(sheet.header) {}

  bool next(Record& record);
  double progress() const { return file_.progress(); }

 private:
  CsvFile file_;
  const Record& header_;
};

// Each of the file's first rows under each separator: whatever might be its header.
std::vector<Sheet> possible_sheets(const std::filesystem::path& path, const std::string& encoding);

}  // namespace ehsx
