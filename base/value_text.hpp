// The one spelling of each type: what the store holds and what the text formats write.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

#include "ehsx/value.hpp"

namespace ehsx {

// Inline, because a mass read spends a good part of its own time here.
inline std::optional<Date> parse_date(std::string_view text) {
  if (text.size() != 10 || text[4] != '-' || text[7] != '-') return std::nullopt;
  bool all_digits = true;
  const auto number = [&](std::size_t first, std::size_t last) {
    unsigned value = 0;
    for (std::size_t i = first; i < last; ++i) {
      const auto digit = static_cast<unsigned>(text[i] - '0');
      all_digits &= digit < 10;
      value = value * 10 + digit;
    }
    return value;
  };
  const std::chrono::year_month_day day{std::chrono::year{static_cast<int>(number(0, 4))},
                                        std::chrono::month{number(5, 7)},
                                        std::chrono::day{number(8, 10)}};
  return all_digits && day.ok() ? std::optional<Date>(day) : std::nullopt;
}
// With up to six decimals. format_value() writes them without zeros at their end.
std::optional<Timestamp> parse_timestamp(std::string_view text);
// From the digits after the point. Those past the sixth are cut off.
std::chrono::microseconds fraction_of_second(std::string_view digits);
inline bool has_fraction(Timestamp time) {
  return time != std::chrono::floor<std::chrono::seconds>(time);
}
std::optional<Decimal> parse_decimal(std::string_view text);

// Each writes at most `max_value_text` bytes at `out`, and returns their end.
inline constexpr std::size_t max_value_text = 48;
char* format_value(char* out, std::int64_t value);
char* format_value(char* out, double value);
char* format_value(char* out, Decimal value);
char* format_value(char* out, bool value);
char* format_value(char* out, Date value);
char* format_value(char* out, Timestamp value);

// Of a value that is not NULL. Value lists its alternatives in the order of Type, after Null.
inline Type type_of(const Value& value) { return static_cast<Type>(value.index() - 1); }

// The reverse of type_name(). An unknown name is an Error.
Type type_named(std::string_view name);

// What a value of `type` looks like, for messages: "a date such as 2024-03-31".
std::string_view expected(Type type);

// Whether it has a spelling that can be read back.
bool is_in_range(const Value& value);

template <class T>
Value value_or_null(const std::optional<T>& given) {
  return given ? Value(*given) : Value();
}

}  // namespace ehsx
