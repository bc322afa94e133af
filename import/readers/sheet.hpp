// What an import reads: inputs, and the sheet of records in each.
#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "import/readers/record.hpp"

namespace ehsx {

// A header with records below it.
struct Sheet {
  std::filesystem::path path;
  // Starts below the header. An import reads a sheet several times, and also on two threads at
  // once.
  std::function<std::unique_ptr<RecordReader>(const Sheet&)> open;
  InputRecord header;
  char separator = 0;     // between the cells of a CSV file; 0 in any other input
  bool is_exact = false;  // `extract` wrote it, so spaces count and "" is not NULL

  std::unique_ptr<RecordReader> rows() const { return open(*this); }
  std::string file_and_line(std::size_t line) const;  // "injury.csv line 14"
  // The number of the header's cells, up to the last that has a name.
  std::size_t width() const;
  // Whether ehsx wrote it.
  bool is_extract() const { return header[0] == "record_mode"; }
};

// A file, or whatever stands for one, such as a query.
struct Input {
  std::filesystem::path path;  // for messages; without a profile, its stem names the node
  // At least one. If there are several, the import takes the one whose header fits best.
  std::function<std::vector<Sheet>(const std::string& encoding)> possible_sheets;
  // Of the content, so that the import knows an input which it has had before.
  std::function<std::string()> digest;
};

// What the user means by these names. This chooses the reader for each.
std::vector<Input> inputs_named(const std::vector<std::filesystem::path>& names);

}  // namespace ehsx
