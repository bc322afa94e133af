// What an auditor would ask about.
#include <algorithm>
#include <set>

#include "warehouse/reports/cases_and_hours.hpp"
#include "warehouse/reports/kinds.hpp"

namespace ehsx {
namespace {

// Hours that are halved or doubled from one month to the next.
constexpr double jump = 2;

std::string of_cases_sql(const Frame& frame) {
  const auto codes = [](const auto& list) { return join(list, ", ", sql_text); };
  return fmt::format(R"(
    WITH found AS (
      SELECT t.root_key, {date} AS day, t.location_id, t.incident_id, t.node_key,
        {contradiction} AS contradiction, outcome, days_open, employment_type,
        privacy_case AND case_type = 'injury' AND nature NOT IN ({private_natures})
          AND body_part <> {private_part} AS is_private_on_request
      FROM ds12 AS t LEFT JOIN ds01 AS i USING (root_key)
      WHERE {chosen} AND {covered}
    ), doubt (kind) AS (
      VALUES ('contradiction'), ('unclassified'), ('open'), ('worker type'), ('privacy')
    )
    SELECT root_key, day, kind, location_id, day, incident_id, node_key, CASE kind
      WHEN 'contradiction' THEN contradiction
      WHEN 'unclassified' THEN iif(outcome = 'unclassified' AND contradiction IS NULL,
        'the source says too little to tell whether this is a case', NULL)
      WHEN 'open' THEN iif(days_open, 'an absence has no end, or the outcome has no days', NULL)
      WHEN 'worker type' THEN iif(employment_type NOT IN ({worker_types}),
        employment_type || ' is no standard code, so it counts as of unknown type', NULL)
      WHEN 'privacy' THEN iif(is_private_on_request,
        'an injury is a privacy case only if it is on OSHA''s list', NULL)
      END AS detail
    FROM found CROSS JOIN doubt WHERE detail NOT NULL)",
                     fmt::arg("date", frame.date()), fmt::arg("contradiction", contradiction_sql),
                     fmt::arg("private_natures", codes(private_natures)),
                     fmt::arg("private_part", sql_text(private_body_part)),
                     fmt::arg("worker_types", codes(understood_codes("employment_type"))),
                     fmt::arg("chosen", is_chosen_sql(frame)),
                     fmt::arg("covered", frame.covers("t.location_id", frame.date())));
}

std::string only_counted_sql(const Frame& frame) {
  return fmt::format(R"(
    SELECT root_key, day, 'only counted', location_id, day, incident_id, NULL,
      printf('it counts %d dead and %d injured for whom it has no person', dead, injured)
    FROM (SELECT root_key, location_id, incident_id, {date} AS day, {dead} AS dead, {injured} AS injured
          FROM ds01 AS i WHERE status IS NOT 'void' AND {covered})
    WHERE dead + injured > 0)",
                     fmt::arg("date", frame.date()),
                     fmt::arg("dead", deaths_only_counted_sql(frame)),
                     fmt::arg("injured", injured_only_counted_sql(frame)),
                     fmt::arg("covered", frame.covers("location_id", frame.date())));
}

// On one day at one location, two incidents have the same text, or a case with the same job, nature
// and body part.
std::string duplicates_sql(const Frame& frame) {
  return fmt::format(R"(
    WITH covered AS NOT MATERIALIZED (
      SELECT root_key, location_id, {date} AS day, incident_id, title, description FROM ds01 AS i
      WHERE status IS NOT 'void' AND {date} NOT NULL AND {covered}
    ), sign AS (
      SELECT root_key, location_id, day, incident_id, lower(trim(coalesce(title, description))) AS trait
      FROM covered
      UNION ALL
      SELECT root_key, i.location_id, day, i.incident_id, job_title || '/' || nature || '/' || body_part
      FROM ds12 AS t JOIN covered AS i USING (root_key) WHERE {chosen}
    ), paired AS (
      SELECT *, first_value(incident_id) OVER (PARTITION BY location_id, day, trait ORDER BY root_key) AS twin
      FROM sign WHERE trait <> ''
    )
    SELECT root_key, day, 'duplicate', location_id, day, incident_id, NULL, 'it is much like ' || min(twin)
    FROM paired WHERE twin <> incident_id GROUP BY root_key)",
                     fmt::arg("date", frame.date()), fmt::arg("chosen", is_chosen_sql(frame)),
                     fmt::arg("covered", frame.covers("location_id", frame.date())));
}

// The months that had an incident and no hours, those that are missing between two that have hours,
// and jumps.
void add_doubts_of_hours(Frame& frame, const std::vector<CasesAndHours::Place>& without_hours,
                         Report& report) {
  std::set<std::pair<Value, int>> listed;
  const auto add = [&](const char* doubt, const Value& location, int month,
                       const std::string& detail) {
    report.rows.push_back({doubt, location, first_day_of(month), {}, {}, detail});
  };
  for (const auto& [site, month] : without_hours) {
    listed.emplace(value_or_null(site->id), *month);
    add("no hours", value_or_null(site->id), *month, "it had an incident in this month");
  }
  Query row = frame.warehouse().query(
      fmt::format(R"(
    SELECT location_id, month, sum(hours), workers, lag(month) OVER series, lag(sum(hours)) OVER series
    FROM (SELECT *, worker_group(employment_type, NULL) AS workers FROM hours_worked)
    WHERE hours > 0 AND {chosen} AND {covered}
    GROUP BY location_id, workers, month
    WINDOW series AS (PARTITION BY location_id, workers ORDER BY month))",
                  fmt::arg("chosen", is_chosen_sql(frame, "workers")),
                  fmt::arg("covered", frame.covers("location_id", "month"))));
  while (row.next()) {
    throw_if_interrupted();
    if (row.is_null(4)) continue;
    const int month = *month_of(row.text(1));
    for (int gap = *month_of(row.text(4)) + 1; gap < month; ++gap) {
      if (listed.emplace(row.value(0), gap).second)
        add("no hours", row.value(0), gap,
            fmt::format("it has hours ({}) before and after this month", row.text(3)));
    }
    const double ratio = std::get<double>(row.value(2)) / std::get<double>(row.value(5));
    if (ratio < jump && ratio > 1 / jump) continue;
    add("hours jump", row.value(0), month,
        fmt::format("{} hours ({}), after {}", to_string(row.value(2)), row.text(3),
                    to_string(row.value(5))));
  }
}

}  // namespace

Report doubts_report(const Workspace& workspace, const ReportOptions& options) {
  Frame frame(workspace, options, {"DS01", "DS12"});
  const CasesAndHours found(frame);
  Report report{"Doubts",
                {{"doubt"},
                 {"location_id"},
                 {"date", Type::Date},
                 {"incident_id"},
                 {"person", Type::Integer},
                 {"detail"}}};
  for (const std::string& select :
       {of_cases_sql(frame), only_counted_sql(frame), duplicates_sql(frame)})
    frame.list_rows(report, select);
  add_doubts_of_hours(frame, found.without_hours, report);
  std::ranges::sort(report.rows);
  report.missing = found.missing;
  note_cases(frame, report);
  return frame.finish(std::move(report));
}

}  // namespace ehsx
