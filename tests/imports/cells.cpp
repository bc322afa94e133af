// Prints each cell of a workbook as a line of JSON: its sheet, row, column, type and text. With
// --count after the file, it prints just the number of rows.
#include <fmt/core.h>

#include "base/json_list.hpp"
#include "import/readers/sheet.hpp"

int main(int count, char** arguments) {
  using namespace ehsx;
  const bool only_counts = count > 2;
  std::size_t row_count = 0;
  for (const Input& input : inputs_named({arguments[1]})) {
    Sheet whole = input.possible_sheets({}).front();
    whole.header = {};
    InputRecord record;
    for (const auto rows = whole.rows(); rows->next(record); ++row_count) {
      for (std::size_t cell = 0; cell < record.size() && !only_counts; ++cell) {
        if (record[cell].empty()) continue;
        fmt::print(
            "{}\n",
            list_text({input.name, std::to_string(record.line), std::to_string(cell + 1),
                       std::string(type_name(record.type(cell))), std::string(record[cell])}));
      }
    }
  }
  if (only_counts) fmt::print("{}\n", row_count);
}
