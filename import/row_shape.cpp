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

}  // namespace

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
