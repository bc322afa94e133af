// Clients of the OData feed never say that they are done. So what the queue keeps for them expires,
// and there is only so much of it.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "workspace/queue_file.hpp"

namespace ehsx {

// The type of their subscribers, each of which is one read with its deltas.
inline constexpr std::string_view odata_subscriber = "odata";

// The number of the subscriber's request, whose pages now last for another `page_expiry`. Nothing
// if they are gone.
std::optional<std::int64_t> use_odata_pages(QueueFile& file, const std::string& subscriber,
                                            const std::string& request_id);

// The subscribers whose delta links were not followed for `link_expiry`.
std::vector<std::string> expired_odata_links(QueueFile& file, const QueueSettings& settings);

// Drops those, and lets go of the units that were not read for `page_expiry`. Needs a transaction.
void expire_odata_reads(QueueFile& file, const QueueSettings& settings);

// The same for all but the most recently used of the subscribers whose names begin with `prefix`.
void limit_odata_reads(QueueFile& file, const std::string& prefix);

}  // namespace ehsx
