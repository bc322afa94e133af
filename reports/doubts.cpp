// What an auditor would ask about.
#include <algorithm>

#include "base/value_text.hpp"
#include "reports/cases_and_hours.hpp"
#include "reports/kinds.hpp"

namespace ehsx {
namespace {

// Hours that are halved or doubled from one month to the next.
constexpr double jump = 2;

std::string of_cases_sql(const Frame& frame) {
  return report_sql(frame, R"(
    WITH found AS (
      SELECT t.root_key, {date} AS day, t.location_id, t.incident_id, t.node_key,
        {contradiction} AS contradiction, outcome, days_open, employment_type,
        privacy_case AND case_type = 'injury' AND NOT EXISTS (
          SELECT 1 FROM {injuries} AS h WHERE h.root_key = t.root_key AND h.{person} = t.node_key
            AND {is_private}
        ) AS is_private_on_request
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
                    {{"injuries", frame.has("DS03") ? "ds03" : "ds12"},
                     {"person", frame.has("DS03") ? "parent_key" : "node_key"},
                     {"worker_types", known_codes_sql("employment_type")}});
}

constexpr std::string_view without_persons_sql = R"(
    SELECT root_key, day, 'only counted', location_id, day, incident_id, NULL,
      printf('it counts %d dead and %d injured for whom it has no person', dead, injured)
    FROM (SELECT root_key, location_id, incident_id, {date} AS day, {dead} AS dead, {injured} AS injured
          FROM ds01 AS i WHERE status IS NOT 'void' AND {incident_covered})
    WHERE dead + injured > 0)";

// On one day at one location, two incidents have the same text, or a case with the same job, nature
// and body part.
constexpr std::string_view duplicates_sql = R"(
    WITH covered AS NOT MATERIALIZED (
      SELECT root_key, location_id, {date} AS day, incident_id, title, description FROM ds01 AS i
      WHERE status IS NOT 'void' AND {date} NOT NULL AND {incident_covered}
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
    FROM paired WHERE twin <> incident_id GROUP BY root_key)";

// Months as numbers, so that the gap after one is easy to tell. A location's hours should go on to
// the last month that any location has hours for.
constexpr std::string_view hours_series_sql = R"(
  WITH hours AS (
    SELECT location_id, worker_group(employment_type, NULL) AS workers, sum(hours) AS hours,
      substr(month, 1, 4) * 12 + substr(month, 6, 2) - 1 AS month
    FROM hours_worked WHERE hours > 0 AND {at_location} GROUP BY 1, 2, 4
  )
  SELECT location_id, workers, month, hours, lag(hours) OVER series,
    coalesce(lead(month) OVER series, (SELECT max(month) + 1 FROM hours WHERE month <= ?))
  FROM hours WHERE {chosen}
  WINDOW series AS (PARTITION BY location_id, workers ORDER BY month))";

void add_doubts_of_hours(Frame& frame, const std::vector<CasesAndHours::SiteMonth>& without_hours,
                         Report& report) {
  const auto add = [&](const char* doubt, const Value& location, int month,
                       const std::string& detail) {
    report.rows.push_back({doubt, location, first_day_of(month), {}, {}, detail});
  };
  for (const auto& [site, month] : without_hours)
    add("no hours", value_or_null(site->id), *month, "it had an incident in this month");

  const ReportOptions& options = frame.options();
  const int first = options.from ? *month_of(to_string(*options.from)) : 0;
  const int last = *month_of(to_string(options.to.value_or(frame.today())));
  Query row = frame.warehouse().query(
      fmt::format(hours_series_sql, fmt::arg("at_location", frame.covers("location_id", "NULL")),
                  fmt::arg("chosen", is_chosen_sql(frame, "workers"))),
      {std::int64_t{last}});
  while (row.next()) {
    throw_if_interrupted();
    const auto month = static_cast<int>(row.integer(2));
    const int gap_begins = std::max(month + 1, first);
    const int gap_ends = std::min(static_cast<int>(row.integer(5)) - 1, last);
    if (gap_begins <= gap_ends) {
      add("hours gap", row.value(0), gap_begins,
          fmt::format("the hours ({}) are missing for {}", row.text(1),
                      counted(std::int64_t{gap_ends - gap_begins + 1}, "month")));
    }
    if (row.is_null(4) || month < first || (options.to && month > last)) continue;
    const double ratio = std::get<double>(row.value(3)) / std::get<double>(row.value(4));
    if (ratio < jump && ratio > 1 / jump) continue;
    add("hours jump", row.value(0), month,
        fmt::format("{} hours ({}), after {}", to_string(row.value(3)), row.text(1),
                    to_string(row.value(4))));
  }
}

}  // namespace

Report doubts_report(Frame& frame) {
  const CasesAndHours found(frame);
  Report report{"Doubts",
                {{"doubt"},
                 {"location_id"},
                 {"date", Type::Date},
                 {"incident_id"},
                 {"person", Type::Integer},
                 {"detail"}}};
  for (const std::string& select : {of_cases_sql(frame), report_sql(frame, without_persons_sql),
                                    report_sql(frame, duplicates_sql)})
    frame.list_rows(report, select);
  add_doubts_of_hours(frame, found.without_hours, report);
  std::ranges::sort(report.rows);
  report.missing = found.missing;
  note_cases(frame, report);
  return report;
}

}  // namespace ehsx
