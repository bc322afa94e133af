// Whether a workspace needs someone's attention.
#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <vector>

#include "ehsx/monitor.hpp"

namespace ehsx {

struct StatusLimits {
  // The age of the oldest change that a subscriber has not confirmed.
  std::chrono::seconds lag = std::chrono::days{2};
  // The time since a subscriber's last good run, even one with no changes.
  std::optional<std::chrono::seconds> idle;
  std::optional<std::chrono::seconds> import_age;
  std::int64_t held = 0;  // incidents on the error stack
};

struct Concern {
  std::string code;  // a stable word, such as "lag" or "init_needed"
  std::string subscriber;
  std::optional<std::int64_t> request;
  std::string message;
  std::string remedy;
};

struct Status {
  std::vector<SubscriptionInfo> subscriptions;
  std::optional<Timestamp> last_import;
  std::int64_t held = 0;
  std::vector<Concern> concerns;
};

Status status_of(const Workspace& workspace, const StatusLimits& limits = {});

}  // namespace ehsx
