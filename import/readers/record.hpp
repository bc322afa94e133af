// The cells of one row of an import's input, and the reader that gives such rows.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <ranges>
#include <string>
#include <string_view>
#include <vector>

#include "ehsx/value.hpp"

namespace ehsx {

// Every cell has a text. One that is not of Type::Text has it as parse_value() reads it, so nobody
// need guess how it is spelt.
class InputRecord {
 public:
  enum class Mark : std::uint8_t {
    None,
    EmptyString,  // "" rather than nothing
    Error         // a spreadsheet's, such as #REF!
  };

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
  Mark mark(std::size_t cell) const { return cell < size() ? cells_[cell].mark : Mark::None; }
  std::string_view text() const { return bytes_; }  // all cells, end to end
  std::size_t bytes() const { return bytes_.size() + cells_.size(); }

  // To and from bytes, for a temporary file.
  void pack_into(std::string& packed) const;  // at its end
  void unpack(std::string_view packed);
  // Equal for records with equal cells.
  std::uint64_t hash(std::uint64_t seed) const;

  void add(std::string_view text, Type type, Mark mark = Mark::None) {
    bytes_ += text;
    cells_.push_back(
        {static_cast<std::uint32_t>(bytes_.size()), static_cast<std::uint8_t>(type), mark});
  }
  void add(const Value& value);
  void add_cell_of(const InputRecord& other, std::size_t cell) {
    add(other[cell], other.type(cell), other.mark(cell));
  }
  // Puts the only cell of each record in its place, and grows to at least `least_size` cells.
  void replace_cells(const std::map<std::size_t, InputRecord>& cells, std::size_t least_size);
  void clear() {
    bytes_.clear();
    cells_.clear();
    is_broken = false;
  }

 private:
  struct Cell {
    std::uint32_t end;
    std::uint8_t type;
    Mark mark;
    std::uint16_t padding = 0;  // so that all its bytes can be hashed
  };

  std::string_view cell_bytes() const {
    return {reinterpret_cast<const char*>(cells_.data()), cells_.size() * sizeof(Cell)};
  }

  std::string bytes_;
  std::vector<Cell> cells_;
};

class RecordReader {
 public:
  virtual ~RecordReader() = default;

  // Replaces what `record` holds, unless there is no more. None has a lower line than the last.
  virtual bool next(InputRecord& record) = 0;
  // The share of the records that has been read.
  virtual double progress() const = 0;
};

}  // namespace ehsx
