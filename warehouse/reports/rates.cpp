// Cases beside hours: the rates, and the OSHA 300A summary.
#include <array>
#include <cmath>
#include <map>
#include <unordered_map>

#include "bo/fail.hpp"
#include "warehouse/reports/frame.hpp"
#include "warehouse/reports/kinds.hpp"

namespace ehsx {
namespace {

using Site = Frame::Site;

constexpr std::string_view outcomes = "GHIJ";
constexpr std::array case_types{"injury",    "skin_disorder", "respiratory",
                                "poisoning", "hearing_loss",  "other_illness"};

struct Tally {
  std::int64_t incidents = 0;
  std::array<std::int64_t, outcomes.size()> by_outcome{};
  std::array<std::int64_t, case_types.size() + 1> by_type{};  // the last for a type that is unknown
  std::int64_t days_away = 0;
  std::int64_t days_restricted = 0;
  std::int64_t unclassified = 0;

  std::int64_t lost_time_cases() const { return by_outcome[0] + by_outcome[1]; }
  std::int64_t dart_cases() const { return by_outcome[1] + by_outcome[2]; }
  std::int64_t cases() const { return lost_time_cases() + by_outcome[2] + by_outcome[3]; }

  void operator+=(const Tally& other) {
    incidents += other.incidents;
    std::ranges::transform(by_outcome, other.by_outcome, by_outcome.begin(), std::plus());
    std::ranges::transform(by_type, other.by_type, by_type.begin(), std::plus());
    days_away += other.days_away;
    days_restricted += other.days_restricted;
    unclassified += other.unclassified;
  }
};

struct Totals {
  Tally all;
  Tally rated;  // where there are hours
  double hours = 0;
  std::int64_t months_without_hours = 0;

  void operator+=(const Totals& other) {
    all += other.all;
    rated += other.rated;
    hours += other.hours;
    months_without_hours += other.months_without_hours;
  }
};

class CasesAndHours {
 public:
  explicit CasesAndHours(Frame& frame) : frame_(frame) {
    read_hours();
    read_incidents();
    read_cases();
    for (const auto& [place, tally] : tallies_) spread(place.first, place.second, tally);
    Frame::roll_up(cells, [](Totals& above, const Totals& below) { above += below; });
  }

  std::map<Frame::Cell, Totals> cells;
  Missing missing;

 private:
  using Place = std::pair<const Site*, Month>;
  struct PlaceHash {
    std::size_t operator()(const Place& place) const {
      return place.first->order * 120'011 + static_cast<std::size_t>(place.second.value_or(0));
    }
  };

  // Of the location and the date in the row's first two columns.
  Tally& tally_for(const Query& row) {
    throw_if_interrupted();
    return tallies_[{frame_.site_of(row, 0), month_of(row.text(1))}];
  }

  void read_hours() {
    for (Query row = frame_.warehouse().query(
             "SELECT location_id, month, hours FROM hours_worked WHERE hours > 0 AND " +
             frame_.covers("location_id", "month"));
         row.next();) {
      const Month month = month_of(row.text(1));
      const Site* const site = frame_.site_of(row, 0);
      with_hours_[month][site->order] = site;
      cells[frame_.cell_of(site, month)].hours += std::get<double>(row.value(2));
    }
  }

  void read_incidents() {
    Query row = frame_.warehouse().query(
        fmt::format("SELECT location_id, {} FROM ds01 AS i WHERE status IS NOT 'void' AND {}",
                    frame_.date(), frame_.covers("location_id", frame_.date())));
    while (row.next()) ++tally_for(row).incidents;
  }

  void read_cases() {
    const bool needs_incident = frame_.options().by_reported_date;
    const std::string date = needs_incident ? frame_.date() : "t.occurred_on";
    Query row = frame_.warehouse().query(
        fmt::format("SELECT t.location_id, {}, outcome, case_type, days_away, days_restricted FROM "
                    "ds12 AS t {} WHERE {}",
                    date, needs_incident ? "LEFT JOIN ds01 AS i USING (root_key)" : "",
                    frame_.covers("t.location_id", date)));
    while (row.next()) {
      Tally& tally = tally_for(row);
      const std::size_t outcome =
          row.text(2).size() == 1 ? outcomes.find(row.text(2)) : std::string_view::npos;
      if (outcome == std::string_view::npos) {
        ++tally.unclassified;
        continue;
      }
      ++tally.by_outcome.at(outcome);
      ++tally.by_type.at(static_cast<std::size_t>(std::ranges::find(case_types, row.text(3)) -
                                                  case_types.begin()));
      tally.days_away += row.integer(4);
      tally.days_restricted += row.integer(5);
    }
  }

  // The location whose hours cover a month at `site`: itself, or one above it that has hours in a
  // month in which none below it has.
  const Site* covering(const Site* site, Month month) {
    // Sites are ordered depth first, so it can only be the last one up to `site` that has hours.
    const std::map<std::size_t, const Site*>& with_hours = with_hours_[month];
    const auto next = with_hours.upper_bound(site->order);
    if (next == with_hours.begin()) return nullptr;
    const Site* const last = std::prev(next)->second;
    const bool has_none_below = next == with_hours.end() || next->first >= last->end;
    return last == site || (site->order < last->end && has_none_below) ? last : nullptr;
  }

  // Once the cells are rolled up, the month lacks hours from `site` up to just below its cover.
  void spread(const Site* site, Month month, const Tally& tally) {
    Totals& own = cells[frame_.cell_of(site, month)];
    own.all += tally;
    const Site* const cover = covering(site, month);
    if (cover != nullptr) cells[frame_.cell_of(cover, month)].rated += tally;
    if (month) ++own.months_without_hours;
    if (month && cover != nullptr) --cells[frame_.cell_of(cover, month)].months_without_hours;
    missing.unclassified_cases += tally.unclassified;
    if (!month) missing.incidents_without_date += tally.incidents;
    if (!month || cover != nullptr) return;
    ++missing.months_without_hours;
    missing.cases_without_hours += tally.cases();
  }

  Frame& frame_;
  std::unordered_map<Place, Tally, PlaceHash> tallies_;
  std::map<Month, std::map<std::size_t, const Site*>> with_hours_;  // by their order
};

Structure counts_named(std::initializer_list<const char*> names) {
  Structure columns;
  for (const char* name : names) columns.push_back({name, Type::Integer});
  return columns;
}

Value hours_of(const Totals& totals) {
  return totals.hours > 0 ? Value(std::round(totals.hours * 100) / 100) : Value();
}

}  // namespace

Report rates_report(const Workspace& workspace, const ReportOptions& options) {
  Frame frame(workspace, options, {"DS01", "DS12"});
  const CasesAndHours found(frame);
  Structure columns = counts_named({"incidents", "cases", "unclassified", "deaths", "days_away",
                                    "cases_with_hours", "months_without_hours"});
  for (const char* name : {"hours", "trir", "dart", "ltifr", "severity"})
    columns.push_back({name, Type::Real});
  Report report = Frame::new_report("Safety rates", columns);
  for (const auto& entry : found.cells) {
    const Totals& totals = entry.second;
    const auto rate = [&](std::int64_t count, double base) {
      return totals.hours > 0
                 ? Value(std::round(static_cast<double>(count) * base / totals.hours * 1e4) / 1e4)
                 : Value();
    };
    const Tally& rated = totals.rated;
    std::vector<Value>& row = report.rows.emplace_back(frame.new_row(entry.first));
    row.insert(row.end(), {totals.all.incidents, totals.all.cases(), totals.all.unclassified,
                           totals.all.by_outcome[0], totals.all.days_away, rated.cases(),
                           totals.months_without_hours, hours_of(totals), rate(rated.cases(), 2e5),
                           rate(rated.dart_cases(), 2e5), rate(rated.lost_time_cases(), 1e6),
                           rate(rated.days_away, 2e5)});
  }
  report.missing = found.missing;
  report.notes = {"Rates count cases only where there are hours; with no hours there is no rate.",
                  "TRIR and DART are per 200,000 hours. LTIFR is deaths and cases with days away, "
                  "per 1,000,000 hours. "
                  "Severity is days away per 200,000 hours; a death has none."};
  const std::vector<std::string> strays = frame.warehouse().texts(
      "SELECT DISTINCT location_id FROM hours_worked WHERE hours > 0 AND location_id NOT IN "
      "(SELECT location_id FROM location) LIMIT 10");
  if (!strays.empty() && options.location.empty())
    report.notes.push_back("The total has hours at unknown locations: " + join(strays) + '.');
  return frame.finish(std::move(report));
}

Report osha300a_report(const Workspace& workspace, const ReportOptions& options) {
  Frame frame(workspace, options, {"DS01", "DS12"});
  const CasesAndHours found(frame);
  Structure columns = counts_named(
      {"g_deaths", "h_days_away_cases", "i_restricted_cases", "j_other_cases", "k_days_away",
       "l_days_restricted", "m1_injuries", "m2_skin_disorders", "m3_respiratory", "m4_poisonings",
       "m5_hearing_loss", "m6_other_illnesses", "type_unknown", "unclassified"});
  columns.push_back({"hours", Type::Real});
  Report report = Frame::new_report("OSHA 300A summary", columns);
  for (const auto& [cell, totals] : found.cells) {
    const Tally& all = totals.all;
    std::vector<Value>& row = report.rows.emplace_back(frame.new_row(cell));
    row.insert(row.end(), all.by_outcome.begin(), all.by_outcome.end());
    row.insert(row.end(), {all.days_away, all.days_restricted});
    row.insert(row.end(), all.by_type.begin(), all.by_type.end());
    row.insert(row.end(), {all.unclassified, hours_of(totals)});
  }
  report.missing = found.missing;
  report.notes = {
      "G + H + I + J equals M1 to M6 plus type_unknown, the cases whose main injury has no "
      "classification.",
      "The form also asks for the average number of employees, which ehsx does not have."};
  return frame.finish(std::move(report));
}

}  // namespace ehsx
