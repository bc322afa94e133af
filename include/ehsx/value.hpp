// The types a field can have, and one value of any of them.
#pragma once

#include <chrono>
#include <compare>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <variant>

namespace ehsx {

enum class Type { Text, Integer, Real, Decimal, Boolean, Date, Timestamp };

using Key = std::int64_t;
using Date = std::chrono::sys_days;                                  // a local calendar day
using Timestamp = std::chrono::sys_time<std::chrono::microseconds>;  // an instant, in UTC

// An exact amount with up to 30 digits before the point and 4 after it.
struct Decimal {
  __extension__ using Units = __int128;
  static constexpr int whole_digits = 30;
  static constexpr int scale = 4;

  Units units = 0;  // ten-thousandths

  auto operator<=>(const Decimal&) const = default;
};

using Null = std::monostate;
using Value = std::variant<Null, std::string, std::int64_t, double, Decimal, bool, Date, Timestamp>;

inline bool is_null(const Value& value) { return std::holds_alternative<Null>(value); }

std::string_view type_name(Type type);

// Reads the spelling that to_string() writes; nothing if `text` is no value of `type`.
std::optional<Value> parse_value(Type type, std::string_view text);

// Dates and instants in ISO 8601, amounts with at least two decimals, NULL as "".
std::string to_string(const Value& value);

}  // namespace ehsx
