#include "extractors/sources/osha_days.hpp"

#include <algorithm>
#include <vector>

namespace ehsx {
namespace {

using std::chrono::days;

constexpr std::int64_t longest_estimate = 100'000;  // keeps date arithmetic in range

struct Edge {
  Date day;  // from this day on
  int away;  // so many more periods of that kind run
  int restricted;
};

void add(DayCounts& counts, bool away, std::int64_t length) {
  const std::int64_t room = DayCounts::cap - counts.away - counts.restricted;
  (away ? counts.away : counts.restricted) += std::min(length, room);
}

struct Period {
  Date first;
  Date last;
};

// Nothing if the absence cannot be placed in the calendar. Of an open one, the first day is sure.
std::optional<Period> period_of(const Absence& absence, std::optional<Date> event) {
  const auto& [away, first, last, estimate] = absence;
  const days length{std::clamp<std::int64_t>(estimate.value_or(1), 0, longest_estimate)};
  if (first) return Period{*first, last.value_or(*first + length - days{1})};
  if (last && estimate) return Period{*last - length + days{1}, *last};
  if (last && event) return Period{*event, *last};
  return std::nullopt;
}

void add_edges(std::vector<Edge>& edges, Period period, bool is_away) {
  if (period.last < period.first) return;
  const int away = is_away ? 1 : 0;
  edges.push_back({period.first, away, 1 - away});
  edges.push_back({period.last + days{1}, -away, away - 1});
}

}  // namespace

DayCounts with_a_day(DayCounts counts, bool away) {
  if (away && counts.away == 0) {
    counts.away = 1;
    counts.restricted = std::min(counts.restricted, DayCounts::cap - 1);
  }
  if (!away) counts.restricted = std::max<std::int64_t>(counts.restricted, 1);
  return counts;
}

bool is_contradictory(const Absence& absence, std::optional<Date> event) {
  const auto period = period_of(absence, event);
  const bool has_end = absence.last_day || absence.days > 0;
  return absence.days.value_or(0) < 0 ||
         (period && has_end && (period->last < period->first || period->last < event));
}

DayCounts count_days(std::span<const Absence> absences, std::optional<Date> event) {
  DayCounts counts;
  std::vector<Edge> edges;
  std::int64_t undated_restricted = 0;
  for (const Absence& absence : absences) {
    auto period = period_of(absence, event);
    const bool open = !absence.days && !(period && absence.last_day);
    std::int64_t length = std::min(absence.days.value_or(0), DayCounts::cap);
    if (period) {
      if (event) period->first = std::max(period->first, *event + days{1});
      length = (period->last - period->first).count() + 1;
      add_edges(edges, *period, absence.away);
    } else if (absence.away) {
      add(counts, true, length);  // days away usually come first
    } else {
      undated_restricted += length;
    }
    counts.open |= open;
    (absence.away ? counts.any_away : counts.any_restricted) |= open || length > 0;
  }

  // In calendar order, so that the cap stops the count where a recordkeeper would have.
  std::ranges::sort(edges, {}, &Edge::day);
  Edge running{};
  for (const Edge& edge : edges) {
    if (running.away + running.restricted > 0)
      add(counts, running.away > 0, (edge.day - running.day).count());
    running = {edge.day, running.away + edge.away, running.restricted + edge.restricted};
  }
  add(counts, false, undated_restricted);
  return counts;
}

}  // namespace ehsx
