#include "import/readers/workbook/number_format.hpp"

#include <cmath>

#include "base/fail.hpp"
#include "base/text.hpp"
#include "base/value_text.hpp"

namespace ehsx {
namespace {

constexpr std::size_t longest_format = 255;
constexpr double days_until_year_10000 = 2'957'003;

// The count from 1900 has a 29 February 1900, which never was.
Timestamp time_of_serial(double days, bool counts_from_1904) {
  using namespace std::chrono;
  const Date zero = counts_from_1904 ? year{1904} / 1 / 1 : year{1899} / 12 / (days < 60 ? 31 : 30);
  return zero + milliseconds{std::llround(days * 86'400'000)};
}

}  // namespace

// Only the part for positive numbers counts. Quotes and backslashes mark literal text, brackets
// hold colours and locales, and the character after _ or * is for spacing.
NumberFormat::NumberFormat(std::string_view code) {
  code = code.substr(0, longest_format);
  std::string signs;
  std::string literals;
  const auto take_until = [&](char end) {
    const std::string_view taken = code.substr(0, code.find(end));
    code.remove_prefix(std::min(taken.size() + 1, code.size()));
    return taken;
  };
  while (!code.empty() && code.front() != ';') {
    const char sign = code.front();
    code.remove_prefix(1);
    if (sign == '"') {
      literals += take_until('"');
    } else if (sign == '[') {
      const std::string inside = ascii_lower(take_until(']'));
      if (!inside.empty() && inside.find_first_not_of("hms") == std::string::npos)
        kind_ = Kind::Duration;
    } else if (std::string_view("\\_*").contains(sign)) {
      if (sign == '\\') literals += code.substr(0, 1);
      code.remove_prefix(std::min(1UZ, code.size()));
    } else {
      if (signs.empty()) prefix_ = literals;
      signs += sign;
    }
  }
  signs = ascii_lower(signs);
  if (kind_ == Kind::Duration) return;
  if (signs.find_first_of("hs") != std::string::npos && !signs.contains("standard")) {
    kind_ = Kind::Time;
  } else if (signs.find_first_of("dmy") != std::string::npos && !signs.contains("standard")) {
    kind_ = Kind::Day;
  } else if (signs.size() > 1 && signs.find_first_not_of('0') == std::string::npos &&
             literals == prefix_) {
    digits_ = signs.size();
  }
}

NumberFormat NumberFormat::built_in(std::size_t id) {
  const auto is_within = [id](std::size_t low, std::size_t high) {
    return id >= low && id <= high;
  };
  if (id == 46) return NumberFormat("[h]");
  if (is_within(18, 22) || is_within(32, 33) || is_within(45, 47)) return NumberFormat("h");
  // From 27 on they are those of East Asian languages, and from 71 on of Thai.
  if (is_within(14, 17) || is_within(27, 36) || is_within(50, 58) || is_within(71, 81))
    return NumberFormat("d");
  return {};
}

void NumberFormat::put(Grid& grid, std::size_t column, double number, bool counts_from_1904) const {
  if (digits_ > 0 && number >= 0 && number < 1e15 && number == std::trunc(number)) {
    const std::string shown = fmt::format("{}{:0{}}", prefix_, std::llround(number), digits_);
    return grid.put_number(column, number, prefix_.empty() && !shown.starts_with('0') ? "" : shown);
  }
  if (kind_ == Kind::Number || number < 0 || number > days_until_year_10000)
    return grid.put_number(column, number);
  if (kind_ == Kind::Duration)
    return grid.put_number(column, std::round(number * 86'400'000) / 3'600'000);
  const Timestamp time = time_of_serial(number, counts_from_1904);
  const Date day = std::chrono::floor<std::chrono::days>(time);
  if (number < 1) return grid.put(column, local_time_text(time).substr(to_string(day).size() + 1));
  if (kind_ == Kind::Day && time == day) return grid.put(column, to_string(day), Type::Date);
  grid.put(column, local_time_text(time));
}

}  // namespace ehsx
