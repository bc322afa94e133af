#include "warehouse/reports/freshness.hpp"

#include <algorithm>
#include <set>

#include "bo/fail.hpp"
#include "warehouse/copies.hpp"
#include "warehouse/outdated.hpp"
#include "warehouse/subscription.hpp"

namespace ehsx {
namespace {

// A load that finds no changes makes no request, so only the queue knows of it.
std::optional<Timestamp> last_load(const Workspace& workspace, Database& warehouse,
                                   const std::vector<Target>& targets) {
  Query request = warehouse.query(
      "SELECT max(time) FROM ehsx_request WHERE status = 'active' AND kind IN ('init', 'delta')");
  std::optional<Timestamp> time = request.next() ? request.time(0) : std::nullopt;
  if (std::error_code none; !exists(workspace.folder() / "queue.db", none)) return time;
  QueueFile queue(workspace.folder());
  for (const Subscription& each : find_subscriptions(queue, warehouse_subscriber)) {
    const Target* const target = find_target(targets, each.source);
    if (target != nullptr && each.position == target->position)
      time = std::max(time, each.confirmed_at);
  }
  return time;
}

std::int64_t count_waiting(const Workspace& workspace, Database& warehouse,
                           const std::vector<Target>& targets) {
  const StoreHistory history(workspace.store());
  std::set<std::string> positions;
  for (const Target& target : targets) positions.insert(target.position.token);
  std::int64_t most = 0;
  for (const std::string& token : positions)
    most = std::max(most, history.log().backlog(history.log().since({token})).changes);
  // An attached database has no change documents for its master data.
  if (const auto& mapping = layout_of(workspace.store())->mapping) {
    for (const MappedTable& table : mapping->master_data)
      most += has_changed(warehouse, workspace, table.node->source) ? 1 : 0;
  }
  return most;
}

}  // namespace

std::string note_freshness(const Workspace& workspace, Database& warehouse, Report& report) {
  const std::vector<Target> targets = read_targets(warehouse);
  report.loaded_at = last_load(workspace, warehouse, targets);
  const std::string loaded =
      report.loaded_at
          ? "Loaded at " + to_string(std::chrono::floor<std::chrono::seconds>(*report.loaded_at))
          : "Nothing is loaded";
  std::optional<std::int64_t>& waiting = report.missing.waiting_changes;
  try {
    waiting = count_waiting(workspace, warehouse, targets);
  } catch (const Error& error) {
    if (error.code() == ErrorCode::Interrupted) throw;
    waiting.reset();
    return loaded + ". Whether changes are waiting cannot be told; see 'ehsx status'.";
  }
  if (*waiting == 0) return loaded + ", and the source has not changed since.";
  return fmt::format("{}. Not loaded yet: {} in the source; run 'ehsx load'.", loaded,
                     counted(*waiting, "change"));
}

}  // namespace ehsx
