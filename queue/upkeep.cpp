// Ending subscriptions, and deleting what no one needs any more.
#include <ranges>

#include "base/clock.hpp"
#include "base/fail.hpp"
#include "queue/commands.hpp"
#include "queue/odata_upkeep.hpp"
#include "queue/queue_state.hpp"
#include "queue/request_log.hpp"
#include "queue/requests.hpp"
#include "queue/units.hpp"

namespace ehsx {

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
  const auto store = open_reader(workspace.store());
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
  return {std::from_range, std::views::transform(found, &Subscription::source)};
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
  return {std::from_range, std::views::transform(found, &Subscription::source)};
}

std::int64_t Queue::clean() {
  QueueFile& file = state_->file;
  state_->fail_abandoned_requests();
  file.write([&] {
    expire_odata_reads(file, state_->settings);
    for (const std::int64_t number : file.integers(R"(
      SELECT number FROM request
      WHERE state = 'confirmed' AND retained = 1 AND type <> 'odata' AND ended_at <= ?)",
                                                   {now() - state_->settings.recovery})) {
      release_units(file, number);
      RequestLog(file, number).info("its units were let go after the recovery period");
    }
    file.execute(R"(
      DELETE FROM request
      WHERE state IN ('confirmed', 'closed') AND retained = 0 AND ended_at <= ?)",
                 {now() - state_->settings.history});
  });
  return delete_unused_extractions(file);
}

}  // namespace ehsx
