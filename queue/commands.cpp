#include "queue/commands.hpp"

#include <algorithm>
#include <map>

#include "base/fail.hpp"
#include "base/text.hpp"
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

std::string options_of_init(const std::vector<Subscription>& subscriptions) {
  std::string options;
  for (const std::string& line : subscriptions.front().selection)
    options += " --select " + shell_word(line);
  std::vector<std::string> fields;
  bool all_fields = true;
  for (const Subscription& each : subscriptions) {
    for (const std::string& field : each.fields) fields.push_back(each.source + '.' + field);
    all_fields = all_fields && each.fields == std::vector<std::string>{"*"};
  }
  return all_fields ? options : options + " --fields " + shell_word(join(fields, ","));
}

}  // namespace

std::string command_in(const std::filesystem::path& workspace, const std::string& command) {
  return workspace == "." ? command : command + " -C " + shell_word(workspace.native());
}

std::string extract_command(UpdateMode mode, const std::vector<Subscription>& subscriptions,
                            const std::filesystem::path& workspace) {
  const Subscription& first = subscriptions.front();
  std::string command =
      fmt::format("ehsx extract {} --mode {} --subscriber {}",
                  join(subscriptions, " ", [](const Subscription& each) { return each.source; }),
                  to_string(mode), shell_word(first.subscriber));
  if (is_init(mode)) command += options_of_init(subscriptions);
  if (!first.format.empty() && first.format != Delivery().format)
    command += " --format " + first.format;
  if (const std::string out = first.destination.value_or(""); !out.empty())
    command += " --out " + shell_word(out);
  return command_in(workspace, command);
}

std::string init_command(std::vector<Subscription> subscriptions, const Workspace& workspace) {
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

std::string init_before(QueueFile& file, const Workspace& workspace, const Order& order,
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
  return join(groups, " && ",
              [&](const auto& group) { return init_command(group.second, workspace); });
}

}  // namespace ehsx
