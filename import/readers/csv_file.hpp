// The records of a CSV file, decoded, one at a time.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "ehsx/error.hpp"

namespace ehsx {

class Record {
 public:
  std::size_t line = 0;  // where it begins
  // Its last cell has a quote out of place, and stands empty for that and the rest of the line.
  bool is_broken = false;

  std::size_t size() const { return cells_.size(); }
  // Empty past the end.
  std::string_view operator[](std::size_t cell) const {
    if (cell >= size()) return {};
    const std::size_t start = cell == 0 ? 0 : cells_[cell - 1].end;
    return {bytes_.data() + start, cells_[cell].end - start};
  }
  // Whether the cell is "" rather than nothing.
  bool is_empty_string(std::size_t cell) const {
    return cell < size() && cells_[cell].empty_string;
  }
  std::size_t filled_cells() const;
  std::string_view text() const { return bytes_; }  // all cells, end to end
  std::size_t bytes() const { return bytes_.size() + cells_.size(); }

  // To and from bytes, for a temporary file.
  std::string pack() const;
  void unpack(std::string_view packed);

  void add(std::string_view text, bool empty_string) {
    bytes_ += text;
    cells_.push_back({static_cast<std::uint32_t>(bytes_.size()), empty_string});
  }
  void clear() {
    bytes_.clear();
    cells_.clear();
    is_broken = false;
  }

 private:
  struct Cell {
    std::uint32_t end;
    bool empty_string;
  };

  std::string bytes_;
  std::vector<Cell> cells_;
};

struct CsvDialect {
  std::string encoding;
  char separator = ',';
  bool keep_spaces = false;  // around cells that are not quoted
};

// Quotes that do not pair up, which may only mean that the separator is another.
struct CsvSyntaxError : Error {
  using Error::Error;
};

inline constexpr std::string_view bad_quote =
    "its quote is not closed, or a quote within it is not doubled";

class CsvFile {
 public:
  CsvFile(const std::filesystem::path& path, const CsvDialect& dialect);
  ~CsvFile();

  // Skips records with nothing in them. A fault is thrown once the records before it are taken.
  bool next(Record& record);
  // The share of the file that has been read.
  double progress() const;

 private:
  struct Parser;
  std::unique_ptr<Parser> parser_;
};

}  // namespace ehsx
