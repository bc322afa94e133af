// What a cell of a user's SQLite file says. SQLite has no types for dates, amounts and flags, so
// each program has its own way to store them.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>
#include <variant>

#include "ehsx/value.hpp"

namespace ehsx {

// Seconds and milliseconds count from 1970.
enum class TimeUnit { Seconds, Milliseconds, JulianDays };
inline constexpr std::array time_unit_names{"seconds", "milliseconds", "julian_days"};

// The unit in which `number` is a likely time. Nothing for such as 0, 45382 and 20240331.
std::optional<TimeUnit> usual_time_unit(double number);

// A cell that is not NULL. A blob counts as a text.
using StoredCell = std::variant<std::int64_t, double, std::string_view>;

// The cell as a value of `type`, which is not Text. An empty text and an open end are NULL. Nothing
// if it is no such value.
std::optional<Value> read_cell(Type type, StoredCell cell, std::optional<TimeUnit> unit = {});

}  // namespace ehsx
