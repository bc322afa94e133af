// The time of day, and lengths of time as users write them.
#pragma once

#include <chrono>
#include <string>
#include <string_view>

#include "ehsx/value.hpp"

namespace ehsx {

// In whole seconds.
Timestamp now();

// "90s", "15m", "24h" or "7d". Anything else is an Error.
std::chrono::seconds parse_duration(std::string_view text);

// In its largest whole unit: "3h".
std::string format_duration(Timestamp::duration duration);

}  // namespace ehsx
