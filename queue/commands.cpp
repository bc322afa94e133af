#include "queue/commands.hpp"

#include <algorithm>
#include <map>
#include <ranges>

#include "base/fail.hpp"
#include "queue/destination.hpp"
#include "queue/personal.hpp"

namespace ehsx {
namespace {

// Those of `order` that need an init by themselves. If there are none, the cause lies in the
// receiver, and concerns them all.
std::vector<Subscription> in_need_of_init(QueueFile& file, const Store& store, const Order& order) {
  const auto connection = open_reader(store);
  const auto log = log_of(*connection);
  std::vector<Subscription> hindered;
  std::vector<Subscription> sound;
  for (const DataSource& source : order.sources) {
    const auto stored = find_subscriptions(file, order.subscriber, source.name);
    if (stored.empty()) {
      hindered.push_back(wanted_by(store.model(), order, source));
    } else {
      const bool is_sound = obstacle_of(stored[0], store.model(), &source, log.get()).empty();
      (is_sound ? sound : hindered).push_back(stored[0]);
    }
  }
  return hindered.empty() ? sound : hindered;
}

Remedy with_options_of_init(Remedy init, const std::vector<Subscription>& subscriptions) {
  for (const std::string& line : subscriptions.front().selection) init = init.with("select", line);
  if (subscriptions.front().with_request) init = init.with("with-request");
  std::vector<std::string> fields;
  bool all_fields = true;
  for (const Subscription& each : subscriptions) {
    for (const std::string& field : each.fields) fields.push_back(each.source + '.' + field);
    all_fields = all_fields && each.fields == std::vector<std::string>{"*"};
  }
  return all_fields ? init : init.with("fields", join(fields, ","));
}

}  // namespace

Remedy command_in(const std::filesystem::path& workspace, const Remedy& remedy) {
  return workspace == "." ? remedy : remedy.with("workspace", workspace.native());
}

Remedy extract_command(UpdateMode mode, const std::vector<Subscription>& subscriptions,
                       const std::filesystem::path& workspace) {
  const Subscription& first = subscriptions.front();
  Remedy run = command("extract", {std::from_range,
                                   std::views::transform(subscriptions, &Subscription::source)})
                   .with("mode", std::string(to_string(mode)))
                   .with("subscriber", first.subscriber);
  if (is_init(mode)) run = with_options_of_init(run, subscriptions);
  if (!first.format.empty() && first.format != Delivery().format)
    run = run.with("format", first.format);
  if (!first.destination.value_or("").empty()) run = run.with("out", first.destination);
  return command_in(workspace, run);
}

Remedy init_command(std::vector<Subscription> subscriptions, const Workspace& workspace) {
  for (Subscription& each : subscriptions) {
    if (each.fields == std::vector<std::string>{"*"}) continue;
    const Structure offered = structure_now(workspace, each.source);
    if (offered.empty()) continue;
    std::erase_if(each.fields, [&](const std::string& name) {
      return name != "*" && !std::ranges::contains(offered, name, &Field::name);
    });
  }
  return extract_command(UpdateMode::Init, subscriptions, workspace.folder());
}

Message init_before(QueueFile& file, const Workspace& workspace, const Order& order,
                    const Delivery& delivery) {
  const Destination destination(delivery.out);
  std::map<std::pair<std::vector<std::string>, std::string>, std::vector<Subscription>> groups;
  for (Subscription& each : in_need_of_init(file, workspace.store(), order)) {
    // An init on standard output would be confirmed too, and never reach the subscriber's feed.
    if (!destination.is_standard_output() || each.destination.value_or("").empty()) {
      each.destination = destination.is_database() ? destination.name : delivery.out.native();
      each.format = delivery.format;
    }
    groups[{each.selection, each.destination.value_or("")}].push_back(each);
  }
  Message inits;
  for (const auto& [key, group] : groups)
    inits += message("{}{}", inits.text.empty() ? "" : " && ", init_command(group, workspace));
  return inits;
}

}  // namespace ehsx
