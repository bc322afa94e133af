#include "warehouse/subscription.hpp"

#include "queue/requests.hpp"
#include "warehouse/warehouse_file.hpp"

namespace ehsx {

Subscription subscription_of(const Target& target) {
  return {.subscriber = warehouse_subscriber,
          .source = target.source,
          .type = warehouse_subscriber,
          .fields = target.fields,
          .shape = target.shape,
          .position = target.position};
}

void align_subscription(const Workspace& workspace, Queue& queue) {
  const auto warehouse = read_warehouse(workspace.folder());
  QueueFile file(workspace.folder());
  for (const std::int64_t open :
       file.integers("SELECT number FROM request WHERE state = 'open' AND subscriber = ?",
                     {warehouse_subscriber})) {
    if (warehouse->integer("SELECT count(*) FROM ehsx_request WHERE queue_id = ?",
                           {request_head(file, open).id}) == 0) {
      // The next request has its changes, and whatever was corrected since.
      file.write([&] { close_request(file, open, "since it was not loaded"); });
      continue;
    }
    const Request loaded = queue.request(open);
    for (const Request::Part& part : loaded.parts) mark_fetched(file, open, part, part.units);
    queue.confirm(open);
  }

  const std::vector<Target> targets = read_targets(*warehouse);
  const std::vector<Subscription> stored = find_subscriptions(file, warehouse_subscriber);
  for (const Subscription& each : stored) {
    if (find_target(targets, each.source) == nullptr)
      queue.drop(warehouse_subscriber, {each.source});
  }
  for (const Target& target : targets) {
    const auto found = std::ranges::find(stored, target.source, &Subscription::source);
    const bool stands =
        found != stored.end() &&
        (found->position ? found->position == target.position && found->shape == target.shape &&
                               found->selection.empty()
                         : found->lapse != unconfirmed_init);
    if (stands) continue;
    subscribe(file, subscription_of(target));
  }
}

}  // namespace ehsx
