#include "warehouse/concerns.hpp"

#include <algorithm>
#include <iterator>
#include <map>

#include "bo/fail.hpp"
#include "warehouse/copies.hpp"
#include "warehouse/ledger.hpp"
#include "warehouse/outdated.hpp"
#include "warehouse/stack.hpp"
#include "warehouse/subscription.hpp"
#include "warehouse/warehouse_file.hpp"

namespace ehsx {
namespace {

void add_concern(Status& status, std::string code, std::string message, std::string remedy) {
  status.concerns.push_back({.code = std::move(code),
                             .subscriber = warehouse_subscriber,
                             .message = std::move(message),
                             .remedy = std::move(remedy)});
}

// Reading every page would take as long as `verify`, so this only opens each table.
void require_readable(Database& warehouse) {
  for (const std::string& table :
       warehouse.texts("SELECT name FROM sqlite_schema WHERE type = 'table' AND rootpage > 0"))
    warehouse.integer(fmt::format("SELECT 1 FROM {} NOT INDEXED LIMIT 1", sql_name(table)));
}

void check_requests(Database& warehouse, const StatusLimits& limits, Status& status) {
  status.held = count_held(warehouse);
  if (status.held > limits.held) {
    add_concern(status, "held",
                fmt::format("the error stack holds {}", counted(status.held, "incident")),
                "see 'ehsx errors list', put them right, and: ehsx load");
  }
  for (const LoadRequest& red : read_requests(warehouse, "status = 'red'")) {
    add_concern(
        status, "red",
        fmt::format("request {} of the warehouse is red, and reports end before it", red.number),
        "ehsx warehouse release, or: ehsx warehouse rollback");
  }
  const std::optional<LoadRequest> undone = undone_load(warehouse);
  if (undone && undone->status == LoadRequest::Status::Failed) {
    add_concern(status, "load_failed", "the last load failed: " + undone->failure,
                "once the cause is gone: ehsx load");
  } else if (undone) {
    add_concern(status, "rolled_back",
                fmt::format("request {} of the warehouse was rolled back, and nothing has been "
                            "loaded since",
                            undone->number),
                "ehsx load");
  }
}

// What the status says of the subscriber holds only if the warehouse is where the queue has it.
void check_positions(Database& warehouse, const std::vector<Subscription>& subscriptions,
                     ChangeLog& log, Status& status) {
  const std::vector<Target> targets = read_targets(warehouse);
  const auto changes_since = [&](const Position& position) -> std::optional<std::int64_t> {
    const auto window = log.since_unless_void(position);
    return window ? std::optional(log.backlog(*window).changes) : std::nullopt;
  };
  std::map<std::string, const Subscription*> by_source;
  std::vector<std::string> behind;
  for (const Subscription& each : subscriptions) {
    by_source[each.source] = &each;
    if (each.position && find_target(targets, each.source) == nullptr)
      behind.push_back(each.source);
  }
  for (const Target& target : targets) {
    const Subscription* const known = by_source[target.source];
    // One without a position needs an init, which the status says anyway.
    if (known != nullptr && known->position.value_or(target.position) == target.position) continue;
    const std::optional<std::int64_t> lacking = changes_since(target.position);
    const std::int64_t expected =
        known == nullptr ? 0 : changes_since(known->position.value_or(Position())).value_or(0);
    if (!lacking || *lacking > expected) behind.push_back(target.source);
  }
  if (behind.empty()) return;
  add_concern(status, "warehouse_behind",
              fmt::format("warehouse.db is not where the queue has it in {}; one of the two was "
                          "restored or replaced",
                          join(behind)),
              "ehsx load");
}

void check_definitions(Database& warehouse, const Workspace& workspace, const StoreHistory& history,
                       Status& status) {
  std::vector<Reload> outdated;
  try {
    outdated = outdated_targets(warehouse, workspace, WarehouseSettings(workspace), history);
    std::ranges::move(outdated_copies(warehouse, workspace), std::back_inserter(outdated));
  } catch (const Error& error) {
    // The status has another concern for a faulty ehsx.toml.
    if (std::ranges::count(status.concerns, "settings", &Concern::code) == 0)
      add_concern(status, "settings", error.what(), "correct it, and check it with: ehsx apply");
  }
  for (const Reload& each : outdated) {
    add_concern(status, "reload",
                fmt::format("the warehouse must reload {}, since {}", each.source, each.reason),
                "ehsx load");
  }
}

}  // namespace

void add_warehouse_concerns(const Workspace& workspace, const StatusLimits& limits,
                            Status& status) {
  // The queue, the warehouse and the store, in this order: none is ahead of one that is read later.
  QueueFile queue(workspace.folder());
  const std::vector<Subscription> subscriptions = find_subscriptions(queue, warehouse_subscriber);
  if (!has_warehouse(workspace.folder())) {
    if (std::ranges::any_of(subscriptions, [](auto& each) { return each.position.has_value(); })) {
      add_concern(status, "warehouse_gone", "warehouse.db is gone",
                  "ehsx load, or if it is to stay so: ehsx queue drop " + warehouse_subscriber);
    }
    return;
  }
  std::unique_ptr<Database> warehouse;
  try {
    warehouse = read_warehouse(workspace.folder());
    require_readable(*warehouse);
    check_requests(*warehouse, limits, status);
  } catch (const Error& error) {
    if (error.code() != ErrorCode::ForeignFile && error.code() != ErrorCode::BadData) throw;
    return add_concern(status, "warehouse_damaged", error.what(),
                       "restore warehouse.db from a backup or delete it, and: ehsx load");
  }
  const StoreHistory history(workspace.store());
  check_positions(*warehouse, subscriptions, history.log(), status);
  check_definitions(*warehouse, workspace, history, status);
}

}  // namespace ehsx
