#include "warehouse/concerns.hpp"

#include <algorithm>

#include "bo/fail.hpp"
#include "warehouse/ledger.hpp"
#include "warehouse/stack.hpp"
#include "warehouse/subscription.hpp"
#include "warehouse/warehouse_file.hpp"

namespace ehsx {

void add_warehouse_concerns(const Workspace& workspace, const StatusLimits& limits,
                            Status& status) {
  const auto file = read_warehouse(workspace.folder());
  Database& warehouse = *file;
  status.held = count_held(warehouse);
  if (status.held > limits.held) {
    status.concerns.push_back(
        {"held",
         warehouse_subscriber,
         {},
         fmt::format("the error stack holds {}", counted(status.held, "incident")),
         "see 'ehsx errors list', put them right, and: ehsx errors retry"});
  }
  for (const LoadRequest& red : read_requests(warehouse, "status = 'red'")) {
    status.concerns.push_back(
        {"red",
         warehouse_subscriber,
         {},
         fmt::format("request {} of the warehouse is red, and reports end before it", red.number),
         "ehsx warehouse release, or: ehsx warehouse rollback"});
  }
  const std::optional<LoadRequest> last = last_load(warehouse);
  const auto has_run_since = [&](const SubscriptionInfo& each) {
    return each.subscriber == warehouse_subscriber && each.confirmed_at > last->time;
  };
  if (last && last->status == LoadRequest::Status::Failed &&
      std::ranges::none_of(status.subscriptions, has_run_since)) {
    status.concerns.push_back({"load_failed",
                               warehouse_subscriber,
                               {},
                               "the last load failed: " + last->failure,
                               "once the cause is gone: ehsx load"});
  }
}

}  // namespace ehsx
