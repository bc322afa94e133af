#include "import/draft/file_sample.hpp"

#include <algorithm>

#include "base/fail.hpp"
#include "base/text.hpp"
#include "import/draft/field_guesses.hpp"
#include "import/readers/month_columns.hpp"
#include "import/readers/row_shape.hpp"

namespace ehsx {
namespace {

// A run of months is a header, though dates are otherwise a sign of data.
std::size_t month_count(const Sheet& sheet) {
  std::size_t longest = 0;
  for (std::size_t cell = 0, run = 0; cell < sheet.width(); ++cell) {
    run = names_a_month(sheet, cell) ? run + 1 : 0;
    longest = std::max(longest, run);
  }
  return longest < 3 ? 0 : longest;
}

// A header has many different words, some of them well known, and no values.
int header_score(const Sheet& sheet) {
  constexpr std::size_t longest_name = 100;
  static const std::array known{"incident.incident_id", "incident.occurred_on",
                                "incident.location_id", "hours_worked.hours"};
  const std::size_t months = month_count(sheet);
  std::set<std::string_view> names;
  int score = 0;
  for (std::size_t cell = 0; cell < sheet.header.size(); ++cell) {
    const std::string name(trim(sheet.header[cell]));
    if (name.empty() || name.size() > longest_name || !names.insert(sheet.header[cell]).second)
      continue;
    const bool is_value =
        can_be_read_as(Type::Real, name, false) || can_be_read_as(Type::Date, name, false);
    score += is_value && !(months > 0 && names_a_month(sheet, cell)) ? -1 : 1;
  }
  for (const std::string_view name : names | std::views::take(60)) {
    const SampledColumn column(name, name);
    if (std::ranges::any_of(known, [&](const char* path) {
          return name_score(column, std::string("header.") + path) > 100;
        }))
      ++score;
  }
  return score;
}

std::set<std::wstring> column_names(const Sheet& sheet) {
  std::set<std::wstring> names;
  for (std::size_t cell = 0; cell < sheet.width(); ++cell) {
    if (!names_a_month(sheet, cell)) names.insert(loose_name(sheet.header[cell]));
  }
  return names;
}

bool are_alike_sheets(const Sheet& a, const Sheet& b) {
  const std::set<std::wstring> names = column_names(a);
  const auto shared = std::ranges::count_if(
      column_names(b), [&](const std::wstring& name) { return names.contains(name); });
  return static_cast<std::size_t>(shared) * 3 > names.size() * 2 &&
         (month_count(a) > 0) == (month_count(b) > 0);
}

std::size_t cells_in_first_rows(const Sheet& sheet) {
  std::size_t count = 0;
  InputRecord record;
  for (const auto rows = sheet.rows(); count < rows_in_a_sample && rows->next(record);) ++count;
  return (count + 1) * sheet.width();
}

// Where each column stands in `sheet`, or past its end.
std::vector<std::size_t> cells_of(const std::vector<SampledColumn>& columns, const Sheet& sheet) {
  const std::vector names(std::from_range, std::views::transform(sheet.header.cells(), loose_name));
  std::vector<std::size_t> cells;
  for (const SampledColumn& column : columns) {
    const auto found = std::ranges::find(names, loose_name(column.name));
    cells.push_back(found == names.end() ? max_columns
                                         : static_cast<std::size_t>(found - names.begin()));
  }
  return cells;
}

}  // namespace

FileSample::FileSample(const std::vector<Input>& inputs, const std::string& encoding) {
  std::vector<Sheet> sheets;
  for (const Input& input : inputs) {
    const std::vector<Sheet> candidates = input.possible_sheets(encoding);
    const std::vector scores(std::from_range, std::views::transform(candidates, header_score));
    sheets.push_back(
        candidates[static_cast<std::size_t>(std::ranges::max_element(scores) - scores.begin())]);
  }
  first = std::ranges::max(sheets, {}, cells_in_first_rows);
  if (first.width() == 0) fail(ErrorCode::BadInput, "{} is empty", inputs[0].file.string());
  std::erase_if(sheets, [&](const Sheet& sheet) {
    const bool is_other = !are_alike_sheets(first, sheet);
    if (is_other) other_sheets.push_back(sheet.name);
    return is_other;
  });
  has_month_columns = month_count(first) > 0;
  const auto narrow = [&](const Sheet& sheet) {
    return has_month_columns ? with_a_row_per_month(sheet).value_or(sheet) : sheet;
  };
  const Sheet shape = narrow(first);
  lacks_year = has_month_columns && shape.header[shape.width() - 1] != cell_column;
  const std::vector names(std::from_range, std::views::transform(shape.header.cells(), loose_name));
  for (std::size_t cell = 0; cell < shape.width(); ++cell) {
    if (!names[cell].empty() && std::ranges::count(names, names[cell]) == 1)
      columns.emplace_back(shape.header[cell], shape.name_with_group(cell));
  }

  for (const Sheet& sheet : sheets | std::views::transform(narrow)) {
    const RowShape row_shape(sheet, has_month_columns, /*id_comes_first=*/true);
    const std::vector<std::size_t> cells = cells_of(columns, sheet);
    const std::size_t end = rows + rows_in_a_sample / sheets.size();
    InputRecord record;
    for (const auto records = sheet.rows(); rows < end && records->next(record);) {
      const bool is_footer = row_shape.is_total_or_note(record, trim(record[0]));
      has_footers |= is_footer;
      if (is_footer || record.text() == sheet.header_as_saved) continue;
      add(record, cells);
      sheet_names.cells.push_back(sheet.name);
    }
  }
  count_values();
}

}  // namespace ehsx
