// In an xlsx file a date is a number, and only its cell's format tells it from others.
// ECMA-376 part 1, 18.8.30 and 18.8.31.
#pragma once

#include <string>
#include <string_view>

#include "import/readers/workbook/grid.hpp"

namespace ehsx {

class NumberFormat {
 public:
  NumberFormat() = default;
  // From a code such as "dd/mm/yyyy hh:mm".
  explicit NumberFormat(std::string_view code);
  // One of those that a file uses without declaring them.
  static NumberFormat built_in(std::size_t id);

  void put(Grid& grid, std::size_t column, double number, bool counts_from_1904) const;

 private:
  enum class Kind { Number, Day, Time, Duration };

  Kind kind_ = Kind::Number;
  // Of a format for IDs, such as "INC-"0000.
  std::string prefix_;
  std::size_t digits_ = 0;
};

}  // namespace ehsx
