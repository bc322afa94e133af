// The warehouse as a subscriber of the queue.
//
// Its positions are stored with its rows, in the same transaction, and those are the ones that
// count. So whatever was interrupted, rolled back or restored, no request is loaded twice and none
// is missed.
#pragma once

#include <string>
#include <string_view>

#include "ehsx/queue.hpp"

namespace ehsx {

inline const std::string warehouse_subscriber = "warehouse";
inline constexpr std::string_view warehouse_init = "ehsx load --init";

// Brings the subscriber, which `queue` has locked, to where the warehouse is. Only a reset or an
// expiry stands.
void align_subscription(const Workspace& workspace, Queue& queue);

}  // namespace ehsx
