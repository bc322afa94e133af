#include "import/readers/month_columns.hpp"

#include <algorithm>
#include <regex>
#include <set>

#include "base/fail.hpp"
#include "base/text.hpp"
#include "import/spellings.hpp"
#include "import/words.hpp"

namespace ehsx {
namespace {

struct MonthColumns {
  std::vector<std::size_t> others;
  std::vector<std::pair<std::size_t, std::string>> months;  // each with its date, or just its name
  std::optional<std::size_t> year;                          // the column that goes with such a name
};

// "Jan-25", or a date. Of 01/02/2025 the reading counts that gives the first of a month.
std::optional<Date> month_with_year(std::string_view name) {
  if (const auto month = read_month(name)) return month;
  const auto [first, second] = read_date(name);
  const bool is_second =
      second && (!first || std::chrono::year_month_day(second->day).day() == std::chrono::day{1});
  return is_second ? std::optional(second->day) : first ? std::optional(first->day) : std::nullopt;
}

// Empty unless the text has just one.
std::string year_in(const std::string& text) {
  static const std::regex year(R"((?:^|\D)(20\d\d)(?!\d))");
  const std::set<std::string> years(std::sregex_token_iterator(text.begin(), text.end(), year, 1),
                                    {});
  return years.size() == 1 ? *years.begin() : "";
}

MonthColumns month_columns_of(const Sheet& sheet) {
  MonthColumns found;
  for (std::size_t cell = 0; cell < sheet.width(); ++cell) {
    if (is_among("header.year_of_months", ascii_lower(trim(sheet.header[cell])))) found.year = cell;
  }
  int last_without_year = 0;
  for (std::size_t cell = 0; cell < sheet.width(); ++cell) {
    const std::string name(trim(sheet.header[cell]));
    auto month = month_with_year(name);
    const int number = month_named(name);
    if (!month && number != 0) month = read_month(sheet.name_with_group(cell));
    if (!month && number != 0) {
      // April to March are months of two years, and nothing says which.
      if (number <= std::exchange(last_without_year, number)) return {};
      if (!found.year) month = read_month(name + ' ' + year_of_sheet(sheet));
    }
    if (month || (number != 0 && found.year)) {
      found.months.emplace_back(cell, month ? to_string(*month) : name);
    } else {
      found.others.push_back(cell);
    }
  }
  return found;
}

class MonthReader final : public RecordReader {
 public:
  MonthReader(std::unique_ptr<RecordReader> rows, MonthColumns columns, const Sheet& wide)
      : rows_(std::move(rows)),
        columns_(std::move(columns)),
        width_(wide.kind == Sheet::Kind::Csv ? wide.width() : 0),
        next_(columns_.months.size()) {}

  bool next(InputRecord& record) override {
    for (;; ++next_) {
      if (next_ == columns_.months.size()) {
        if (!rows_->next(wide_)) return false;
        next_ = 0;
      }
      if (wide_.is_broken || !trim(wide_[columns_.months[next_].first]).empty()) break;
    }
    const auto& [cell, month] = columns_.months[next_++];
    record.clear();
    record.line = wide_.line;
    record.is_broken = wide_.is_broken;
    for (const std::size_t other : columns_.others) record.add_cell_of(wide_, other);
    record.add(
        month_named(month) == 0 ? month : fmt::format("{} {}", month, trim(wide_[*columns_.year])),
        Type::Text);
    record.add_cell_of(wide_, cell);
    // In a CSV file, a row that is too long has shifted cells. It stays too long, and so is
    // refused.
    for (std::size_t extra = width_; width_ > 0 && extra < wide_.size(); ++extra)
      record.add_cell_of(wide_, extra);
    return true;
  }

  double progress() const override { return rows_->progress(); }

 private:
  std::unique_ptr<RecordReader> rows_;
  MonthColumns columns_;
  std::size_t width_;
  InputRecord wide_;
  std::size_t next_;
};

}  // namespace

std::string year_of_sheet(const Sheet& sheet) {
  for (const std::string& text : {sheet.name, sheet.title, sheet.path.filename().string()}) {
    if (std::string year = year_in(text); !year.empty()) return year;
  }
  return {};
}

bool names_a_month(const Sheet& sheet, std::size_t cell) {
  const std::string_view name = trim(sheet.header[cell]);
  return month_named(name) != 0 || month_with_year(name);
}

std::optional<Sheet> with_a_row_per_month(const Sheet& sheet) {
  const MonthColumns columns = month_columns_of(sheet);
  if (columns.months.empty()) return std::nullopt;
  Sheet narrow = sheet;
  narrow.groups.clear();
  narrow.header.clear();
  for (const std::size_t cell : columns.others) narrow.header.add_cell_of(sheet.header, cell);
  for (const std::string_view name : {month_column, cell_column})
    narrow.header.add(name, Type::Text);
  narrow.open = [=](const Sheet& /*narrow*/) {
    return std::make_unique<MonthReader>(sheet.rows(), columns, sheet);
  };
  return narrow;
}

}  // namespace ehsx
