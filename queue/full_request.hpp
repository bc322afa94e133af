// Keeping a full run in the queue, for a receiver that takes it a page at a time.
#pragma once

#include <functional>
#include <optional>

#include "ehsx/queue.hpp"
#include "workspace/queue_file.hpp"

namespace ehsx {

// Makes a confirmed request of what `next` gives of the order's one DataSource. It belongs to no
// subscription and has no position. After a failure the queue has no trace of it.
Request keep_full_run(QueueFile& file, const Order& order, const Structure& structure,
                      const std::function<std::optional<Package>()>& next);

}  // namespace ehsx
