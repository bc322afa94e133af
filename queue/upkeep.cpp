// Ending subscriptions, and deleting what no one needs any more.
#include <algorithm>
#include <map>

#include "base/clock.hpp"
#include "base/fail.hpp"
#include "base/text.hpp"
#include "changedoc/capture.hpp"
#include "changedoc/purge.hpp"
#include "queue/chain.hpp"
#include "queue/commands.hpp"
#include "queue/queue_state.hpp"
#include "queue/request_log.hpp"
#include "queue/requests.hpp"
#include "queue/units.hpp"

namespace ehsx {
namespace {

std::vector<Subscription> named_subscriptions(QueueFile& file, const std::string& subscriber,
                                              const std::vector<std::string>& sources) {
  std::vector<Subscription> all;
  for (const std::string& source : sources.empty() ? std::vector<std::string>{""} : sources) {
    const std::vector<Subscription> found = find_subscriptions(file, subscriber, source);
    if (found.empty() || subscriber.empty()) {
      fail(ErrorCode::NotFound,
           "subscriber {} has no subscription{}; see 'ehsx queue subscriptions'", shown(subscriber),
           source.empty() ? "" : " to " + shown(source));
    }
    all.insert(all.end(), found.begin(), found.end());
  }
  return all;
}

std::vector<std::string> sources_in(const std::vector<Subscription>& subscriptions) {
  std::vector<std::string> sources;
  sources.reserve(subscriptions.size());
  for (const Subscription& each : subscriptions) sources.push_back(each.source);
  return sources;
}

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

}  // namespace

void Queue::State::end(const std::vector<Subscription>& subscriptions,
                       const std::string& why_no_position) {
  for (const Subscription& each : subscriptions) {
    for (const RequestState state : {RequestState::Open, RequestState::Failed}) {
      for (const std::int64_t number : find_requests(file, each.subscriber, state, {each.source})) {
        close_request(file, number, "with its subscription: " + why_no_position);
      }
    }
    end_subscription(file, each, why_no_position);
  }
}

void Queue::State::require_current(const Request& request) {
  const auto store = connect(workspace.store(), Access::Read);
  const std::string cause = log_of(*store)->why_void(reached_by(file, request.number));
  if (cause.empty()) return;
  std::vector<Subscription> concerned;
  for (const std::string& source : sources_of(file, request.number)) {
    concerned.push_back(find_subscriptions(file, request.subscriber, source).at(0));
  }
  file.write_durably([&] { end(concerned, cause); });
  throw InitNeeded(fmt::format("request {} is void: {}", request.number, cause),
                   extract_command(UpdateMode::Init, concerned, workspace.folder()));
}

void Queue::State::fail_abandoned_requests() {
  if (abandoned_requests(file).empty()) return;
  file.write([&] {
    for (const std::int64_t number : abandoned_requests(file)) {
      fail_request(file, number, abandoned_error);
    }
  });
}

std::vector<std::string> Queue::reset(const std::string& subscriber,
                                      const std::vector<std::string>& sources) {
  state_->lock(subscriber);
  const std::vector<Subscription> found = named_subscriptions(state_->file, subscriber, sources);
  state_->file.write_durably([&] { state_->end(found, "it was reset"); });
  clean();
  return sources_in(found);
}

std::vector<std::string> Queue::drop(const std::string& subscriber,
                                     const std::vector<std::string>& sources) {
  state_->lock(subscriber);
  const std::vector<Subscription> found = named_subscriptions(state_->file, subscriber, sources);
  state_->file.write_durably([&] {
    state_->end(found, "it was dropped");
    for (const Subscription& each : found) {
      state_->file.execute("DELETE FROM subscription WHERE subscriber = ? AND source = ?",
                           {subscriber, each.source});
    }
  });
  clean();
  return sources_in(found);
}

std::int64_t Queue::clean() {
  QueueFile& file = state_->file;
  state_->fail_abandoned_requests();
  file.write([&] {
    for (const std::int64_t number : file.integers("SELECT number FROM request WHERE state = "
                                                   "'confirmed' AND retained = 1 AND ended_at <= ?",
                                                   {now() - state_->settings.recovery})) {
      release_units(file, number);
      RequestLog(file, number).info("its units were let go after the recovery period");
    }
    file.execute(
        "DELETE FROM request WHERE state IN ('confirmed', 'closed') AND retained = 0 AND ended_at "
        "<= ?",
        {now() - state_->settings.history});
  });
  return delete_unused_extractions(file);
}

PurgeReport Queue::purge(const PurgeOptions& options) {
  QueueFile& file = state_->file;
  for (const std::string& subscriber : options.expire) named_subscriptions(file, subscriber, {});
  const auto store = connect(state_->workspace.store(), Access::Write);
  const auto log = log_of(*store);
  require_log(*store);
  // An init that begins from here on starts at or after this.
  LogStart start = log->older_than(options.before);
  state_->fail_abandoned_requests();
  for (const std::string& subscriber : file.texts(
           "SELECT subscriber FROM request WHERE state = 'extracting' AND mode <> 'delta'")) {
    fail(ErrorCode::Busy, "an init for subscriber {} is under way; purge afterwards",
         shown(subscriber));
  }

  std::vector<std::pair<Subscription, std::int64_t>> in_the_way;
  std::vector<Subscription> void_ones;
  file.write([&] {
    for (const Subscription& each : find_subscriptions(file, {})) {
      const auto needed = still_needed(file, *log, each);
      if (!needed && each.position) void_ones.push_back(each);
      if (!needed) continue;
      std::ranges::copy(needed->open, std::back_inserter(start.spared));
      if (log->first_needed(*needed) < start.end)
        in_the_way.emplace_back(each, log->first_needed(*needed));
    }
  });
  PurgeReport report;
  for (const auto& [each, first] : in_the_way) {
    if (std::ranges::contains(options.expire, each.subscriber)) continue;
    start.end = std::min(start.end, first);
    add_once(report.held_back_by, each.subscriber);
  }
  std::vector<Subscription> passed;
  for (const auto& [each, first] : in_the_way) {
    if (first >= start.end) continue;
    passed.push_back(each);
    add_once(report.expired, each.subscriber);
  }
  if (!options.dry_run) {
    for (const std::string& subscriber : report.expired) state_->lock(subscriber);
    file.write_durably(
        [&] { state_->end(passed, "it expired in the purge of " + to_string(now())); });
    // What shows them to be void may be among the documents that go.
    for (const Subscription& each : void_ones) {
      state_->lock(each.subscriber);
      file.write_durably([&] { state_->end({each}, log->why_void(each.position.value())); });
    }
  }
  const Purged purged = purge_changes(*store, start, options.dry_run);
  report.deleted = purged.deleted;
  report.corrections_kept = purged.corrections_kept;
  return report;
}

}  // namespace ehsx
