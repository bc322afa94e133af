#include "monitor/subscriber_concerns.hpp"

#include <map>
#include <set>

#include "base/clock.hpp"
#include "base/fail.hpp"
#include "base/text.hpp"
#include "queue/commands.hpp"
#include "warehouse/subscription.hpp"

namespace ehsx {
namespace {

// The concerns about one group of subscriptions.
class SubscriberCheck {
 public:
  SubscriberCheck(const Workspace& workspace, const SubscriptionInfo& info,
                  std::vector<Concern>& concerns)
      : workspace_(workspace),
        info_(info),
        concerns_(concerns),
        who_(fmt::format("subscriber {} ({})", shown(info.subscriber),
                         join(info.fields, ", ", [](const auto& each) { return each.first; }))) {}

  // Returns whether that is all there is to say.
  bool check_init() {
    if (info_.init_needed.empty()) return false;
    // A load mends that by itself, and the warehouse says so.
    if (is_warehouse() && info_.has_new_meaning) return true;
    add("init_needed", fmt::format("{} needs an init: {}", who_, info_.init_needed),
        is_warehouse() ? command(warehouse_init) : completed(info_.init_command));
    return true;
  }

  void check_sources() {
    for (const std::string& source : info_.lost_sources) {
      add("source_gone",
          fmt::format("subscriber {} takes {}, which ehsx.toml no longer has",
                      shown(info_.subscriber), source),
          "declare it again, or: " +
              command(is_warehouse() ? "ehsx warehouse drop " + source
                                     : fmt::format("ehsx queue drop {} {}",
                                                   shell_word(info_.subscriber), source)));
    }
  }

  // `open` is its unconfirmed request, if it has one. A script may leave that open for a while.
  void check_delivery(const RequestInfo* open, bool has_failed_request) {
    const bool is_abandoned = !info_.is_running && !info_.delta_command.empty();
    if (open != nullptr && (is_abandoned || !open->error.empty())) {
      add("undelivered",
          fmt::format("request {} did not reach subscriber {}{}", open->number,
                      shown(info_.subscriber), open->error.empty() ? "" : ": " + open->error),
          "once the cause is gone: " + next_run());
    } else if (!info_.failure.empty() && !has_failed_request) {
      add("undelivered", fmt::format("the last run of {} failed: {}", who_, info_.failure),
          "once the cause is gone: " + next_run());
    } else if (info_.has_gap) {
      add("undelivered",
          fmt::format("{} lacks a request of {}: that went elsewhere, or the folder was moved, "
                      "emptied or restored",
                      info_.destination.value_or(""), who_),
          next_run());
    }
  }

  // The warehouse counts its own as held.
  void check_left_out() {
    if (info_.left_out.empty() || is_warehouse()) return;
    std::set<Key> incidents;
    for (const LeftOut& each : info_.left_out) incidents.insert(each.root_key);
    add("left_out",
        fmt::format("{} lacks {}. The first: {}", who_, counted(incidents.size(), "incident"),
                    to_string(info_.left_out.front())),
        "correct them in the database, and then: " + next_run());
  }

  void check_pace(const RequestInfo* open, const StatusLimits& limits) {
    const std::optional<Timestamp> waiting_since =
        info_.behind_since || open == nullptr ? info_.behind_since : open->created_at;
    const std::string remedy =
        is_warehouse() ? next_run()
                       : fmt::format("{}; or if it has gone for good: {}", next_run(),
                                     command("ehsx queue drop " + shell_word(info_.subscriber)));
    if (waiting_since && now() - *waiting_since >= limits.lag) {
      add("lag", fmt::format("{} is {} behind", who_, format_duration(now() - *waiting_since)),
          remedy);
    } else if (limits.idle && info_.confirmed_at && now() - *info_.confirmed_at >= *limits.idle) {
      add("idle",
          fmt::format("{} last ran {} ago", who_, format_duration(now() - *info_.confirmed_at)),
          remedy);
    }
  }

 private:
  bool is_warehouse() const { return info_.subscriber == warehouse_subscriber; }
  std::string command(const std::string& words) const {
    return command_in(workspace_.folder(), words);
  }

  std::string completed(const std::string& extract) const {
    return info_.destination ? extract : "add the --out and --format of its deltas to: " + extract;
  }

  std::string next_run() const {
    if (is_warehouse()) return command("ehsx load");
    return info_.delta_command.empty() ? "run its job again" : completed(info_.delta_command);
  }

  void add(std::string code, std::string message, std::string remedy) {
    concerns_.push_back({std::move(code), info_.subscriber, info_.open_request, std::move(message),
                         std::move(remedy)});
  }

  const Workspace& workspace_;
  const SubscriptionInfo& info_;
  std::vector<Concern>& concerns_;
  const std::string who_;
};

Concern concern_about(const Workspace& workspace, const RequestInfo& failed) {
  const std::string remedy = failed.subscriber == warehouse_subscriber
                                 ? "ehsx load"
                                 : fmt::format("ehsx queue retry {}", failed.number);
  return {"failed", failed.subscriber, failed.number,
          fmt::format("request {} of subscriber {} failed: {}", failed.number,
                      shown(failed.subscriber), failed.error),
          "once the cause is gone: " + command_in(workspace.folder(), remedy)};
}

}  // namespace

void add_subscriber_concerns(const Workspace& workspace, QueueMonitor& monitor,
                             const StatusLimits& limits, Status& status) {
  if (monitor.was_lost()) {
    status.concerns.push_back(
        {.code = "queue_lost",
         .message = "queue.db was deleted, and every subscription with it",
         .remedy = "give each subscriber an init; if you want none, delete queue.lock too"});
  }
  const std::vector<RequestInfo> failed = monitor.requests({.state = RequestState::Failed});
  std::set<std::string> failing;
  for (const RequestInfo& each : failed) failing.insert(each.subscriber);
  std::map<std::optional<std::int64_t>, RequestInfo> open;
  for (const RequestInfo& each : monitor.requests({.state = RequestState::Open}))
    open[each.number] = each;

  for (const SubscriptionInfo& each : status.subscriptions) {
    SubscriberCheck check(workspace, each, status.concerns);
    if (check.check_init()) continue;
    const RequestInfo* const request =
        open.contains(each.open_request) ? &open[each.open_request] : nullptr;
    check.check_sources();
    check.check_pace(request, limits);
    check.check_delivery(request, failing.contains(each.subscriber));
    check.check_left_out();
  }
  for (const RequestInfo& each : failed) status.concerns.push_back(concern_about(workspace, each));
}

}  // namespace ehsx
