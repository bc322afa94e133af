#include "app/web/metrics.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "base/clock.hpp"
#include "base/fail.hpp"
#include "base/text.hpp"

namespace ehsx::app {
namespace {

// By their labels, as they are written after the name.
using Samples = std::map<std::string, std::int64_t>;

std::string label(std::string_view name, std::string_view value) {
  std::string escaped;
  for (const char c : as_utf8(value)) {
    if (c == '\\' || c == '"' || c == '\n') escaped += '\\';
    escaped += c == '\n' ? 'n' : c;
  }
  return fmt::format("{}=\"{}\"", name, escaped);
}

std::string gauge(std::string_view name, std::string_view help, const Samples& samples) {
  std::string text = fmt::format("# HELP ehsx_{0} {1}\n# TYPE ehsx_{0} gauge\n", name, help);
  for (const auto& [labels, value] : samples)
    text += fmt::format("ehsx_{}{} {}\n", name, labels, value);
  return text;
}

std::int64_t unix_seconds(Timestamp time) {
  return time.time_since_epoch() / std::chrono::seconds{1};
}

// All subscriptions of one subscriber. Where they stand apart, the worst counts.
struct SubscriberFigures {
  void add(const SubscriptionInfo& info) {
    changes_behind = std::max(changes_behind, info.changes_behind);
    if (info.behind_since)
      lag = std::max(lag, unix_seconds(now()) - unix_seconds(*info.behind_since));
    last_run = std::min(last_run, unix_seconds(info.confirmed_at.value_or(Timestamp())));
    if (!info.init_needed.empty()) init_needed = 1;
    for (const LeftOut& incident : info.left_out) left_out_keys.insert(incident.root_key);
    left_out = std::ssize(left_out_keys);
    unfetched_rows += info.unfetched.rows;
    stored_bytes += info.volume.stored_bytes;
  }

  std::int64_t changes_behind = 0;
  std::int64_t lag = 0;
  std::int64_t last_run = std::numeric_limits<std::int64_t>::max();
  std::int64_t init_needed = 0;
  std::int64_t left_out = 0;
  std::int64_t unfetched_rows = 0;
  std::int64_t stored_bytes = 0;
  std::set<Key> left_out_keys;
};

std::string subscriber_gauges(const std::vector<SubscriptionInfo>& subscriptions) {
  using Figures = SubscriberFigures;
  std::map<std::string, Figures> subscribers;
  for (const SubscriptionInfo& info : subscriptions) {
    subscribers[fmt::format("{{{},{}}}", label("subscriber", info.subscriber),
                            label("type", info.type))]
        .add(info);
  }
  const auto each = [&](std::int64_t Figures::* figure) {
    Samples samples;
    for (const auto& [labels, figures] : subscribers) samples[labels] = figures.*figure;
    return samples;
  };
  return gauge("subscriber_changes_behind", "Change documents since the subscriber's position.",
               each(&Figures::changes_behind)) +
         gauge("subscriber_lag_seconds", "The age of the oldest of those change documents.",
               each(&Figures::lag)) +
         gauge("subscriber_last_run_timestamp_seconds", "Its last good run; 0 without one.",
               each(&Figures::last_run)) +
         gauge("subscriber_init_needed", "1 if its next delta would be refused.",
               each(&Figures::init_needed)) +
         gauge("subscriber_left_out_incidents", "Incidents that it lacks because of a bad cell.",
               each(&Figures::left_out)) +
         gauge("subscriber_unfetched_rows", "Rows that wait for it in the queue.",
               each(&Figures::unfetched_rows)) +
         gauge("subscriber_stored_bytes", "The size of its units in the queue.",
               each(&Figures::stored_bytes));
}

}  // namespace

std::string metrics_text(const Status& status) {
  Samples concerns;
  for (const Concern& concern : status.concerns) {
    ++concerns[fmt::format("{{{},{}}}", label("code", concern.code),
                           label("subscriber", concern.subscriber))];
  }
  return gauge("ok", "1 if ehsx status has no concern.", {{"", concerns.empty() ? 1 : 0}}) +
         gauge("concerns", "The concerns of ehsx status.", concerns) +
         gauge("held_incidents", "Incidents on the error stack.", {{"", status.held}}) +
         gauge("last_import_timestamp_seconds", "The last import; 0 without one.",
               {{"", unix_seconds(status.last_import.value_or(Timestamp()))}}) +
         subscriber_gauges(status.subscriptions);
}

}  // namespace ehsx::app
