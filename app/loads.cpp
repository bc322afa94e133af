#include "app/loads.hpp"

#include "app/views/warehouse.hpp"
#include "base/fail.hpp"

namespace ehsx::app {
namespace {

std::string summary_of(const LoadRequest& request) {
  std::string line =
      fmt::format("request {} ({}{}): {} loaded", request.number, to_string(request.kind),
                  request.refers_to.empty() ? "" : " of " + join_numbers(request.refers_to),
                  counted(request.loaded, "incident"));
  if (request.cleared > 0 && request.kind != LoadRequest::Kind::Retry)
    line += fmt::format(", {} of them from the error stack", request.cleared);
  if (request.status != LoadRequest::Status::Active)
    line += fmt::format("; it is {}", to_string(request.status));
  return line;
}

}  // namespace

Exit tell_load(const Context& context, const LoadReport& report, std::string_view if_nothing) {
  mark_done();
  if (context.json) {
    print_json(load_json(report));
    return report.is_clean() ? Exit::Done : Exit::SomeHeld;
  }
  for (const Reload& each : report.reloaded)
    note(fmt::format("{} was reloaded, since {}", each.source, each.reason));
  for (const auto& [source, table] : report.renamed)
    note(fmt::format("{} is in the table {}, since its own name is taken", source, table));
  if (report.requests.empty() && report.reloaded.empty()) note(if_nothing);
  for (const LoadRequest& request : report.requests) note(summary_of(request));
  if (report.newly_held + report.still_held > 0) {
    warn(fmt::format("{} newly held, {} still held; see 'ehsx errors list' and 'ehsx errors retry'",
                     counted(report.newly_held, "incident"), report.still_held));
  }
  for (const LeftOut& incident : report.left_out) warn(to_string(incident));
  if (!report.unreleased.empty()) {
    warn(fmt::format("reports end before request {}, which is red; see 'ehsx warehouse release'",
                     report.unreleased.front()));
  }
  return report.is_clean() ? Exit::Done : Exit::SomeHeld;
}

}  // namespace ehsx::app
