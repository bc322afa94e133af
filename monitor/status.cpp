#include "ehsx/status.hpp"

#include <algorithm>
#include <functional>

#include "base/clock.hpp"
#include "base/fail.hpp"
#include "base/text.hpp"
#include "changedoc/capture.hpp"
#include "changedoc/imports.hpp"
#include "ehsx/attach.hpp"
#include "monitor/subscriber_concerns.hpp"
#include "monitor/warehouse_concerns.hpp"
#include "queue/commands.hpp"
#include "warehouse/settings.hpp"

namespace ehsx {
namespace {

void check_settings(const Workspace& workspace, Status& status) {
  std::vector<std::string> faults;
  try {
    faults = workspace.faults();
    static_cast<void>(WarehouseSettings(workspace));
  } catch (const Error& error) {
    add_once(faults, std::string(error.what()));
  }
  for (const std::string& fault : faults) {
    status.concerns.push_back({.code = "settings",
                               .message = fault,
                               .remedy = "correct it, and check it with: " +
                                         command_in(workspace.folder(), "ehsx apply")});
  }
}

void check_capture(const Workspace& workspace, StoreReader& store, Status& status) {
  const auto capture = capture_of(store);
  const std::optional<std::string> fault = capture->fault();
  // An attached database that serves only full runs needs no capture.
  if (!fault || (fault == not_installed && status.subscriptions.empty())) return;
  status.concerns.push_back(
      {.code = "capture",
       .message = *fault + ", so changes go unseen",
       .remedy = command_in(workspace.folder(),
                            store.layout().is_attached() ? "ehsx attach --install" : "ehsx apply") +
                 (capture->is_broken() ? "; then every subscriber needs an init" : "")});
}

// This also explains why a store cannot be opened after a mapped column was renamed.
void check_schema(const Workspace& workspace, Status& status) {
  std::vector<SchemaChange> changes;
  try {
    changes = schema_changes(workspace.folder());
  } catch (const Error&) {
    // A database that cannot be reached has its own concern already.
    if (!std::ranges::contains(status.concerns, "store", &Concern::code)) throw;
  }
  if (changes.empty()) return;
  status.concerns.push_back(
      {.code = "schema",
       .message =
           "the database has changed: " + join(changes, "; ", std::mem_fn(&SchemaChange::text)),
       .remedy = command_in(workspace.folder(), status.subscriptions.empty()
                                                    ? "ehsx attach --update"
                                                    : "ehsx attach --update --install")});
}

void check_imports(StoreReader& store, const StatusLimits& limits, Status& status) {
  status.last_import = last_import_time(store);
  if (!limits.import_age) return;
  if (status.last_import && now() - *status.last_import < *limits.import_age) return;
  status.concerns.push_back(
      {.code = "import_age",
       .message = status.last_import ? fmt::format("the last import was {} ago",
                                                   format_duration(now() - *status.last_import))
                                     : "nothing has been imported",
       .remedy = "import the newest export"});
}

// Null, with a concern, if it cannot be opened.
std::unique_ptr<StoreReader> open_store(const Workspace& workspace, Status& status) {
  try {
    return open_reader(workspace.store());
  } catch (const Error& error) {
    status.concerns.push_back(
        {.code = "store", .message = error.what(), .remedy = "check the database and store.toml"});
    return nullptr;
  }
}

}  // namespace

Status status_of(const Workspace& workspace, const StatusLimits& limits) {
  QueueMonitor monitor(workspace);
  Status status{.subscriptions = monitor.subscriptions()};
  if (const auto store = open_store(workspace, status)) {
    check_settings(workspace, status);
    check_capture(workspace, *store, status);
    check_imports(*store, limits, status);
    add_warehouse_concerns(workspace, limits, status);
  }
  check_schema(workspace, status);
  add_subscriber_concerns(workspace, monitor, limits, status);
  return status;
}

}  // namespace ehsx
