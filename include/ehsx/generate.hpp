// Made-up incidents, for trying and measuring ehsx. The same seed on the same store gives the same.
#pragma once

#include <cstdint>

#include "ehsx/progress.hpp"
#include "ehsx/store.hpp"

namespace ehsx {

// Adds `count` incidents of the source "generate", and the locations and hours that they need.
void generate_incidents(Transaction& transaction, std::int64_t count, std::uint64_t seed = 1,
                        const OnProgress& progress = {});

// Makes `count` mixed edits. It touches only generated incidents, and is an Error without any.
void generate_changes(Transaction& transaction, std::int64_t count, std::uint64_t seed = 1);

}  // namespace ehsx
