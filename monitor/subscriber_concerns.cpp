

#include <map>
#include <ranges>
#include <set>

#include "base/clock.hpp"
#include "base/fail.hpp"
#include "monitor/concerns.hpp"
#include "queue/odata_upkeep.hpp"
#include "warehouse/subscription.hpp"

namespace ehsx {
namespace {

// The concerns about one group of subscriptions.
class SubscriberCheck {
 public:
  SubscriberCheck(const StatusCheck& check, const SubscriptionInfo& info)
      : check_(check),
        info_(info),
        who_(fmt::format("subscriber {} ({})", shown(info.subscriber),
                         join(info.fields, ", ", [](const auto& each) { return each.first; }))) {}

  // Returns whether that is all there is to say.
  bool check_init() {
    if (info_.init_needed.empty()) return false;
    // A load mends that by itself, and the warehouse says so.
    if (is_warehouse() && info_.has_new_meaning) return true;
    add("init_needed", fmt::format("{} needs an init: {}", who_, info_.init_needed),
        is_warehouse() ? check_.to_type(warehouse_init()) : completed(info_.init_command));
    return true;
  }

  void check_sources() {
    for (const std::string& source : info_.lost_sources) {
      add("source_gone",
          fmt::format("subscriber {} takes {}, which ehsx.toml no longer has",
                      shown(info_.subscriber), source),
          "declare it again, or: " +
              check_.to_type(is_warehouse() ? command("warehouse drop", {source})
                                            : command("queue drop", {info_.subscriber, source})));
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
    const std::set incidents(std::from_range,
                             std::views::transform(info_.left_out, &LeftOut::root_key));
    add("left_out",
        fmt::format("{} lacks {}. The first: {}", who_, counted(incidents.size(), "incident"),
                    to_string(info_.left_out.front())),
        "correct them in the database, and then: " + next_run());
  }

  void check_pace(const RequestInfo* open) {
    const StatusLimits& limits = check_.limits;
    const std::optional<Timestamp> waiting_since =
        info_.behind_since || open == nullptr ? info_.behind_since : open->created_at;
    const std::string remedy =
        is_warehouse() ? next_run()
                       : fmt::format("{}; or if it has gone for good: {}", next_run(),
                                     check_.to_type(command("queue drop", {info_.subscriber})));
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

  std::string completed(const std::string& extract) const {
    return info_.destination ? extract
                             : fmt::format("add the {} and {} of its deltas to: {}", option("out"),
                                           option("format"), extract);
  }

  std::string next_run() const {
    if (is_warehouse()) return check_.to_type(command("load"));
    return info_.delta_command.empty() ? "run its job again" : completed(info_.delta_command);
  }

  void add(std::string code, std::string message, std::string remedy) {
    check_.add(std::move(code), std::move(message), std::move(remedy), info_.subscriber,
               info_.open_request);
  }

  const StatusCheck& check_;
  const SubscriptionInfo& info_;
  const std::string who_;
};

void add_failure(const StatusCheck& check, const RequestInfo& failed) {
  const Remedy remedy = failed.subscriber == warehouse_subscriber
                            ? command("load")
                            : command("queue retry", {std::to_string(failed.number)});
  check.add("failed",
            fmt::format("request {} of subscriber {} failed: {}", failed.number,
                        shown(failed.subscriber), failed.error),
            "once the cause is gone: " + check.to_type(remedy), failed.subscriber, failed.number);
}

}  // namespace

void check_subscribers(const StatusCheck& check, QueueMonitor& monitor) {
  if (monitor.was_lost()) {
    check.add("queue_lost", "queue.db was deleted, and every subscription with it",
              "give each subscriber an init; if you want none, delete queue.lock too");
  }
  const std::vector<RequestInfo> failed = monitor.requests({.state = RequestState::Failed});

  std::map<std::optional<std::int64_t>, RequestInfo> open;
  for (const RequestInfo& each : monitor.requests({.state = RequestState::Open}))
    open[each.number] = each;

  // A client of the OData feed is told of its own failures, and may abandon a link at any time.
  for (const SubscriptionInfo& each : check.status.subscriptions) {
    if (each.type == odata_subscriber) continue;
    SubscriberCheck subscriber(check, each);
    if (subscriber.check_init()) continue;
    const RequestInfo* const request =
        open.contains(each.open_request) ? &open[each.open_request] : nullptr;
    subscriber.check_sources();
    subscriber.check_pace(request);
    subscriber.check_delivery(
        request, std::ranges::contains(failed, each.subscriber, &RequestInfo::subscriber));
    subscriber.check_left_out();
  }
  for (const RequestInfo& each : failed) {
    if (each.subscriber_type != odata_subscriber) add_failure(check, each);
  }
}

}  // namespace ehsx
