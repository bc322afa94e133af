// Safety rates, OSHA logs and other reports, from the warehouse. See docs/reports.md.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "ehsx/workspace.hpp"

namespace ehsx {

enum class Period { All, Year, Quarter, Month };

// Whose cases and hours count. `All` also has the cases of visitors and of the public.
enum class Workers { Own, Contractors, All };

struct ReportOptions {
  // Whole months: those of these two days, and all between.
  std::optional<Date> from;
  std::optional<Date> to;
  Period by = Period::Year;
  bool by_reported_date = false;  // rather than by the day that an incident occurred

  std::string location;              // with all below it
  std::optional<std::size_t> depth;  // how many levels of locations get rows

  std::string group = "type";  // of `cases`: "type" or "body_part"
  bool names = false;          // in the OSHA 300 log, if they were loaded
  // The day of the report, up to which actions are overdue and absences last; by default today.
  std::optional<Date> as_of;

  // It must have the DataSources that the report is made from, and not be limited to locations.
  std::optional<Role> role;

  Workers workers = Workers::Own;
};

// What a report does not have.
struct Missing {
  std::int64_t held_incidents = 0;
  std::int64_t dropped_incidents = 0;
  std::vector<std::int64_t> unreleased_requests;
  std::optional<std::int64_t> undone_request;  // the last load, if it failed or was rolled back
  std::int64_t unclassified_cases = 0;
  // Each is a location and a month with an incident, and no hours for it.
  std::int64_t months_without_hours = 0;
  std::int64_t cases_without_hours = 0;
  std::int64_t incidents_without_date = 0;

  // The cases of those whom ReportOptions::workers leaves out.
  std::int64_t own_cases = 0;
  std::int64_t contractors_cases = 0;
  std::int64_t others_cases = 0;

  std::int64_t contradictions = 0;  // persons of whom the source says both one thing and another
  std::int64_t open_cases = 0;      // whose days are not final
  std::int64_t unclassified_deaths = 0;
  // Whom an incident counts, and has no person for.
  std::int64_t deaths_only_counted = 0;
  std::int64_t injured_only_counted = 0;
  // In the store since the last load. Nothing if that cannot be told.
  std::optional<std::int64_t> waiting_changes;
};

struct Report {
  std::string title;
  Structure columns;
  std::vector<std::vector<Value>> rows;
  Missing missing;
  std::vector<std::string> notes;  // what is missing in words, and how the figures are defined
  std::optional<Timestamp> loaded_at;
};

// "rates", "osha300", "osha300a", "cases", "releases", "costs", "actions" and "doubts".
std::vector<std::string> report_names();
// Whether that report heeds an option, such as "names" or "by".
bool report_takes(std::string_view name, std::string_view option);

Report make_report(const Workspace& workspace, std::string_view name,
                   const ReportOptions& options = {});

}  // namespace ehsx
