#include "delivery/tables/database.hpp"

#include "base/fail.hpp"

namespace ehsx {

std::string place_of_cell(const Package& rows, std::size_t column, std::size_t row) {
  return fmt::format("{} at {} {}", rows.structure()[column].name, rows.structure().front().name,
                     to_string(rows.columns().front().value(row)));
}

void require_no_nul(const Package& rows) {
  for (std::size_t i = 0; i < rows.columns().size(); ++i) {
    const Column& column = rows.columns()[i];
    if (!column.text().view().contains('\0')) continue;
    std::size_t row = 0;
    while (!column.get<std::string_view>(row).contains('\0')) ++row;
    fail(ErrorCode::BadData,
         "{} has a NUL character, which this database cannot hold; correct it in the store, and "
         "see '{}'",
         place_of_cell(rows, i, row), command("queue retry"));
  }
}

}  // namespace ehsx
