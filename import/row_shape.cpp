#include "import/row_shape.hpp"

#include <algorithm>
#include <array>

#include "bo/fail.hpp"
#include "bo/text.hpp"

namespace ehsx {
namespace {

bool begins_like_a_sum(std::string_view text) {
  constexpr std::array<std::wstring_view, 8> words{L"total", L"totals", L"subtotal", L"grand",
                                                   L"sum",   L"summe",  L"gesamt",   L"count"};
  const std::string_view word = text.substr(0, text.find_first_of(" :"));
  return word.find_first_of("0123456789") == std::string_view::npos &&
         std::ranges::count(words, fold_case(word)) > 0;
}

// As a spreadsheet shows a long number: 1.23457E+11.
bool was_rounded(std::string_view id) {
  return id.size() > 2 && (id[1] == '.' || id[1] == ',') && id.find("E+") != std::string_view::npos;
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

// A quote that opens a cell by mistake runs on to the next stray one. The cell then has the rest of
// its own row, and further lines that have the separators of a row and begin as this one does.
bool RowShape::has_swallowed_rows(const Record& record, std::size_t cell) const {
  constexpr std::size_t beyond_chance = 5;  // separators in a line
  const char separator = sheet_.dialect.separator;
  const std::string_view text = record[cell];
  const std::size_t first_end = text.find_first_of("\r\n");
  if (first_end == std::string_view::npos) return false;
  const auto separators_in = [&](std::string_view line) {
    return static_cast<std::size_t>(std::ranges::count(line, separator));
  };
  if (cell + 1 + separators_in(text.substr(0, first_end)) < width_) return false;
  std::string rest(text.substr(first_end));
  std::ranges::replace(rest, '\r', '\n');
  const std::vector<std::string> lines = split(rest, "\n");
  if (lines.empty()) return false;
  // The last line goes on after the cell.
  const std::size_t cells =
      1 + separators_in(lines[0]) + (lines.size() == 1 ? record.size() - cell - 1 : 0);
  if (cells < width_ || cells > std::max(width_, sheet_.header.size())) return false;
  const auto first_cell = [&](std::string_view line) {
    return trim(line.substr(0, line.find(separator)));
  };
  const std::string_view own = cell == 0 ? first_cell(text) : trim(record[0]);
  const std::string_view next = first_cell(lines[0]);
  const bool begins_alike =
      pattern_of(own) == pattern_of(next) &&
      (pattern_of(own).find('9') != std::string::npos || own.size() == next.size());
  return width_ > beyond_chance || (width_ > 1 && begins_alike);
}

std::optional<RowShape::Fault> RowShape::quote_fault(const Record& record) const {
  if (record.is_broken)
    return Fault{fmt::format("cell {}: {}", record.size(), bad_quote),
                 !id_comes_first_ || record.size() == 1};
  if (sheet_.is_extract() || (record.text().find('\n') == std::string_view::npos &&
                              record.text().find('\r') == std::string_view::npos))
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

std::optional<RowShape::Fault> RowShape::fault(const Record& record, std::string_view id) {
  if (sheet_.is_extract()) {
    if (record[0] != "U") return Fault{"the row is a deletion from a delta; import a full extract"};
  } else if (is_footer(record, id)) {
    return Fault{fmt::format("the row with {} looks like a footer", shown(id))};
  }
  if (was_rounded(id))
    return Fault{fmt::format("a spreadsheet has rounded the key {}; export it as text", shown(id)),
                 true};
  std::size_t used = record.size();
  while (used > width_ && trim(record[used - 1]).empty()) --used;
  if (used == width_) return std::nullopt;
  // Its cells may have shifted, or it may have been cut within the ID.
  return Fault{fmt::format("the row has {} and the header {}", counted(used, "cell"), width_),
               !id_comes_first_ || used == 1};
}

// Words where the other rows have an ID, and little beside them.
bool RowShape::is_footer(const Record& record, std::string_view id) {
  const bool is_plain = id.find(' ') == std::string_view::npos;
  const bool is_odd = !is_plain && had_plain_id_;
  had_plain_id_ = had_plain_id_ || is_plain;
  if (begins_like_a_sum(id) && (is_plain || is_odd)) return true;
  if (width_ <= 2 || (!is_odd && (id_is_enough_ || !trim(record[1]).empty()))) return false;
  return record.filled_cells() <= (is_odd ? 2 : 1);
}

}  // namespace ehsx
