#include "import/readers/fill_down.hpp"

#include <algorithm>
#include <map>

#include "base/text.hpp"
#include "import/readers/row_shape.hpp"

namespace ehsx {
namespace {

class FillingReader final : public RecordReader {
 public:
  FillingReader(const Sheet& sheet, std::map<std::size_t, InputRecord> cells)
      : rows_(sheet.rows()),
        above_(std::move(cells)),
        // A workbook's row ends with its last filled cell.
        least_size_(sheet.kind == Sheet::Kind::Workbook ? above_.rbegin()->first + 1 : 0) {}

  bool next(InputRecord& record) override {
    if (!rows_->next(record)) return false;
    auto filled =
        record.cells() | std::views::filter([](auto cell) { return !trim(cell).empty(); });
    if (record.is_broken || filled.empty() || names_a_total(filled.front())) return true;
    for (auto& [cell, value] : above_) {
      if (trim(record[cell]).empty()) continue;
      value.clear();
      value.add_cell_of(record, cell);
    }
    if (std::ranges::distance(filled) > 1) record.replace_cells(above_, least_size_);
    return true;
  }

  double progress() const override { return rows_->progress(); }

 private:
  std::unique_ptr<RecordReader> rows_;
  std::map<std::size_t, InputRecord> above_;  // for each such column, its last value
  std::size_t least_size_;
};

}  // namespace

void fill_down(Sheet& sheet, const std::vector<std::string>& columns) {
  std::map<std::size_t, InputRecord> cells;
  for (std::size_t cell = 0; !columns.empty() && cell < sheet.width(); ++cell) {
    if (std::ranges::contains(columns, loose_name(sheet.header[cell]), loose_name)) cells[cell];
  }
  if (!cells.empty())
    sheet.open = [as_saved = sheet, cells](const Sheet& /*filled*/) {
      return std::make_unique<FillingReader>(as_saved, cells);
    };
}

}  // namespace ehsx
