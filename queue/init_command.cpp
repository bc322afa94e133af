#include "queue/init_command.hpp"

#include <map>

#include "bo/fail.hpp"
#include "bo/postgres/address.hpp"
#include "bo/text.hpp"

namespace ehsx {
namespace {

std::string receiver_options(const Delivery& delivery) {
  const std::string& out = delivery.out.native();
  std::string options = delivery.format == Delivery().format ? "" : " --format " + delivery.format;
  if (out.empty()) return options;
  return options + " --out " + shell_word(is_postgres_url(out) ? PostgresAddress(out).url() : out);
}

// Those of `order` that the queue knows to need one. If there are none, the cause lies in the store
// or the receiver, and concerns them all.
std::vector<Subscription> in_need_of_init(QueueFile& file, const Model& model, const Order& order) {
  std::vector<Subscription> hindered;
  std::vector<Subscription> sound;
  for (const DataSource& source : order.sources) {
    const auto stored = find_subscriptions(file, order.subscriber, source.name);
    if (stored.empty()) {
      hindered.push_back(wanted_by(model, order, source));
    } else {
      (obstacle_of(stored[0], model, &source).empty() ? sound : hindered).push_back(stored[0]);
    }
  }
  return hindered.empty() ? sound : hindered;
}

}  // namespace

std::string init_command(const std::vector<Subscription>& subscriptions) {
  std::string sources;
  std::vector<std::string> fields;
  bool all_fields = true;
  for (const Subscription& each : subscriptions) {
    sources += each.source + ' ';
    for (const std::string& field : each.fields) fields.push_back(each.source + '.' + field);
    all_fields = all_fields && each.fields == std::vector<std::string>{"*"};
  }
  std::string command = fmt::format("ehsx extract {}--mode init --subscriber {}", sources,
                                    shell_word(subscriptions.front().subscriber));
  for (const std::string& line : subscriptions.front().selection) {
    command += " --select " + shell_word(line);
  }
  return all_fields ? command : command + " --fields " + shell_word(join(fields, ","));
}

std::string init_advice(const std::string& command) {
  return "add the --out, --format and -C of its deltas, if any, to: " + command;
}

std::string init_before(QueueFile& file, const Workspace& workspace, const Order& order,
                        const Delivery& delivery) {
  const std::string& folder = workspace.folder().native();
  const std::string place = folder == "." ? "" : " -C " + shell_word(folder);
  std::map<std::vector<std::string>, std::vector<Subscription>> by_selection;
  for (const Subscription& each : in_need_of_init(file, workspace.store().model(), order))
    by_selection[each.selection].push_back(each);
  return join(by_selection, " && ", [&](const auto& group) {
    return init_command(group.second) + receiver_options(delivery) + place;
  });
}

}  // namespace ehsx
