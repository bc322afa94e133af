#include "ehsx/status.hpp"

#include "bo/clock.hpp"
#include "bo/fail.hpp"
#include "bo/text.hpp"
#include "changedoc/capture.hpp"
#include "changedoc/imports.hpp"
#include "queue/init_command.hpp"
#include "warehouse/concerns.hpp"
#include "warehouse/settings.hpp"
#include "warehouse/subscription.hpp"

namespace ehsx {
namespace {

std::optional<Concern> concern_about(const SubscriptionInfo& each, const StatusLimits& limits,
                                     QueueMonitor& monitor) {
  const std::string who =
      fmt::format("subscriber {} ({})", shown(each.subscriber),
                  join(each.fields, ", ", [](const auto& source) { return source.first; }));
  const std::string remedy =
      each.subscriber == warehouse_subscriber
          ? "ehsx load"
          : fmt::format("run its job again, or if it has gone for good: ehsx queue drop {}",
                        shell_word(each.subscriber));
  if (!each.init_needed.empty()) {
    return Concern{"init_needed",
                   each.subscriber,
                   {},
                   fmt::format("{} needs an init: {}", who, each.init_needed),
                   each.subscriber == warehouse_subscriber ? std::string(warehouse_init)
                                                           : init_advice(each.init_command)};
  }
  std::optional<Timestamp> waiting_since = each.behind_since;
  if (each.open_request && !waiting_since) {
    for (const RequestInfo& open : monitor.requests({.request = each.open_request})) {
      waiting_since = open.created_at;
    }
  }
  if (waiting_since && now() - *waiting_since >= limits.lag) {
    return Concern{"lag", each.subscriber, each.open_request,
                   fmt::format("{} is {} behind", who, spell_duration(now() - *waiting_since)),
                   remedy};
  }
  if (limits.idle && each.confirmed_at && now() - *each.confirmed_at >= *limits.idle) {
    return Concern{
        "idle", each.subscriber, each.open_request,
        fmt::format("{} last ran {} ago", who, spell_duration(now() - *each.confirmed_at)), remedy};
  }
  return std::nullopt;
}

void check_store(const Store& store, const StatusLimits& limits, Status& status) {
  const auto connection = connect(store, Access::Read);
  const std::optional<std::string> fault = capture_of(*connection)->fault();
  // An attached database that serves only full runs needs no capture.
  if (fault && (fault != not_installed || !status.subscriptions.empty())) {
    status.concerns.push_back(
        {.code = "capture",
         .message = *fault + ", so changes go unseen",
         .remedy = connection->layout().is_attached()
                       ? "ehsx attach --install; then every subscriber needs an init"
                       : "any init puts it back; then every subscriber needs one"});
  }
  status.last_import = last_import_time(*connection);
  if (!limits.import_age) return;
  if (status.last_import && now() - *status.last_import < *limits.import_age) return;
  status.concerns.push_back(
      {.code = "import_age",
       .message = status.last_import ? fmt::format("the last import was {} ago",
                                                   spell_duration(now() - *status.last_import))
                                     : "nothing has been imported",
       .remedy = "import the newest export"});
}

}  // namespace

Status status_of(const Workspace& workspace, const StatusLimits& limits) {
  try {
    workspace.store();
  } catch (const Error& error) {
    return {.concerns = {{.code = "store",
                          .message = error.what(),
                          .remedy = "check the database and store.toml"}}};
  }
  QueueMonitor monitor(workspace);
  Status status{.subscriptions = monitor.subscriptions()};
  try {
    static_cast<void>(workspace.catalog());
    static_cast<void>(WarehouseSettings(workspace));
  } catch (const Error& error) {
    status.concerns.push_back({.code = "settings",
                               .message = error.what(),
                               .remedy = "correct it, and check it with: ehsx apply"});
  }
  check_store(workspace.store(), limits, status);
  add_warehouse_concerns(workspace, limits, status);
  for (const SubscriptionInfo& each : status.subscriptions) {
    if (auto concern = concern_about(each, limits, monitor)) status.concerns.push_back(*concern);
  }
  for (const RequestInfo& failed : monitor.requests({.state = RequestState::Failed})) {
    status.concerns.push_back(
        {"failed", failed.subscriber, failed.number,
         fmt::format("request {} of subscriber {} failed: {}", failed.number,
                     shown(failed.subscriber), failed.error),
         failed.subscriber == warehouse_subscriber
             ? "once the cause is gone: ehsx load"
             : fmt::format("once the cause is gone: ehsx queue retry {}", failed.number)});
  }
  for (const RequestInfo& open : monitor.requests({.state = RequestState::Open})) {
    if (open.error.empty()) continue;
    status.concerns.push_back({"undelivered", open.subscriber, open.number,
                               fmt::format("request {} did not reach subscriber {}: {}",
                                           open.number, shown(open.subscriber), open.error),
                               "once the cause is gone, its next delta delivers it"});
  }
  return status;
}

}  // namespace ehsx
