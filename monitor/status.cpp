#include "ehsx/status.hpp"

#include <algorithm>
#include <functional>

#include "base/clock.hpp"
#include "base/text.hpp"
#include "changedoc/capture.hpp"
#include "changedoc/imports.hpp"
#include "ehsx/attach.hpp"
#include "monitor/concerns.hpp"
#include "warehouse/settings.hpp"

namespace ehsx {
namespace {

void check_settings(const StatusCheck& check) {
  std::vector<std::string> faults;
  try {
    faults = check.workspace.faults();
    static_cast<void>(WarehouseSettings(check.workspace));
  } catch (const Error& error) {
    add_once(faults, std::string(error.what()));
  }
  for (const std::string& fault : faults)
    check.add("settings", fault,
              "correct it, and check it with: " + check.to_type(command("apply")));
}

void check_capture(const StatusCheck& check, StoreReader& store) {
  const auto capture = capture_of(store);
  const std::optional<std::string> fault = capture->fault();
  // An attached database that serves only full runs needs no capture.
  if (!fault || (fault == not_installed && check.status.subscriptions.empty())) return;
  const Remedy install =
      store.layout().is_attached() ? command("attach").with("install") : command("apply");
  check.add("capture", *fault + ", so changes go unseen",
            check.to_type(install) +
                (capture->is_broken() ? "; then every subscriber needs an init" : ""));
}

// This also explains why a store cannot be opened after a mapped column was renamed.
void check_schema(const StatusCheck& check) {
  std::vector<SchemaChange> changes;
  try {
    changes = schema_changes(check.workspace.folder());
  } catch (const Error&) {
    // A database that cannot be reached has its own concern already.
    if (!check.has("store")) throw;
  }
  if (changes.empty()) return;
  const Remedy update = command("attach").with("update");
  check.add("schema",
            "the database has changed: " + join(changes, "; ", std::mem_fn(&SchemaChange::text)),
            check.to_type(check.status.subscriptions.empty() ? update : update.with("install")));
}

void check_imports(const StatusCheck& check, StoreReader& store) {
  const std::optional<Timestamp> last = check.status.last_import = last_import_time(store);
  if (!check.limits.import_age || (last && now() - *last < *check.limits.import_age)) return;
  check.add("import_age",
            last ? fmt::format("the last import was {} ago", format_duration(now() - *last))
                 : "nothing has been imported",
            "import the newest export");
}

// Null, with a concern, if it cannot be opened.
std::unique_ptr<StoreReader> open_store(const StatusCheck& check) {
  try {
    return open_reader(check.workspace.store());
  } catch (const Error& error) {
    check.add("store", error.what(), "check the database and store.toml");
    return nullptr;
  }
}

}  // namespace

Status status_of(const Workspace& workspace, const StatusLimits& limits) {
  QueueMonitor monitor(workspace);
  Status status{.subscriptions = monitor.subscriptions()};
  const StatusCheck check{workspace, limits, status};
  if (const auto store = open_store(check)) {
    check_settings(check);
    check_capture(check, *store);
    check_imports(check, *store);
    check_warehouse(check);
  }
  check_schema(check);
  check_subscribers(check, monitor);
  return status;
}

}  // namespace ehsx
