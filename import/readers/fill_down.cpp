#include "import/readers/fill_down.hpp"

#include <algorithm>
#include <map>

#include "base/text.hpp"
#include "import/readers/row_shape.hpp"

namespace ehsx {
namespace {

class FillingReader final : public RecordReader {
 public:
  FillingReader(std::unique_ptr<RecordReader> rows, std::map<std::size_t, InputRecord> cells)
      : rows_(std::move(rows)), above_(std::move(cells)) {}

  bool next(InputRecord& record) override {
    if (!rows_->next(own_)) return false;
    record = own_;
    auto filled = own_.cells() | std::views::filter([](auto cell) { return !trim(cell).empty(); });
    if (own_.is_broken || std::ranges::distance(filled) < 2 || names_a_total(filled.front()))
      return true;
    record.clear();
    for (std::size_t cell = 0; cell < own_.size(); ++cell) {
      const auto above = above_.find(cell);
      if (above != above_.end() && !trim(own_[cell]).empty()) {
        above->second.clear();
        above->second.add_cell_of(own_, cell);
      }
      above == above_.end() ? record.add_cell_of(own_, cell) : record.add_cell_of(above->second, 0);
    }
    return true;
  }

  double progress() const override { return rows_->progress(); }

 private:
  std::unique_ptr<RecordReader> rows_;
  std::map<std::size_t, InputRecord> above_;  // for each such column, its last value
  InputRecord own_;
};

}  // namespace

Sheet filled_down(const Sheet& sheet, const std::vector<std::string>& columns) {
  std::map<std::size_t, InputRecord> cells;
  for (std::size_t cell = 0; cell < sheet.width(); ++cell) {
    if (std::ranges::contains(columns, loose_name(sheet.header[cell]), loose_name)) cells[cell];
  }
  Sheet filled = sheet;
  if (!cells.empty())
    filled.open = [=](const Sheet& /*filled*/) {
      return std::make_unique<FillingReader>(sheet.rows(), cells);
    };
  return filled;
}

}  // namespace ehsx
