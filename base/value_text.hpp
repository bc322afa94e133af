// The one spelling of each type: what the store holds and what the text formats write.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <optional>
#include <string_view>

#include "ehsx/value.hpp"

namespace ehsx {

// Each returns whether `text` is such a value. Mass reads call these, since GCC passes a
// std::optional through memory, which takes longer than the parsing.
bool parse_into(std::string_view text, Timestamp& time);
bool parse_into(std::string_view text, Decimal& amount);
// This one works on all eight digits at once, as the bytes of one number.
[[gnu::always_inline]] inline bool parse_into(std::string_view text, Date& date) {
  if (text.size() != 10 || text[4] != '-' || text[7] != '-') return false;
  const auto bytes_at = [&]<class T>(std::size_t index, T bytes) -> std::uint64_t {
    std::memcpy(&bytes, &text[index], sizeof bytes);
    return bytes;
  };
  constexpr std::uint64_t each_byte = 0x0101010101010101;
  const std::uint64_t digits = (bytes_at(0, std::uint32_t()) | bytes_at(5, std::uint16_t()) << 32 |
                                bytes_at(8, std::uint16_t()) << 48) ^
                               '0' * each_byte;
  if (((digits | (digits + 6 * each_byte)) & 0xf0 * each_byte) != 0) return false;
  const auto pair = [pairs = digits * 10 + (digits >> 8)](int index) {
    return static_cast<unsigned>(pairs >> 16 * index & 0xff);
  };
  const std::chrono::year_month_day day{
      std::chrono::year(static_cast<int>(pair(0) * 100 + pair(1))), std::chrono::month(pair(2)),
      std::chrono::day(pair(3))};
  // Looking the month up spares nearly all days the branches of ok().
  static constexpr std::array<std::uint8_t, 100> sure_days{0,  31, 28, 31, 30, 31, 30,
                                                           31, 31, 30, 31, 30, 31};
  date = day;
  return pair(3) - 1 < sure_days[pair(2)] || day.ok();
}

template <class T>
std::optional<T> parse_as(std::string_view text) {
  T value{};
  return parse_into(text, value) ? std::optional(value) : std::nullopt;
}
inline std::optional<Date> parse_date(std::string_view text) { return parse_as<Date>(text); }
// With up to six decimals. format_value() writes them without zeros at their end.
inline std::optional<Timestamp> parse_timestamp(std::string_view text) {
  return parse_as<Timestamp>(text);
}
// From the digits after the point. Those past the sixth are cut off.
std::chrono::microseconds fraction_of_second(std::string_view digits);
inline bool has_fraction(Timestamp time) {
  return time != std::chrono::floor<std::chrono::seconds>(time);
}
inline std::optional<Decimal> parse_decimal(std::string_view text) {
  return parse_as<Decimal>(text);
}

// Each writes at most `max_value_text` bytes at `out`, and returns their end.
inline constexpr std::size_t max_value_text = 48;
char* format_value(char* out, std::int64_t value);
char* format_value(char* out, double value);
char* format_value(char* out, Decimal value);
char* format_value(char* out, bool value);
char* format_value(char* out, Date value);
char* format_value(char* out, Timestamp value);

// "2024-03-31 08:15:00", for what a clock showed in some unknown zone.
std::string local_time_text(Timestamp on_the_clock);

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
