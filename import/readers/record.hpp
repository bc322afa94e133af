// The cells of one row of an import's input, and the reader that gives such rows.
#pragma once

#include <cstddef>
#include <cstdint>
#include <ranges>
#include <string>
#include <string_view>
#include <vector>

#include "ehsx/value.hpp"

namespace ehsx {

// Every cell has a text. One that is not of Type::Text has it as to_string() writes its value, so
// nobody need guess how it is spelt.
class InputRecord {
 public:
  std::size_t line = 0;  // where it begins
  // In a CSV file: the last cell has a misplaced quote, so it is empty and the line ends with it.
  bool is_broken = false;

  std::size_t size() const { return cells_.size(); }
  // Empty past the end.
  std::string_view operator[](std::size_t cell) const {
    if (cell >= size()) return {};
    const std::size_t start = cell == 0 ? 0 : cells_[cell - 1].end;
    return {bytes_.data() + start, cells_[cell].end - start};
  }
  auto cells() const {
    return std::views::iota(0UZ, size()) |
           std::views::transform([this](std::size_t cell) { return (*this)[cell]; });
  }
  Type type(std::size_t cell) const { return cell < size() ? Type{cells_[cell].type} : Type::Text; }
  // Whether the cell is "" rather than nothing.
  bool is_empty_string(std::size_t cell) const {
    return cell < size() && cells_[cell].empty_string;
  }
  std::string_view text() const { return bytes_; }  // all cells, end to end
  std::size_t bytes() const { return bytes_.size() + cells_.size(); }

  // To and from bytes, for a temporary file.
  std::string pack() const;
  void unpack(std::string_view packed);

  void add(std::string_view text, bool empty_string, Type type = Type::Text) {
    bytes_ += text;
    cells_.push_back(
        {static_cast<std::uint32_t>(bytes_.size()), empty_string, static_cast<std::uint8_t>(type)});
  }
  void add(const Value& value);
  void clear() {
    bytes_.clear();
    cells_.clear();
    is_broken = false;
  }

 private:
  struct Cell {
    std::uint32_t end;
    bool empty_string;
    std::uint8_t type;
  };

  std::string bytes_;
  std::vector<Cell> cells_;
};

class RecordReader {
 public:
  virtual ~RecordReader() = default;

  // Replaces what `record` holds, unless there is no more. Each has a higher line than the last.
  virtual bool next(InputRecord& record) = 0;
  // The share of the records that has been read.
  virtual double progress() const = 0;
};

}  // namespace ehsx
