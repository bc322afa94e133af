#include "app/views/warehouse.hpp"

#include <functional>

namespace ehsx::app {

Json load_request_json(const LoadRequest& request) {
  Json sources = Json::object();
  std::int64_t rows = 0;
  for (const LoadRequest::Part& part : request.parts) {
    sources[part.source] = {{"rows", part.rows}, {"deletions", part.deletions}};
    rows += part.rows;
  }
  return {{"request", request.number},
          {"kind", to_string(request.kind)},
          {"status", to_string(request.status)},
          {"time", to_string(request.time)},
          {"queue_request", or_null(request.queue_request)},
          {"refers_to", request.refers_to},
          {"rows", rows},
          {"loaded", request.loaded},
          {"newly_held", request.newly_held},
          {"cleared", request.cleared},
          {"errors", request.errors},
          {"failure", or_null(request.failure)},
          {"sources", sources}};
}

Json load_json(const LoadReport& report) {
  const auto left_out_json = [](const LeftOut& each) {
    return Json{{"source", each.source},
                {"root_key", each.root_key},
                {"incident_id", each.incident_id},
                {"message", each.message}};
  };
  std::int64_t loaded = 0;
  for (const LoadRequest& request : report.requests) loaded += request.loaded;
  return {{"loaded", loaded},
          {"newly_held", report.newly_held},
          {"still_held", report.still_held},
          {"left_out", array_of(report.left_out, left_out_json)},
          {"reloaded", objects_of(report.reloaded, "source", "reason")},
          {"renamed", objects_of(report.renamed, "source", "table")},
          {"unreleased", report.unreleased},
          {"requests", array_of(report.requests, load_request_json)}};
}

Json fault_json(const Fault& fault, const std::vector<std::string>& personal) {
  const bool withheld = is_withheld(fault.personal, fault.field, personal);
  return {{"incident_id", fault.incident_id},
          {"root_key", fault.root_key},
          {"source", or_null(fault.source)},
          {"node_key", fault.node_key},
          {"field", or_null(fault.field)},
          {"value", withheld ? Json("(personal)") : to_json(fault.value)},
          {"withheld", withheld},
          {"reason", fault.reason},
          {"request", fault.request == 0 ? Json() : Json(fault.request)}};
}

Json intervention_json(const Intervention& each, const std::vector<std::string>& personal) {
  const bool withheld = is_withheld(each.personal, each.field, personal);
  return {{"time", to_string(each.time)},
          {"user", or_null(each.user)},
          {"action", each.field.empty() ? "drop" : "edit"},
          {"incident_id", each.incident_id},
          {"source", or_null(each.source)},
          {"node_key", or_null(each.node_key)},
          {"field", or_null(each.field)},
          {"old", withheld ? Json("(personal)") : to_json(each.old_value)},
          {"new", withheld ? Json("(personal)") : to_json(each.new_value)}};
}

Json verification_json(const Verification& verification) {
  using enum Verification::Cause;
  Json json{{"equal", verification.incidents.empty() && verification.tables.empty()},
            {"rows", verification.rows}};
  for (const Verification::Cause cause : {Wrong, Pending, Held, Edited, Dropped})
    json[std::string(to_string(cause))] = verification.count(cause);
  json["incidents"] = array_of(verification.incidents, [](const Verification::Difference& each) {
    return Json{{"incident_id", each.incident_id},
                {"root_key", each.root_key},
                {"cause", to_string(each.cause)},
                {"detail", each.detail}};
  });
  json["tables"] = array_of(verification.tables, [](const auto& table) {
    return Json{{"table", table.first}, {"cause", to_string(table.second)}};
  });
  json["orphans"] = array_of(verification.orphans, [](const Verification::Orphans& each) {
    return Json{{"node", each.node}, {"table", each.table}, {"rows", each.rows}};
  });
  json["init_needed"] = or_null(verification.init_needed);
  json["repair"] = verification.repair ? load_request_json(*verification.repair) : Json();
  return json;
}

Json report_json(const Report& report) {
  const Missing& missing = report.missing;
  const auto row_json = [&](const std::vector<Value>& row) {
    Json object;
    for (std::size_t i = 0; i < row.size(); ++i) object[report.columns[i].name] = to_json(row[i]);
    return object;
  };
  return {{"title", report.title},
          {"columns", array_of(report.columns, std::mem_fn(&Field::name))},
          {"rows", array_of(report.rows, row_json)},
          {"missing",
           {{"held_incidents", missing.held_incidents},
            {"dropped_incidents", missing.dropped_incidents},
            {"unreleased_requests", missing.unreleased_requests},
            {"undone_request", or_null(missing.undone_request)},
            {"unclassified_cases", missing.unclassified_cases},
            {"months_without_hours", missing.months_without_hours},
            {"cases_without_hours", missing.cases_without_hours},
            {"incidents_without_date", missing.incidents_without_date},
            {"own_cases", missing.own_cases},
            {"contractors_cases", missing.contractors_cases},
            {"others_cases", missing.others_cases},
            {"contradictions", missing.contradictions},
            {"open_cases", missing.open_cases},
            {"unclassified_deaths", missing.unclassified_deaths},
            {"deaths_only_counted", missing.deaths_only_counted},
            {"injured_only_counted", missing.injured_only_counted},
            {"waiting_changes", or_null(missing.waiting_changes)}}},
          {"loaded_at", or_null(report.loaded_at)},
          {"notes", report.notes}};
}

Json safety_json(const SafetyFigures& figures) {
  const auto labelled = [](const Report& report, const std::string& column) {
    Json rows = report_json(report)["rows"];
    for (Json& row : rows) row["label"] = row[column].is_null() ? Json("Not stated") : row[column];
    return rows;
  };
  const auto only_row = [](const Report& report) {
    return report.rows.empty() ? Json() : report_json(report)["rows"].front();
  };
  return {{"total", only_row(figures.total)},
          {"undated", only_row(figures.undated)},
          {"trend", labelled(figures.trend, "period")},
          {"by_location", labelled(figures.by_location, "location")},
          {"by_type", labelled(figures.by_type, "type")},
          {"by_body_part", labelled(figures.by_body_part, "body_part")},
          {"locations", array_of(figures.locations.rows,
                                 [](const std::vector<Value>& row) {
                                   return Json{{"location_id", to_json(row[0])},
                                               {"location", to_json(row[1])},
                                               {"level", to_json(row[2])}};
                                 })},
          {"years", figures.years},
          {"notes", figures.total.notes}};
}

}  // namespace ehsx::app
