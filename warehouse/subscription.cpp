#include "warehouse/subscription.hpp"

#include "queue/requests.hpp"
#include "warehouse/warehouse_file.hpp"

namespace ehsx {

Subscription subscription_of(const Dso& dso) {
  return {.subscriber = warehouse_subscriber,
          .source = dso.source,
          .type = warehouse_subscriber,
          .fields = dso.fields,
          .shape = dso.shape,
          .position = dso.position};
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

  const std::vector<Dso> dsos = read_dsos(*warehouse);
  const std::vector<Subscription> stored = find_subscriptions(file, warehouse_subscriber);
  for (const Subscription& each : stored) {
    if (find_dso(dsos, each.source) == nullptr) queue.drop(warehouse_subscriber, {each.source});
  }
  for (const Dso& dso : dsos) {
    const auto found = std::ranges::find(stored, dso.source, &Subscription::source);
    const bool stands = found != stored.end() &&
                        (found->position ? found->position == dso.position &&
                                               found->shape == dso.shape && found->selection.empty()
                                         : found->why_no_position != unconfirmed_init);
    if (stands) continue;
    subscribe(file, subscription_of(dso));
  }
}

}  // namespace ehsx
