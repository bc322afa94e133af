// The rates, and the OSHA 300A summary.
#include <algorithm>
#include <array>
#include <cmath>
#include <set>

#include "reports/cases_and_hours.hpp"
#include "reports/kinds.hpp"

namespace ehsx {
namespace {

Value hours_of(const Totals& totals) {
  return totals.hours > 0 ? Value(std::round(totals.hours * 100) / 100) : Value();
}

// The summary is posted, with zeros, also where nothing happened. That is for the months that were
// asked for, or else for the latest period that has anything.
void add_empty_cells(const Frame& frame, std::map<Frame::Cell, Totals>& cells) {
  std::set<int> months;
  const ReportOptions& options = frame.options();
  if (options.from && options.to) {
    for (int month = *month_of(to_string(*options.from)); month <= month_of(to_string(*options.to));
         ++month)
      months.insert(*frame.cell_of(frame.top(), month).start);
  } else {
    const Month this_month = month_of(to_string(frame.today()));
    Month latest;
    for (const auto& [cell, totals] : cells) {
      if (cell.start <= this_month) latest = std::max(latest, cell.start);
    }
    if (latest) months.insert(*latest);
  }
  for (const Frame::Site* site : frame.shown_sites()) {
    throw_if_interrupted();
    if (!site->id && site != frame.top()) continue;
    for (const int month : months) cells[frame.cell_of(site, month)];
  }
}

}  // namespace

Report rates_report(Frame& frame) {
  const CasesAndHours found(frame);
  Structure columns = counts_named({"incidents", "cases", "unclassified", "deaths", "days_away",
                                    "cases_with_hours", "months_without_hours"});
  for (const char* name : {"hours", "trir", "dart", "ltifr", "severity"})
    columns.push_back({name, Type::Real});
  columns.push_back({"injured_only_counted", Type::Integer});
  Report report = Frame::new_report("Safety rates", columns);
  for (const auto& entry : found.cells) {
    const Totals& totals = entry.second;
    const Tally& all = totals.all;
    const Tally& rated = totals.rated;
    const bool has_only_counted = rated.deaths_only_counted + rated.injured_only_counted > 0;
    const auto rate = [&](std::int64_t count, double base) -> Value {
      // Where people were hurt and there is nothing but their number, a rate of 0 would be wrong.
      if (totals.hours <= 0 || (count == 0 && has_only_counted)) return {};
      return std::round(static_cast<double>(count) * base / totals.hours * 1e4) / 1e4;
    };
    std::vector<Value>& row = report.rows.emplace_back(frame.new_row(entry.first));
    const std::int64_t deaths =
        all.by_outcome[0] + all.unclassified_deaths + all.deaths_only_counted;
    row.append_range(std::array{totals.incidents, all.cases(), all.unclassified, deaths,
                                all.days_away, rated.cases(), totals.months_without_hours});
    row.append_range(std::array{hours_of(totals), rate(rated.cases(), 2e5),
                                rate(rated.dart_cases(), 2e5), rate(rated.lost_time_cases(), 1e6),
                                rate(rated.days_away, 2e5)});
    row.emplace_back(all.injured_only_counted);
  }
  report.missing = found.missing;
  report.notes = {"Rates count cases only where there are hours; with no hours there is no rate.",
                  "TRIR and DART are per 200,000 hours. LTIFR is deaths and cases with days away, "
                  "per 1,000,000 hours. "
                  "Severity is days away per 200,000 hours; a death has none."};
  const std::vector<std::string> strays = frame.warehouse().texts(R"(
    SELECT DISTINCT location_id FROM hours_worked
    WHERE hours > 0 AND location_id NOT IN (SELECT location_id FROM location) LIMIT 10)");
  const std::vector<std::string> odd_types = frame.warehouse().texts(
      fmt::format(R"(
    SELECT DISTINCT employment_type FROM hours_worked WHERE employment_type NOT IN ({}) AND {} LIMIT 10)",
                  known_codes_sql("employment_type"), frame.covers("location_id", "month")));
  for (const std::string& type : odd_types)
    report.notes.push_back(fmt::format(
        "The hours of {} count as those of own workers, since that is no standard code.",
        shown(type)));
  if (!strays.empty() && frame.options().location.empty())
    report.notes.push_back("The total has hours at unknown locations: " + join(strays) + '.');
  note_cases(frame, report);
  return report;
}

Report osha300a_report(Frame& frame) {
  CasesAndHours found(frame);
  add_empty_cells(frame, found.cells);
  Structure columns = counts_named(
      {"g_deaths", "h_days_away_cases", "i_restricted_cases", "j_other_cases", "k_days_away",
       "l_days_restricted", "m1_injuries", "m2_skin_disorders", "m3_respiratory", "m4_poisonings",
       "m5_hearing_loss", "m6_other_illnesses", "type_unknown", "unclassified"});
  columns.insert(columns.end(), {{"hours", Type::Real},
                                 {"deaths_only_counted", Type::Integer},
                                 {"injured_only_counted", Type::Integer}});
  Report report = Frame::new_report("OSHA 300A summary", columns);
  for (const auto& [cell, totals] : found.cells) {
    const Tally& all = totals.all;
    std::vector<Value>& row = report.rows.emplace_back(frame.new_row(cell));
    row.append_range(all.by_outcome);
    row.append_range(std::array{all.days_away, all.days_restricted});
    row.append_range(all.by_type);
    row.emplace_back(all.unclassified);
    row.push_back(hours_of(totals));
    row.append_range(std::array{all.deaths_only_counted, all.injured_only_counted});
  }
  report.missing = found.missing;
  report.notes = {
      "G + H + I + J equals M1 to M6 plus type_unknown, the cases whose main injury has no "
      "classification.",
      "The form also asks for the average number of employees, which ehsx does not have."};
  note_cases(frame, report);
  return report;
}

}  // namespace ehsx
