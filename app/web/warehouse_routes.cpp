#include "app/arguments.hpp"
#include "app/sheet.hpp"
#include "app/views/warehouse.hpp"
#include "app/web/call.hpp"
#include "base/fail.hpp"

namespace ehsx::app {
namespace {

Reply loads(const Call& call) {
  const Page page = call.read_paged();
  return paged(array_of(Warehouse(call.workspace).requests(page), load_request_json), page);
}

Json faults_json(const std::vector<Fault>& faults) {
  return array_of(faults, [](const Fault& fault) { return fault_json(fault); });
}

Reply errors(const Call& call) {
  std::string incident_id;
  const Page page = call.read_paged({{"incident", &incident_id}});
  Warehouse warehouse(call.workspace);
  Json json = paged(faults_json(warehouse.faults(incident_id, page)), page);
  json.update({{"held", warehouse.held_incidents()}, {"unreleased", warehouse.unreleased()}});
  return json;
}

Reply edit(const Call& call) {
  RecordEdit edit{.user = call.role ? "monitor, as " + call.role->name : "monitor",
                  .role = call.role};
  std::string field;
  std::string value;
  call.read({mandatory({"incident", &edit.incident_id}),
             mandatory({"field", &field}),
             {"value", &value},
             {"source", &edit.source},
             at_least(std::numeric_limits<Key>::min(), {"row", &edit.node_key})});
  edit.values = {{field, call.arguments.contains("value") ? Value(value) : Value()}};
  return faults_json(Warehouse(call.workspace).edit(edit));
}

Reply retry_held(const Call& call) {
  std::vector<std::string> incident_ids;
  call.read({{"incident", &incident_ids}});
  return load_json(Warehouse(call.workspace).retry(incident_ids));
}

Reply release(const Call& call) {
  call.read({});
  return load_json(Warehouse(call.workspace).release(call.number));
}

Reply safety(const Call& call) {
  Dashboard::Choice choice;
  std::string date;
  call.read({{"location", &choice.location},
             {"year", &choice.year},
             one_of("date", &date, "", {"occurred", "reported"})});
  choice.by_reported_date = date == "reported";
  return safety_json(call.dashboard.figures(call.workspace, choice));
}

Report report_of(const Call& call, const std::string& name) {
  ReportArguments arguments;
  call.read(arguments.parameters());
  ReportOptions options = arguments.options(name);
  options.role = call.role;
  return make_report(call.workspace, name, options);
}

}  // namespace

std::vector<Route> warehouse_routes() {
  std::vector<Route> routes{{false, "loads", Need::Monitor, loads},
                            {false, "errors", Need::Monitor, errors},
                            {false, "safety", Need::Reports, safety},
                            {true, "errors/edit", Need::Operate, edit},
                            {true, "errors/retry", Need::Operate, retry_held},
                            {true, "loads/([0-9]{1,18})/release", Need::Operate, release}};
  for (const std::string& name : report_names()) {
    routes.push_back({false, "reports/" + name, Need::Nothing,
                      [=](const Call& call) { return report_json(report_of(call, name)); }});
    routes.push_back({false, "reports/" + name + "\\.xlsx", Need::Nothing,
                      [=](const Call& call) { return sheet_of(report_of(call, name)); }});
  }
  return routes;
}

}  // namespace ehsx::app
