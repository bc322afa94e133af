// The cells of one sheet, whichever format its workbook has.
#pragma once

#include <functional>
#include <memory>

#include "import/readers/spool.hpp"

namespace ehsx {

inline constexpr std::size_t max_sheet_bytes = std::size_t{4} << 30;

// Rows count from 1 and columns from 0. Cells must come row by row, from left to right.
class Grid {
 public:
  // `place` names the sheet in messages.
  explicit Grid(std::string place) : place_(std::move(place)) {}

  void put(std::size_t column, std::string_view text, Type type = Type::Text,
           InputRecord::Mark mark = InputRecord::Mark::None);
  // A whole number is an Integer, however it is spelt. With `as_shown`, such as "007" or "INC-007",
  // the cell is that text.
  void put_number(std::size_t column, double number, std::string_view as_shown = {});
  // The cells that were put are those of `count` rows.
  void end_rows(std::size_t first, std::size_t count = 1);
  // The rows below the first get its value in that column. This may come at any time.
  void merge_down(std::size_t column, std::size_t first_row, std::size_t last_row);

  // Those that have a cell.
  std::unique_ptr<RecordReader> rows_after(std::size_t row) const;

 private:
  class MergingReader;
  struct Merge {
    std::size_t first_row;
    std::size_t last_row;
    std::size_t column;
  };

  [[noreturn]] void refuse(std::string_view cause) const;

  std::string place_;
  std::shared_ptr<Spool> spool_ = std::make_shared<Spool>();
  std::vector<Merge> merges_;
  InputRecord open_;
  bool has_content_ = false;
  std::size_t last_row_ = 0;
};

// A sheet's cells are read when they are first asked for.
struct WorkbookSheet {
  std::string name;
  bool is_hidden;
  std::function<const Grid&()> grid;
};

// "register.xlsx sheet '2025'"
std::string place_of_sheet(const std::filesystem::path& file, const std::string& sheet);

}  // namespace ehsx
