#include "reports/freshness.hpp"

#include <algorithm>
#include <set>

#include "base/fail.hpp"
#include "warehouse/copies.hpp"
#include "warehouse/outdated.hpp"
#include "warehouse/subscription.hpp"

namespace ehsx {
namespace {

// A load that finds no changes makes no request, so only the queue knows of it.
std::optional<Timestamp> last_load(const Workspace& workspace, SqliteConnection& warehouse,
                                   const std::vector<Dso>& dsos) {
  Query request = warehouse.query(
      "SELECT max(time) FROM ehsx_request WHERE status = 'active' AND kind IN ('init', 'delta')");
  std::optional<Timestamp> time = request.next() ? request.time(0) : std::nullopt;
  if (std::error_code none; !exists(workspace.folder() / "queue.db", none)) return time;
  QueueFile queue(workspace.folder());
  for (const Subscription& each : find_subscriptions(queue, warehouse_subscriber)) {
    const Dso* const dso = find_dso(dsos, each.source);
    if (dso != nullptr && each.position == dso->position) time = std::max(time, each.confirmed_at);
  }
  return time;
}

std::int64_t count_waiting(const Workspace& workspace, SqliteConnection& warehouse,
                           const std::vector<Dso>& dsos) {
  const StoreHistory history(workspace.store());
  std::set<std::string> positions;
  for (const Dso& dso : dsos) positions.insert(dso.position.token);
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

std::string note_freshness(const Workspace& workspace, SqliteConnection& warehouse,
                           Report& report) {
  const std::vector<Dso> dsos = read_dsos(warehouse);
  report.loaded_at = last_load(workspace, warehouse, dsos);
  const std::string loaded =
      report.loaded_at
          ? "Loaded at " + to_string(std::chrono::floor<std::chrono::seconds>(*report.loaded_at))
          : "Nothing is loaded";
  std::optional<std::int64_t>& waiting = report.missing.waiting_changes;
  try {
    waiting = count_waiting(workspace, warehouse, dsos);
  } catch (const Error& error) {
    if (error.code() == ErrorCode::Interrupted) throw;
    waiting.reset();
    return fmt::format("{}. Whether changes are waiting cannot be told; see '{}'.", loaded,
                       command("status"));
  }
  if (*waiting == 0) return loaded + ", and the source has not changed since.";
  return fmt::format("{}. Not loaded yet: {} in the source; run '{}'.", loaded,
                     counted(*waiting, "change"), command("load"));
}

}  // namespace ehsx
