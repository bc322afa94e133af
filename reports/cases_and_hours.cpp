#include "reports/cases_and_hours.hpp"

#include <algorithm>

namespace ehsx {

void Tally::operator+=(const Tally& other) {
  std::ranges::transform(by_outcome, other.by_outcome, by_outcome.begin(), std::plus());
  std::ranges::transform(by_type, other.by_type, by_type.begin(), std::plus());
  days_away += other.days_away;
  days_restricted += other.days_restricted;
  unclassified += other.unclassified;
  unclassified_deaths += other.unclassified_deaths;
  deaths_only_counted += other.deaths_only_counted;
  injured_only_counted += other.injured_only_counted;
}

void Totals::operator+=(const Totals& other) {
  incidents += other.incidents;
  all += other.all;
  rated += other.rated;
  hours += other.hours;
  months_without_hours += other.months_without_hours;
}

CasesAndHours::CasesAndHours(Frame& frame) : frame_(frame) {
  prepare_cases(frame);
  read_hours();
  read_incidents();
  read_cases();
  for (const auto& [site_month, events] : events_) spread(site_month, events);
  Frame::roll_up(cells, [](Totals& above, const Totals& below) { above += below; });
}

// Of the location and the date in the row's first two columns.
CasesAndHours::Events& CasesAndHours::events_for(const Query& row) {
  throw_if_interrupted();
  return events_[{frame_.site_of(row, 0), month_of(row.text(1))}];
}

void CasesAndHours::read_hours() {
  Query row = frame_.warehouse().query(
      "SELECT location_id, month, hours, employment_type FROM hours_worked WHERE hours > 0 AND " +
      frame_.covers("location_id", "month"));
  while (row.next()) {
    const WorkerGroup group = worker_group(row.text(3));
    if (!is_chosen(frame_, group)) continue;
    const Month month = month_of(row.text(1));
    const Frame::Site* const site = frame_.site_of(row, 0);
    with_hours_[{month, static_cast<std::size_t>(group)}][site->order] = site;
    cells[frame_.cell_of(site, month)].hours += std::get<double>(row.value(2));
  }
}

void CasesAndHours::read_incidents() {
  Query row = frame_.warehouse().query(report_sql(frame_, R"(
    SELECT location_id, {date}, {dead}, {injured} FROM ds01 AS i
    WHERE status IS NOT 'void' AND {incident_covered})"));
  while (row.next()) {
    Events& events = events_for(row);
    ++events.incidents;
    missing.deaths_only_counted += row.integer(2);
    missing.injured_only_counted += row.integer(3);
    if (!is_chosen(frame_, WorkerGroup::Own)) continue;
    Tally& own = events.by_group[static_cast<std::size_t>(WorkerGroup::Own)];
    own.deaths_only_counted += row.integer(2);
    own.injured_only_counted += row.integer(3);
  }
}

void CasesAndHours::read_cases() {
  Query row = frame_.warehouse().query(report_sql(frame_, R"(
    SELECT t.location_id, {case_date}, workers, outcome, case_type, {days_away}, {days_restricted}, {is_dead}
    FROM ds12 AS t {case_incident}
    WHERE {chosen} AND {case_covered})"));
  while (row.next()) {
    Tally& tally = events_for(row).by_group.at(
        named<std::size_t>(worker_group_names, row.text(2), "group of workers"));
    const std::size_t outcome =
        row.text(3).size() == 1 ? case_outcomes.find(row.text(3)) : std::string_view::npos;
    if (outcome == std::string_view::npos) {
      ++tally.unclassified;
      tally.unclassified_deaths += row.integer(7);
      continue;
    }
    ++tally.by_outcome.at(outcome);
    ++tally.by_type.at(
        static_cast<std::size_t>(std::ranges::find(case_types, row.text(4)) - case_types.begin()));
    tally.days_away += row.integer(5);
    tally.days_restricted += row.integer(6);
  }
}

// The location from which on up the cases of a site count in the rates. That is the site itself if
// it or one below it has hours, as when a plant books them by department. Otherwise it is one above
// that has hours while none below it has. An incident without a location is the whole company's.
const Frame::Site* CasesAndHours::covering(SiteMonth site_month, std::size_t group) {
  const Frame::Site* const site = site_month.first;
  const std::map<std::size_t, const Frame::Site*>& with_hours =
      with_hours_[{site_month.second, group}];
  if (with_hours.empty()) return nullptr;
  if (!site->id) return frame_.top();
  // Sites are ordered depth first, so those below a site follow it, and those above come before.
  const auto next = with_hours.lower_bound(site->order);
  if (next != with_hours.end() && next->first < site->end) return site;
  if (next == with_hours.begin()) return nullptr;
  const Frame::Site* const last = std::prev(next)->second;
  const bool has_none_below = next == with_hours.end() || next->first >= last->end;
  return site->order < last->end && has_none_below ? last : nullptr;
}

// Each group's cases are covered by its own hours alone. Once the cells are rolled up, the month
// lacks hours from its site up to just below the cover.
void CasesAndHours::spread(SiteMonth site_month, const Events& events) {
  const auto [site, month] = site_month;
  Totals& own = cells[frame_.cell_of(site, month)];
  own.incidents += events.incidents;
  const Frame::Site* any_cover = nullptr;
  std::int64_t uncovered_cases = 0;
  for (std::size_t group = 0; group < events.by_group.size(); ++group) {
    const Tally& tally = events.by_group.at(group);
    own.all += tally;
    if (const Frame::Site* cover = covering(site_month, group)) {
      cells[frame_.cell_of(cover, month)].rated += tally;
      if (any_cover == nullptr) any_cover = cover;
    } else {
      uncovered_cases += tally.cases();
    }
  }
  if (!month) {
    missing.incidents_without_date += events.incidents;
    return;
  }
  ++own.months_without_hours;
  if (any_cover != nullptr && uncovered_cases == 0) {
    --cells[frame_.cell_of(any_cover, month)].months_without_hours;
    return;
  }
  without_hours.push_back(site_month);
  ++missing.months_without_hours;
  missing.cases_without_hours += uncovered_cases;
}

}  // namespace ehsx
