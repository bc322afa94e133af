// Safety rates, OSHA logs and other reports, from the warehouse. See docs/reports.md.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "ehsx/workspace.hpp"

namespace ehsx {

enum class Period { All, Year, Quarter, Month };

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
  std::optional<Date> as_of;   // for overdue actions; by default today

  // It must have the DataSources that the report is made from, and not be limited to locations.
  std::optional<Role> role;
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
};

struct Report {
  std::string title;
  Structure columns;
  std::vector<std::vector<Value>> rows;
  Missing missing;
  std::vector<std::string> notes;  // what is missing in words, and how the figures are defined
};

// "rates", "osha300", "osha300a", "cases", "releases", "costs" and "actions".
std::vector<std::string> report_names();

Report make_report(const Workspace& workspace, std::string_view name,
                   const ReportOptions& options = {});

}  // namespace ehsx
