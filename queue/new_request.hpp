// Extracting a new request into the queue.
#pragma once

#include <optional>

#include "ehsx/queue.hpp"
#include "workspace/queue_file.hpp"

namespace ehsx {

// An init, or a delta of sources that have no open request. Nothing if the delta has no changes.
// A failure is kept with the request, and thrown. The caller holds the subscriber's lock.
std::optional<Request> extract_request(QueueFile& file, const Workspace& workspace,
                                       const Order& order);

}  // namespace ehsx
