// A file whose separator and header have been found.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "import/csv_file.hpp"
#include "import/profile.hpp"

namespace ehsx {

struct Sheet {
  std::filesystem::path path;
  CsvDialect dialect;
  Record header;

  std::string place(std::size_t line) const;  // "injury.csv line 14"
  // Its cells up to the last that has a name.
  std::size_t width() const;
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

// A file as one part of a profile sees it.
struct Binding {
  static constexpr auto absent = static_cast<std::size_t>(-1);

  Part part;  // without the rules and mappings whose optional columns are absent
  Sheet sheet;
  std::vector<std::size_t> cells;    // where each of the part's columns stands, or absent
  std::vector<std::string> missing;  // the absent ones that are not optional

  bool shares_file = false;  // with another part, as when there is a row for each child

  std::size_t found() const;
};

struct Layout {
  const Model* model;
  Profile profile;
  std::vector<Binding> bindings;
  std::vector<std::string> warnings;
};

// Chooses the profile if the options do not, and gives each file to the parts that it fits.
Layout find_layout(const Model& model, std::vector<std::filesystem::path> files,
                   const ImportOptions& options);

}  // namespace ehsx
