// Which change documents may go, given what the subscribers still need.
#include "changedoc/purge.hpp"

#include <algorithm>

#include "base/clock.hpp"
#include "base/fail.hpp"
#include "base/text.hpp"
#include "changedoc/capture.hpp"
#include "queue/chain.hpp"
#include "queue/odata_upkeep.hpp"
#include "queue/queue_state.hpp"
#include "queue/requests.hpp"

namespace ehsx {
namespace {

// What `subscription` has yet to get; nothing if it needs an init anyway.
std::optional<ChangeWindow> still_needed(QueueFile& file, ChangeLog& log,
                                         const Subscription& subscription) {
  std::optional<Position> position = subscription.position;
  for (const std::int64_t open :
       find_requests(file, subscription.subscriber, RequestState::Open, {subscription.source})) {
    if (!position) position = reached_by(file, open);
  }
  if (position && has_gap(file, subscription)) {
    if (const auto lacking = position_after(file, subscription, subscription.delivered_id)) {
      if (auto window = log.since_unless_void(*lacking)) return window;
    }
  }
  return position ? log.since_unless_void(*position) : std::nullopt;
}

void require_no_running_init(QueueFile& file) {
  for (const std::string& subscriber : file.texts(
           "SELECT subscriber FROM request WHERE state = 'extracting' AND mode LIKE 'init%'")) {
    fail(ErrorCode::Busy, "an init for subscriber {} is under way; purge afterwards",
         shown(subscriber));
  }
}

struct PurgePlan {
  LogStart start;
  std::vector<Subscription> expired;       // the purge passes them
  std::vector<Subscription> already_void;  // they have a position that is of no use
  PurgeReport report;
};

// Moves `start` back to what the subscribers need, except for those that may expire.
PurgePlan plan_purge(QueueFile& file, ChangeLog& log, LogStart start,
                     const std::vector<std::string>& may_expire) {
  PurgePlan plan{.start = std::move(start)};
  const std::int64_t wanted_end = plan.start.end;
  std::vector<std::pair<Subscription, std::int64_t>> expiring;  // with the first that each needs
  for (const Subscription& each : find_subscriptions(file, {})) {
    const auto needed = still_needed(file, log, each);
    if (!needed && each.position) plan.already_void.push_back(each);
    if (!needed) continue;
    plan.start.spared.append_range(needed->open);
    const std::int64_t first = log.first_needed(*needed);
    if (std::ranges::contains(may_expire, each.subscriber)) {
      expiring.emplace_back(each, first);
    } else if (first < wanted_end) {
      plan.start.end = std::min(plan.start.end, first);
      add_once(plan.report.held_back_by, each.subscriber);
    }
  }
  for (const auto& [each, first] : expiring) {
    if (first >= plan.start.end) continue;
    plan.expired.push_back(each);
    add_once(plan.report.expired, each.subscriber);
  }
  return plan;
}

}  // namespace

PurgeReport Queue::purge(const PurgeOptions& options) {
  QueueFile& file = state_->file;
  for (const std::string& subscriber : options.expire) named_subscriptions(file, subscriber, {});
  const auto store = open_writer(state_->workspace.store());
  const auto log = log_of(*store);
  require_log(*store);
  // An init that begins from here on starts at or after this.
  const LogStart start = log->older_than(options.before);
  state_->fail_abandoned_requests();
  require_no_running_init(file);

  std::vector<std::string> may_expire = expired_odata_links(file, state_->settings);
  may_expire.append_range(options.expire);
  PurgePlan plan;
  file.write([&] { plan = plan_purge(file, *log, start, may_expire); });
  if (!options.dry_run) {
    for (const std::string& subscriber : plan.report.expired) state_->lock(subscriber);
    file.write_durably(
        [&] { state_->end(plan.expired, "it expired in the purge of " + to_string(now())); });
    // What shows them to be void may be among the documents that go.
    for (const Subscription& each : plan.already_void) {
      state_->lock(each.subscriber);
      file.write_durably([&] { state_->end({each}, log->why_void(each.position.value())); });
    }
  }
  const Purged purged = purge_changes(*store, plan.start, options.dry_run);
  plan.report.deleted = purged.deleted;
  plan.report.corrections_kept = purged.corrections_kept;
  return plan.report;
}

}  // namespace ehsx
