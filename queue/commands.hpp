// What to type for a subscriber's next run.
#pragma once

#include <filesystem>
#include <vector>

#include "base/message.hpp"
#include "queue/subscriptions.hpp"

namespace ehsx {

// `remedy` for that workspace, which it names unless that is the current folder.
Remedy command_in(const std::filesystem::path& workspace, const Remedy& remedy);

// An init or a delta of these subscriptions, which have one subscriber, selection and destination.
Remedy extract_command(UpdateMode mode, const std::vector<Subscription>& subscriptions,
                       const std::filesystem::path& workspace = ".");

// Their init, without the fields that have gone since.
Remedy init_command(std::vector<Subscription> subscriptions, const Workspace& workspace);

// The whole command line after which the delta of `order` can be delivered as `delivery` says.
Message init_before(QueueFile& file, const Workspace& workspace, const Order& order,
                    const Delivery& delivery);

}  // namespace ehsx
