#include "base/value_text.hpp"

#include <fmt/compile.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <cstring>

#include "base/fail.hpp"
#include "base/text.hpp"

namespace ehsx {
namespace {

namespace chrono = std::chrono;

constexpr std::array type_names{"text",    "integer", "real",     "decimal",
                                "boolean", "date",    "timestamp"};
constexpr std::size_t date_length = 10;       // 2024-03-31
constexpr std::size_t timestamp_length = 20;  // 2024-03-31T08:15:00Z
constexpr std::size_t fraction_digits = 6;
constexpr Date first_date = chrono::year{0} / 1 / 1;
constexpr Date past_last_date = chrono::year{10000} / 1 / 1;

bool is_digit(char c) { return c >= '0' && c <= '9'; }

// The number in two digits, or one too large for any part of a date.
unsigned two_digits(const char* at) {
  return is_digit(at[0]) && is_digit(at[1])
             ? static_cast<unsigned>((at[0] - '0') * 10 + at[1] - '0')
             : 100;
}

char* format_two_digits(char* out, std::int64_t number) {
  static constexpr auto pairs = [] {
    std::array<std::array<char, 2>, 100> made{};
    for (std::size_t i = 0; i < made.size(); ++i) {
      made[i] = {static_cast<char>('0' + i / 10), static_cast<char>('0' + i % 10)};
    }
    return made;
  }();
  std::memcpy(out, &pairs[static_cast<std::size_t>(number)], 2);
  return out + 2;
}

char* format_part(char* out, char separator, std::int64_t number) {
  *out = separator;
  return format_two_digits(out + 1, number);
}

// The point and the decimals, without zeros at their end. Nothing for 0.
char* format_millionths(char* out, std::int64_t count) {
  if (count == 0) return out;
  out = format_part(out, '.', count / 10'000);
  out = format_two_digits(format_two_digits(out, count / 100 % 100), count % 100);
  while (out[-1] == '0') --out;
  return out;
}

template <class Number>
std::optional<Value> parse_number(std::string_view text) {
  Number number{};
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  if (error != std::errc{} || end != text.end() || !std::isfinite(number)) return std::nullopt;
  return number;
}

std::optional<Value> parse_boolean(std::string_view text) {
  if (text == "true" || text == "1") return true;
  if (text == "false" || text == "0") return false;
  return std::nullopt;
}

// Whether the store could read back what it would write for a value.
struct InRange {
  bool operator()(const std::string& text) const { return is_utf8(text); }
  bool operator()(double number) const { return std::isfinite(number); }
  bool operator()(Decimal amount) const {
    constexpr Decimal::Units root =
        100'000'000'000'000'000;  // of 10 to the power of all its digits
    return amount.units > -root * root && amount.units < root * root;
  }
  bool operator()(Date day) const { return day >= first_date && day < past_last_date; }
  bool operator()(Timestamp time) const { return time >= first_date && time < past_last_date; }
  bool operator()(const auto& /*any other*/) const { return true; }
};

}  // namespace

bool parse_into(std::string_view text, Timestamp& time) {
  if (text.size() < timestamp_length || text[10] != 'T' || text[13] != ':' || text[16] != ':' ||
      text.back() != 'Z') {
    return false;
  }
  Date day;
  const unsigned hour = two_digits(&text[11]);
  const unsigned minute = two_digits(&text[14]);
  const unsigned second = two_digits(&text[17]);
  if (!parse_into(text.substr(0, date_length), day) || hour > 23 || minute > 59 || second > 59)
    return false;
  time = day + chrono::seconds{(hour * 60 + minute) * 60 + second};
  if (text.size() == timestamp_length) return true;
  const std::string_view digits = text.substr(timestamp_length, text.size() - timestamp_length - 1);
  if (text[timestamp_length - 1] != '.' || digits.empty() || digits.size() > fraction_digits ||
      !std::ranges::all_of(digits, is_digit)) {
    return false;
  }
  time += fraction_of_second(digits);
  return true;
}

chrono::microseconds fraction_of_second(std::string_view digits) {
  std::int64_t count = 0;
  for (std::size_t i = 0; i < fraction_digits; ++i)
    count = count * 10 + (i < digits.size() ? digits[i] - '0' : 0);
  return chrono::microseconds{count};
}

bool parse_into(std::string_view text, Decimal& amount) {
  const bool negative = text.starts_with('-');
  if (negative) text.remove_prefix(1);
  const std::string_view whole = text.substr(0, text.find('.'));
  std::string_view fraction = text.substr(std::min(whole.size() + 1, text.size()));
  while (fraction.ends_with('0')) fraction.remove_suffix(1);
  if (whole.empty() || whole.size() > Decimal::whole_digits || fraction.size() > Decimal::scale ||
      !std::ranges::all_of(whole, is_digit) || !std::ranges::all_of(fraction, is_digit)) {
    return false;
  }
  Decimal::Units units = 0;
  for (const char digit : whole) units = units * 10 + (digit - '0');
  for (std::size_t i = 0; i < Decimal::scale; ++i) {
    units = units * 10 + (i < fraction.size() ? fraction[i] - '0' : 0);
  }
  amount = {negative ? -units : units};
  return true;
}

char* format_value(char* out, std::int64_t value) {
  return std::to_chars(out, out + max_value_text, value).ptr;
}

char* format_value(char* out, double value) {
  // Most have few decimals. Up to 15 digits that give the number back are its shortest spelling.
  if (std::abs(value) < 1e9 && value != 0) {
    const std::int64_t millionths = std::llrint(std::abs(value) * 1e6);
    if (static_cast<double>(millionths) / 1e6 == std::abs(value)) {
      *out = '-';
      return format_millionths(format_value(out + (value < 0 ? 1 : 0), millionths / 1'000'000),
                               millionths % 1'000'000);
    }
  }
  // Spreadsheets and people read 0.0001 better than the shorter 1e-04.
  const bool plain = std::abs(value) >= 1e-7 && std::abs(value) < 1e15;
  char* const end = out + max_value_text;
  return plain ? std::to_chars(out, end, value, std::chars_format::fixed).ptr
               : std::to_chars(out, end, value).ptr;
}

char* format_value(char* out, Decimal value) {
  if (value.units < 0) *out++ = '-';
  const Decimal::Units units = value.units < 0 ? -value.units : value.units;
  const auto fraction = static_cast<int>(units % 10'000);
  out = format_part(fmt::format_to(out, FMT_COMPILE("{}"), units / 10'000), '.', fraction / 100);
  if (fraction % 100 == 0) return out;
  return format_two_digits(out, fraction % 100) - (fraction % 10 == 0 ? 1 : 0);
}

char* format_value(char* out, bool value) {
  return std::ranges::copy(std::string_view(value ? "true" : "false"), out).out;
}

char* format_value(char* out, Date value) {
  if (!InRange()(value)) return fmt::format_to(out, "out of range");
  const chrono::year_month_day day{value};
  const int year = static_cast<int>(day.year());
  out = format_two_digits(format_two_digits(out, year / 100), year % 100);
  out = format_part(out, '-', static_cast<unsigned>(day.month()));
  return format_part(out, '-', static_cast<unsigned>(day.day()));
}

char* format_value(char* out, Timestamp value) {
  const Date day = chrono::floor<chrono::days>(value);
  if (!InRange()(value)) return format_value(out, day);
  const std::int64_t seconds = (value - day) / chrono::seconds{1};
  out = format_part(format_value(out, day), 'T', seconds / 3600);
  out = format_part(format_part(out, ':', seconds / 60 % 60), ':', seconds % 60);
  out = format_millionths(out, ((value - day) % chrono::seconds{1}).count());
  *out = 'Z';
  return out + 1;
}

std::string local_time_text(Timestamp on_the_clock) {
  std::string text = to_string(on_the_clock);
  if (!text.ends_with('Z')) return text;
  text[date_length] = ' ';
  text.pop_back();
  return text;
}

std::string_view type_name(Type type) { return type_names.at(static_cast<std::size_t>(type)); }

Type type_named(std::string_view name) { return named<Type>(type_names, name, "type"); }

std::string_view expected(Type type) {
  switch (type) {
    case Type::Text: return "UTF-8 text";
    case Type::Integer: return "a whole number";
    case Type::Real: return "a number";
    case Type::Decimal: return "an amount such as 1234.50, with at most 4 decimals";
    case Type::Boolean: return "true or false (1 or 0)";
    case Type::Date: return "a date such as 2024-03-31";
    case Type::Timestamp: return "an instant such as 2024-03-31T08:15:00Z";
  }
  return {};
}

std::optional<Value> parse_value(Type type, std::string_view text) {
  switch (type) {
    case Type::Text: return is_utf8(text) ? std::optional<Value>(std::string(text)) : std::nullopt;
    case Type::Integer: return parse_number<std::int64_t>(text);
    case Type::Real: return parse_number<double>(text);
    case Type::Decimal: return parse_decimal(text);
    case Type::Boolean: return parse_boolean(text);
    case Type::Date: return parse_date(text);
    case Type::Timestamp: return parse_timestamp(text);
  }
  return std::nullopt;
}

std::string to_string(const Value& value) {
  return std::visit(
      []<class T>(const T& held) -> std::string {
        if constexpr (std::is_same_v<T, Null>) {
          return {};
        } else if constexpr (std::is_same_v<T, std::string>) {
          return held;
        } else {
          std::array<char, max_value_text> text{};
          return {text.data(), format_value(text.data(), held)};
        }
      },
      value);
}

bool is_in_range(const Value& value) { return std::visit(InRange{}, value); }

}  // namespace ehsx
