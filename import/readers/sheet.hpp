// What an import reads: inputs, and the sheet of records in each.
#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "import/readers/record.hpp"

namespace ehsx {

inline constexpr std::size_t max_rows_above_header = 50;
inline constexpr std::size_t max_columns = 2000;
inline constexpr std::size_t longest_record = 16 << 20;

// A header with records below it.
struct Sheet {
  enum class Kind { Csv, Workbook, Query };

  std::filesystem::path path;  // that of its Input
  // Starts below the header. An import reads a sheet several times, and also on two threads at
  // once.
  std::function<std::unique_ptr<RecordReader>(const Sheet&)> open;
  InputRecord header;
  char separator = 0;     // between the cells of a CSV file; 0 in any other input
  bool is_exact = false;  // `extract` wrote it, so spaces count and "" is not NULL
  Kind kind = Kind::Csv;
  std::string name;  // in its workbook or profile, or else its file's stem

  // These come from with_rows_above().
  std::string header_as_saved;
  std::vector<std::string> groups;  // for each column, what the upper row of a header calls it
  std::string title;                // the cells above the header, with tabs between

  std::unique_ptr<RecordReader> rows() const { return open(*this); }
  std::string file_and_line(std::size_t line) const;  // "injury.csv line 14"
  // The number of the header's cells, up to the last that has a name.
  std::size_t width() const;
  // "Days away", for "away" below "Days".
  std::string name_with_group(std::size_t cell) const;
  // Whether ehsx wrote it.
  bool is_extract() const { return header[0] == "record_mode"; }
};

// `sheets` have one row after the other as their header. In a header of two rows, a column with no
// name takes that of the upper row, and two of one name get their group's before it.
std::vector<Sheet> with_rows_above(std::vector<Sheet> sheets);

// A file, a sheet of a workbook, or a query.
struct Input {
  std::filesystem::path path;  // for messages
  // At least one. If there are several, the import takes the one whose header fits best.
  std::function<std::vector<Sheet>(const std::string& encoding)> possible_sheets;
  // Of the content, so that the import knows an input which it has had before.
  std::function<std::string()> digest;
  std::filesystem::path file;  // or the database's name
  std::string name;            // of the sheet or the query
  bool is_hidden = false;
  bool is_optional = false;  // nobody asked for this sheet, so it may be passed over
};

// A CSV file is one input, and a workbook has one for each sheet.
std::vector<Input> inputs_named(const std::vector<std::filesystem::path>& files);

// Without the sheets that `patterns` do not name. With no pattern, without the hidden ones.
std::vector<Input> with_chosen_sheets(std::vector<Input> inputs,
                                      const std::vector<std::string>& patterns);

}  // namespace ehsx
