#include "app/arguments.hpp"
#include "app/views/queue.hpp"
#include "app/web/call.hpp"
#include "base/fail.hpp"

namespace ehsx::app {
namespace {

struct Asked {
  // Each level of the queue has one filter more than the one above it.
  enum Level { Queues = 1, Subscriptions, Requests };

  explicit Asked(const Call& call, Level level = Requests) {
    const std::vector<Parameter> all{{"source", &filter.source},
                                     {"subscriber", &filter.subscriber},
                                     {"request", &filter.request}};
    page = call.read_paged({all.begin(), all.begin() + level});
    filter.offset = page.offset;
    filter.limit = page.limit;
  }

  MonitorFilter filter;
  Page page;
};

Reply status(const Call& call) {
  call.read({});
  return status_json(status_of(call.workspace));
}

Reply queues(const Call& call) {
  const Asked asked(call, Asked::Queues);
  return page_of(array_of(QueueMonitor(call.workspace).queues(asked.filter), queue_json),
                 asked.page);
}

Reply subscriptions(const Call& call) {
  const Asked asked(call, Asked::Subscriptions);
  return page_of(
      array_of(QueueMonitor(call.workspace).subscriptions(asked.filter), subscription_json),
      asked.page);
}

Reply requests(const Call& call) {
  const Asked asked(call);
  return paged(array_of(QueueMonitor(call.workspace).requests(asked.filter), request_json),
               asked.page);
}

Reply units(const Call& call) {
  const Asked asked(call);
  return paged(array_of(QueueMonitor(call.workspace).units(asked.filter), unit_json), asked.page);
}

Reply request(const Call& call) {
  call.read({});
  QueueMonitor monitor(call.workspace);
  const Json log = array_of(monitor.log(call.number), log_json);
  Json json = request_json(monitor.requests({.request = call.number}).at(0));
  json["log"] = log;
  return json;
}

Reply unit_rows(const Call& call) {
  std::vector<std::string> personal;
  const Page page = call.read_paged({{"personal", &personal}});
  personal = names_in("personal", personal);
  const auto [source, rows] = QueueMonitor(call.workspace).rows(call.number);
  if (call.role && !personal.empty()) {
    IncidentExtractor(call.workspace.store(), {.fields = personal, .threads = 1, .role = call.role})
        .structure(call.workspace.catalog().at(source));
  }
  Json json = paged(rows_json(rows, personal, page), page);
  json.update({{"source", source}, {"total", rows.size()}, {"personal_fields", Json::array()}});
  for (const Field& field : rows.structure()) {
    if (field.personal) json["personal_fields"].push_back(field.name);
  }
  return json;
}

Reply retry(const Call& call) {
  call.read({});
  const auto is_in_its_log = [](const LeftOut&) {};
  return opened_json(
      Queue(call.workspace).retry(call.number, call.workspace.catalog(), is_in_its_log));
}

Reply close(const Call& call) {
  call.read({});
  Queue(call.workspace).close(call.number);
  return Json{{"request", call.number}, {"state", "closed"}};
}

}  // namespace

std::vector<Route> queue_routes() {
  return {{false, "status", Need::Monitor, status},
          {false, "queues", Need::Monitor, queues},
          {false, "subscriptions", Need::Monitor, subscriptions},
          {false, "requests", Need::Monitor, requests},
          {false, "requests/([0-9]{1,18})", Need::Monitor, request},
          {false, "units", Need::Monitor, units},
          {false, "units/([0-9]{1,18})/rows", Need::Monitor, unit_rows},
          {true, "requests/([0-9]{1,18})/retry", Need::Operate, retry},
          {true, "requests/([0-9]{1,18})/close", Need::Operate, close}};
}

}  // namespace ehsx::app
