// How subscriptions stand: how far behind, what they lack, and what to run.
#pragma once

#include <vector>

#include "ehsx/monitor.hpp"
#include "queue/subscriptions.hpp"

namespace ehsx {

// One for each group that stands alike, without its volumes. Read `subscriptions` first: a position
// is never ahead of a store that is read later.
std::vector<SubscriptionInfo> describe_subscriptions(
    QueueFile& file, const Workspace& workspace, const std::vector<Subscription>& subscriptions);

}  // namespace ehsx
