// The warehouse as a subscriber of the queue.
//
// Its positions are stored with its rows, in the same transaction, and those are the ones that
// count. So whatever was interrupted, rolled back or restored, no request is loaded twice and none
// is missed.
#pragma once

#include <string>

#include "base/message.hpp"
#include "ehsx/queue.hpp"
#include "queue/subscriptions.hpp"
#include "warehouse/dso.hpp"

namespace ehsx {

inline const std::string warehouse_subscriber = "warehouse";
inline Remedy warehouse_init() { return command("load").with("init"); }

// As the queue should have it.
Subscription subscription_of(const Dso& dso);

// Brings the subscriber, which `queue` has locked, to where the warehouse is. Only a reset or an
// expiry stands.
void align_subscription(const Workspace& workspace, Queue& queue);

}  // namespace ehsx
