// Columns K and L of the OSHA 300 log, by 29 CFR 1904.7(b)(3) and (b)(4).
#pragma once

#include <cstdint>
#include <optional>
#include <span>

#include "ehsx/value.hpp"

namespace ehsx {

struct Absence {
  bool away = false;  // or else restricted
  std::optional<Date> first_day;
  std::optional<Date> last_day;
  std::optional<std::int64_t> days;

  bool still_lasts() const { return first_day && !last_day && !days; }
};

struct DayCounts {
  static constexpr std::int64_t cap = 180;  // on both together

  std::int64_t away = 0;
  std::int64_t restricted = 0;
  // Whether there was such an absence at all, even one that the cap cut off or that is still open.
  bool any_away = false;
  bool any_restricted = false;
  bool open = false;  // an absence has neither an end nor an estimate
};

// A case in column H has a day away, and one in I a restricted day, even if the source counts none.
DayCounts with_a_day(DayCounts counts, bool away);

// It ends before it begins or before `event`, or has fewer than no days.
bool is_contradictory(const Absence& absence, std::optional<Date> event);

// No absence may be contradictory.
// Calendar days from the day after `event`. A day counts once, and as away if it is both.
DayCounts count_days(std::span<const Absence> absences, std::optional<Date> event);

}  // namespace ehsx
