#include "store/attached/lenient_cells.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>

#include "base/text.hpp"
#include "base/value_text.hpp"
#include "base/yes_or_no.hpp"

namespace ehsx {
namespace {

namespace chrono = std::chrono;

constexpr double julian_day_of_1970 = 2'440'587.5;
constexpr double milliseconds_per_day = 86'400'000;

// Each of these takes from the front of `text`.
bool take_one_of(std::string_view& text, std::string_view characters) {
  if (text.empty() || !characters.contains(text.front())) return false;
  text.remove_prefix(1);
  return true;
}

std::string_view take_digits(std::string_view& text, std::size_t at_most) {
  std::size_t count = 0;
  while (count < std::min(at_most, text.size()) && text[count] >= '0' && text[count] <= '9')
    ++count;
  const std::string_view digits = text.substr(0, count);
  text.remove_prefix(count);
  return digits;
}

std::optional<int> take_two_digits(std::string_view& text, int highest) {
  const std::string_view digits = take_digits(text, 2);
  if (digits.size() != 2) return std::nullopt;
  const int number = (digits[0] - '0') * 10 + (digits[1] - '0');
  return number <= highest ? std::optional(number) : std::nullopt;
}

// 08:30, 08:30:07 or 08:30:07.9
std::optional<chrono::microseconds> take_time_of_day(std::string_view& text) {
  const auto hour = take_two_digits(text, 24);
  const auto minute = take_one_of(text, ":") ? take_two_digits(text, 59) : std::nullopt;
  const auto second = take_one_of(text, ":") ? take_two_digits(text, 59) : 0;
  if (!hour || !minute || !second) return std::nullopt;
  const chrono::microseconds whole = chrono::seconds{(*hour * 60 + *minute) * 60 + *second};
  return take_one_of(text, ".,") ? whole + fraction_of_second(take_digits(text, text.size()))
                                 : whole;
}

// Nothing at all, Z, UTC, +02, +0200 or +02:00. Go writes "+0200 CEST".
std::optional<chrono::minutes> offset_in(std::string_view text) {
  if (text.empty() || text == "Z" || text == "z" || text == "UTC") return chrono::minutes{0};
  const int sign = text.front() == '-' ? -1 : 1;
  const auto hours = take_one_of(text, "+-") ? take_two_digits(text, 15) : std::nullopt;
  const auto minutes = take_one_of(text, ":") || !text.empty() ? take_two_digits(text, 59) : 0;
  if (!hours || !minutes || !(text.empty() || text.front() == ' ')) return std::nullopt;
  return chrono::minutes{sign * (*hours * 60 + *minutes)};
}

// Of a text that begins with a date.
std::optional<Value> time_in_text(Type type, Date day, std::string_view rest) {
  if (!rest.empty() && !take_one_of(rest, " T")) return std::nullopt;
  if (type == Type::Date) return day;
  if (rest.empty()) return Timestamp{day};
  rest = trim(rest);
  const auto time = take_time_of_day(rest);
  const auto offset = offset_in(trim(rest));
  if (!time || !offset) return std::nullopt;
  return Timestamp{day + *time - *offset};
}

// A Julian day in a double is exact only to the millisecond.
std::optional<Value> time_in_number(Type type, double number, std::optional<TimeUnit> unit) {
  if (!unit) unit = usual_time_unit(number);
  if (!unit) return std::nullopt;
  if (unit == TimeUnit::JulianDays)
    number = std::round((number - julian_day_of_1970) * milliseconds_per_day);
  const std::int64_t microseconds_each = unit == TimeUnit::Seconds ? 1'000'000 : 1000;
  if (std::abs(number) * static_cast<double>(microseconds_each) > 1e18) return std::nullopt;
  const double whole = std::floor(number);
  const Timestamp time{chrono::microseconds{
      static_cast<std::int64_t>(whole) * microseconds_each +
      std::llround((number - whole) * static_cast<double>(microseconds_each))}};
  if (type == Type::Date) return chrono::floor<chrono::days>(time);
  return time;
}

// A double keeps any 15 digits, so what lies past them is noise: 0.1 + 0.2 is 0.30.
std::optional<Value> amount_in_real(double number) {
  if (std::abs(number) >= 1e15) return std::nullopt;
  std::array<char, max_value_text> text{};
  const char* const end =
      std::to_chars(text.begin(), text.end(), number, std::chars_format::general, 15).ptr;
  return parse_decimal({text.data(), end});
}

std::optional<Value> read_stored(Type type, double number, std::optional<TimeUnit> unit) {
  if (!std::isfinite(number)) return std::nullopt;
  switch (type) {
    case Type::Integer:
      if (number != std::trunc(number) || std::abs(number) >= 0x1p63) return std::nullopt;
      return static_cast<std::int64_t>(number);
    case Type::Boolean:
      return number == 0 || number == 1 ? std::optional<Value>(number == 1) : std::nullopt;
    case Type::Decimal: return amount_in_real(number);
    case Type::Date:
    case Type::Timestamp: return time_in_number(type, number, unit);
    default: return number;
  }
}

std::optional<Value> read_stored(Type type, std::int64_t number, std::optional<TimeUnit> unit) {
  if (type == Type::Integer) return number;
  if (type == Type::Decimal) return Decimal{Decimal::Units{number} * 10'000};
  return read_stored(type, static_cast<double>(number), unit);
}

std::optional<Value> flag_in_text(std::string_view text) {
  return flags_in_databases.read(ascii_lower(text));
}

std::optional<Value> read_stored(Type type, std::string_view text, std::optional<TimeUnit> unit) {
  constexpr std::size_t date_size = 10;
  text = trim(text);
  if (text.empty()) return Value();
  if (type == Type::Boolean) return flag_in_text(text);
  if (type == Type::Date || type == Type::Timestamp) {
    if (const auto day = parse_date(text.substr(0, date_size)))
      return time_in_text(type, *day, text.substr(date_size));
    if (text == "infinity" || text == "-infinity") return Value();
  }
  if (!text.starts_with("+-")) take_one_of(text, "+");
  // By way of a double, these two could lose digits.
  if (type == Type::Decimal) return parse_decimal(text);
  if (type == Type::Integer) {
    if (auto whole = parse_value(type, text)) return whole;
  }
  const auto number = parse_value(Type::Real, text);
  return number ? read_stored(type, std::get<double>(*number), unit) : std::nullopt;
}

}  // namespace

// Julian days are those of the years 1800 to 2200. Seconds reach from 1653 to 2286, but for the
// three years on either side of 1970, where such numbers as 20240331 lie.
std::optional<TimeUnit> usual_time_unit(double number) {
  if (number > 2'378'496 && number < 2'524'594) return TimeUnit::JulianDays;
  const double size = std::abs(number);
  if (size < 1e8 || size >= 1e13) return std::nullopt;
  return size < 1e10 ? TimeUnit::Seconds : TimeUnit::Milliseconds;
}

std::optional<Value> read_cell(Type type, StoredCell cell, std::optional<TimeUnit> unit) {
  std::optional<Value> value =
      std::visit([&](auto stored) { return read_stored(type, stored, unit); }, cell);
  return value && is_in_range(*value) ? value : std::nullopt;
}

}  // namespace ehsx
