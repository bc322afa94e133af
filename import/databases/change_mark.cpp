#include "import/databases/change_mark.hpp"

#include <cctype>

#include "base/clock.hpp"
#include "base/fail.hpp"
#include "import/spellings.hpp"

namespace ehsx {
namespace {

// No clock is further ahead of UTC.
constexpr std::chrono::hours largest_offset{14};

std::optional<DateTime> time_of_mark(std::string_view text) {
  return text.find('-') == 4 ? read_date(text).first : read_time_number(text);
}

Timestamp on_the_clock(const DateTime& time) {
  return time.day + time.time.value_or(std::chrono::microseconds{0});
}

}  // namespace

bool ChangeMark::note(std::string_view cell, Type type) {
  if (cell <= text || cell.find_first_not_of("0-:. ") == std::string_view::npos) return true;
  const std::optional<DateTime> time = time_of_mark(cell);
  if (time && on_the_clock(*time) - time->offset.value_or(largest_offset) <=
                  now() + std::chrono::minutes{1}) {
    text = cell;
    is_number = type == Type::Integer || type == Type::Real || type == Type::Decimal;
  }
  return time.has_value();
}

std::string ChangeMark::literal_before(std::chrono::seconds overlap,
                                       const SourceDatabase& database) const {
  const auto earlier =
      std::chrono::floor<std::chrono::seconds>(on_the_clock(time_of_mark(text).value()) - overlap);
  const std::size_t whole_digits = std::min(text.find_first_not_of("0123456789"), text.size());
  std::string spelt = text;
  if (whole_digits == 10 || whole_digits == 13) {
    spelt = std::to_string(earlier.time_since_epoch().count() * (whole_digits == 10 ? 1 : 1000));
  } else {
    // Every other spelling has the digits from the year to the second in one order.
    std::string digits = to_string(Timestamp(earlier));
    std::erase_if(digits, [](unsigned char c) { return std::isdigit(c) == 0; });
    auto next = digits.begin();
    for (char& c : spelt) {
      if (next != digits.end() && std::isdigit(static_cast<unsigned char>(c)) != 0) c = *next++;
    }
  }
  return is_number ? spelt : database.time_literal(spelt);
}

}  // namespace ehsx
