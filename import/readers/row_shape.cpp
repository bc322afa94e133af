#include "import/readers/row_shape.hpp"

#include <algorithm>
#include <ranges>

#include "base/fail.hpp"
#include "base/text.hpp"
#include "import/readers/csv_file.hpp"
#include "import/readers/month_columns.hpp"
#include "import/spellings.hpp"
#include "import/words.hpp"

namespace ehsx {
namespace {

// As a spreadsheet shows a long number: 1.23457E+11.
bool was_rounded(std::string_view id) {
  return id.size() > 2 && (id[1] == '.' || id[1] == ',') && id.contains("E+");
}

// A spreadsheet keeps 15 digits of a number.
bool has_lost_digits(const InputRecord& record, std::string_view id) {
  if (id.size() <= 15 && !id.contains("e+")) return false;
  for (std::size_t cell = 0; cell < record.size(); ++cell) {
    if (record[cell] == id && !id.starts_with('0') &&
        (record.type(cell) == Type::Integer || record.type(cell) == Type::Real))
      return true;
  }
  return false;
}

// "INC-104" is "a-9", and "3/31/2024" is "9/9/9".
std::string pattern_of(std::string_view text) {
  std::string pattern;
  for (const char c : trim(text)) {
    const char kind = c >= '0' && c <= '9' ? '9' : is_name({&c, 1}) || c < 0 ? 'a' : c;
    if (!pattern.ends_with(kind)) pattern += kind;
  }
  return pattern;
}

}  // namespace

// "Total Wash Dayton" and "All Saints" are sites.
bool names_a_total(std::string_view text) {
  constexpr std::size_t longest_label = 40;
  text = trim(text.substr(0, text.find(':')));
  // Nearly every ID is ruled out here.
  if (text.empty() || text.size() > longest_label || (!text.contains(' ') && text.back() <= '9'))
    return false;
  const std::vector<std::string> words = split(ascii_lower(text), " ");
  if (is_among("total.words", words.back())) return true;
  const bool begins_so = is_among("total.words", words[0]) || is_among("total.first", words[0]);
  if (words.size() == 1 || (begins_so && words.size() == 2)) return begins_so;
  return (begins_so || is_among("total.all", words[0])) && is_among("total.of", words[1]);
}

bool RowShape::is_total_or_note(const InputRecord& record, std::string_view id) const {
  auto filled = record.cells() | std::views::filter([](auto cell) { return !trim(cell).empty(); });
  if (filled.empty() || names_a_total(id.empty() ? filled.front() : id)) return true;
  // A form has a letter below each column's name.
  if (id.size() == 3 && id.starts_with('(') && id.ends_with(')')) return true;
  // Hours may have a plant's name in the first column, and "Total" in the next.
  if (id_is_enough_ && sheet_.header[width_ - 1] == cell_column) return names_a_total(record[1]);
  if (id_is_enough_ || width_ <= 2) return false;
  const auto count =
      static_cast<std::size_t>(std::ranges::distance(filled | std::views::take(width_ / 6 + 2)));
  // Such as "Printed by" or the day of printing, with little beside it.
  return count == 1 ||
         (count <= width_ / 6 && (id.empty() || id.contains(' ') || read_date(id).first));
}

// A quote that opens a cell by mistake runs on to the next stray one. The cell then has further
// lines with about the separators of a row, and with a cell that is shaped as in the row itself.
bool RowShape::has_swallowed_rows(const InputRecord& record, std::size_t cell) const {
  const char separator = sheet_.separator;
  std::string text(record[cell]);
  std::ranges::replace(text, '\r', '\n');
  const std::vector<std::string> lines = split(text, "\n");
  if (lines.size() < 2) return false;
  const auto cells_of = [&](const std::string& line) {
    return line | std::views::split(separator) | std::ranges::to<std::vector<std::string>>();
  };
  auto own = record.cells() | std::views::take(cell) | std::ranges::to<std::vector<std::string>>();
  own.append_range(cells_of(lines[0]));
  if (own.size() + 1 < width_) return false;
  const auto is_alike = [](const auto& pair) {
    const auto& [a, b] = pair;
    return pattern_of(a) == pattern_of(b) && pattern_of(a).contains('9');
  };
  return std::ranges::any_of(lines | std::views::drop(1), [&](const std::string& line) {
    const std::vector<std::string> cells = cells_of(line);
    // The last line goes on after the cell.
    const std::size_t size = cells.size() + (&line == &lines.back() ? record.size() - cell - 1 : 0);
    const bool has_like_id =
        own[0].size() == cells[0].size() && pattern_of(own[0]) == pattern_of(cells[0]);
    return size > 1 && size + 1 >= width_ &&
           (has_like_id || std::ranges::any_of(std::views::zip(own, cells), is_alike));
  });
}

std::optional<RowShape::Fault> RowShape::quote_fault(const InputRecord& record) const {
  if (record.is_broken)
    return Fault{fmt::format("cell {}: {}", record.size(), bad_quote),
                 !id_comes_first_ || record.size() == 1};
  if (sheet_.separator == 0 || sheet_.is_extract() ||
      !(record.text().contains('\n') || record.text().contains('\r')))
    return std::nullopt;
  for (std::size_t cell = 0; cell < record.size(); ++cell) {
    if (!has_swallowed_rows(record, cell)) continue;
    return Fault{fmt::format("cell {} begins with a stray quote, and has swallowed the rows below "
                             "it up to the next quote; take it out",
                             cell + 1),
                 true};
  }
  return std::nullopt;
}

std::optional<RowShape::Fault> RowShape::fault(const InputRecord& record, std::string_view id) {
  if (sheet_.kind == Sheet::Kind::Query) {
    for (std::size_t cell = is_utf8(record.text()) ? record.size() : 0; cell < record.size();
         ++cell) {
      if (!is_utf8(record[cell]))
        return Fault{fmt::format("{} is not UTF-8 text", shown(sheet_.header[cell]))};
    }
    return std::nullopt;
  }
  if (sheet_.is_extract()) {
    if (record[0] != "U") return Fault{"the row is a deletion from a delta; import a full extract"};
  } else if (is_footer(record, id)) {
    return Fault{fmt::format("the row with {} looks like a footer", shown(id))};
  }
  if (was_rounded(id) || (sheet_.kind == Sheet::Kind::Workbook && has_lost_digits(record, id)))
    return Fault{fmt::format("a spreadsheet has rounded the key {}; export it as text", shown(id)),
                 true};
  std::size_t used = record.size();
  while (used > width_ && trim(record[used - 1]).empty()) --used;
  if (used == width_ || sheet_.kind != Sheet::Kind::Csv) return std::nullopt;
  // Its cells may have shifted, or it may have been cut within the ID.
  return Fault{fmt::format("the row has {} and the header {}", counted(used, "cell"), width_),
               !id_comes_first_ || used == 1};
}

// Words where the other rows have an ID, and little beside them.
bool RowShape::is_footer(const InputRecord& record, std::string_view id) {
  const bool is_plain = !id.contains(' ');
  const bool is_odd = !is_plain && had_plain_id_;
  had_plain_id_ = had_plain_id_ || is_plain;
  if (names_a_total(id) && (is_plain || is_odd)) return true;
  if (width_ <= 2 || (!is_odd && (id_is_enough_ || !trim(record[1]).empty()))) return false;
  return std::ranges::count_if(record.cells(), [](auto cell) { return !trim(cell).empty(); }) <=
         (is_odd ? 2 : 1);
}

}  // namespace ehsx
