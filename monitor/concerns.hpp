// The checks that make up the status.
#pragma once

#include <algorithm>

#include "base/fail.hpp"
#include "ehsx/status.hpp"
#include "queue/commands.hpp"

namespace ehsx {

// Each adds its concerns to `status`, which has its subscriptions from the start.
struct StatusCheck {
  const Workspace& workspace;
  const StatusLimits& limits;
  Status& status;

  // What to type for `remedy` in this workspace.
  std::string to_type(const Remedy& remedy) const {
    return to_string(command_in(workspace.folder(), remedy));
  }
  void add(std::string code, std::string message, std::string remedy, std::string subscriber = {},
           std::optional<std::int64_t> request = {}) const {
    status.concerns.push_back(
        {std::move(code), std::move(subscriber), request, std::move(message), std::move(remedy)});
  }
  bool has(std::string_view code) const {
    return std::ranges::contains(status.concerns, code, &Concern::code);
  }
};

// Each subscriber must have got all that was extracted for it.
void check_subscribers(const StatusCheck& check, QueueMonitor& monitor);
// Call it after the settings were checked.
void check_warehouse(const StatusCheck& check);

}  // namespace ehsx
