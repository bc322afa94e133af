// What to type when a subscriber needs an init. It must go where the deltas go: on standard output
// it would be confirmed all the same, and their receiver would never get it.
#pragma once

#include <string>
#include <vector>

#include "queue/subscriptions.hpp"

namespace ehsx {

// Makes these subscriptions, of one subscriber and one selection, again. It names no receiver.
std::string init_command(const std::vector<Subscription>& subscriptions);

// Such a command, for someone who must add the receiver.
std::string init_advice(const std::string& command);

// The whole command line after which the delta of `order` can be delivered as `delivery` says.
std::string init_before(QueueFile& file, const Workspace& workspace, const Order& order,
                        const Delivery& delivery);

}  // namespace ehsx
