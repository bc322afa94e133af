// What to type for a subscriber's next run.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "queue/subscriptions.hpp"

namespace ehsx {

// `command` with the -C that it needs.
std::string command_in(const std::filesystem::path& workspace, const std::string& command);

// An init or a delta of these subscriptions, which have one subscriber, selection and destination.
std::string extract_command(UpdateMode mode, const std::vector<Subscription>& subscriptions,
                            const std::filesystem::path& workspace = ".");

// Their init, without the fields that have gone since.
std::string init_command(std::vector<Subscription> subscriptions, const Workspace& workspace);

// The whole command line after which the delta of `order` can be delivered as `delivery` says.
std::string init_before(QueueFile& file, const Workspace& workspace, const Order& order,
                        const Delivery& delivery);

}  // namespace ehsx
