// What the status has to say of subscribers. Each must have got all that was extracted for it.
#pragma once

#include "ehsx/status.hpp"

namespace ehsx {

// `status` has its subscriptions already.
void add_subscriber_concerns(const Workspace& workspace, QueueMonitor& monitor,
                             const StatusLimits& limits, Status& status);

}  // namespace ehsx
