#include "import/readers/workbook/grid.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "base/fail.hpp"
#include "base/text.hpp"
#include "base/value_text.hpp"
#include "import/readers/sheet.hpp"

namespace ehsx {
namespace {

constexpr std::size_t max_sheet_rows = 1 << 24;  // LibreOffice's, with its largest sheets
constexpr std::size_t max_merges = 4 << 20;

}  // namespace

class Grid::MergingReader final : public RecordReader {
 public:
  MergingReader(std::unique_ptr<RecordReader> rows, std::vector<Merge> merges,
                std::size_t after_row)
      : rows_(std::move(rows)), merges_(std::move(merges)), after_row_(after_row) {
    std::ranges::sort(merges_, std::greater(), &Merge::first_row);
  }

  bool next(InputRecord& record) override {
    do {
      if (!rows_->next(record)) return false;
      std::erase_if(open_, [&](const auto& each) { return last_rows_[each.first] < record.line; });
      if (!open_.empty()) record.replace_cells(open_, open_.rbegin()->first + 1);
      for (; !merges_.empty() && merges_.back().first_row <= record.line; merges_.pop_back()) {
        const auto [first_row, last_row, column] = merges_.back();
        if (first_row != record.line || record[column].empty()) continue;
        last_rows_[column] = last_row;
        open_[column].clear();
        open_[column].add_cell_of(record, column);
      }
    } while (record.line <= after_row_);
    return true;
  }

  double progress() const override { return rows_->progress(); }

 private:
  std::unique_ptr<RecordReader> rows_;
  std::vector<Merge> merges_;  // that are yet to begin, the next one last
  std::size_t after_row_;
  std::map<std::size_t, InputRecord> open_;       // by column, the value of a merge that has begun
  std::map<std::size_t, std::size_t> last_rows_;  // of those merges
};

void Grid::refuse(std::string_view cause) const {
  fail(ErrorCode::LimitReached, "{}, below row {}: {}", place_, last_row_, cause);
}

void Grid::put(std::size_t column, std::string_view text, Type type, InputRecord::Mark mark) {
  if (text.empty()) return;
  if (column >= max_columns) refuse(fmt::format("over {} columns", max_columns));
  if (column < open_.size())
    fail(ErrorCode::BadInput, "{}, below row {}: the cells are out of order", place_, last_row_);
  while (open_.size() < column) open_.add({}, Type::Text);
  open_.add(text, type, mark);
  has_content_ = has_content_ || !trim(text).empty();
  if (open_.bytes() > longest_record) refuse("the row is over 16 MiB");
}

void Grid::put_number(std::size_t column, double number, std::string_view as_shown) {
  const bool is_whole = std::abs(number) < 9e18 && number == std::trunc(number);
  if (!as_shown.empty())
    return put(column, as_shown, as_shown.starts_with('0') ? Type::Integer : Type::Text);
  std::array<char, max_value_text> text{};
  const char* const end = is_whole ? format_value(text.data(), static_cast<std::int64_t>(number))
                                   : format_value(text.data(), number);
  put(column, {text.data(), end}, is_whole ? Type::Integer : Type::Real);
}

void Grid::end_rows(std::size_t first, std::size_t count) {
  if (std::exchange(has_content_, false)) {
    if (first <= last_row_)
      fail(ErrorCode::BadInput, "{}, below row {}: the rows are out of order", place_, last_row_);
    if (first + count > max_sheet_rows)
      refuse(fmt::format("over {} rows", grouped(max_sheet_rows)));
    if (spool_->bytes() + count * open_.bytes() > max_sheet_bytes)
      refuse("its cells are over 4 GiB");
    for (open_.line = first; open_.line < first + count; ++open_.line) spool_->add(open_);
    last_row_ = first + count - 1;
  }
  open_.clear();
}

void Grid::merge_down(std::size_t column, std::size_t first_row, std::size_t last_row) {
  if (last_row > first_row) merges_.push_back({first_row, last_row, column});
  if (merges_.size() > max_merges) refuse("over 4 million merged cells");
}

std::unique_ptr<RecordReader> Grid::rows_after(std::size_t row) const {
  if (merges_.empty()) return spool_->records_after(row);
  return std::make_unique<MergingReader>(spool_->records_after(0), merges_, row);
}

std::string place_of_sheet(const std::filesystem::path& file, const std::string& sheet) {
  return fmt::format("{} sheet {}", file.string(), shown(sheet));
}

}  // namespace ehsx
