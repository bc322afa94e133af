// What a Position says: a store, a change number, and a fingerprint of that change.
#pragma once

#include <cstdint>

#include "bo/database.hpp"
#include "ehsx/changes.hpp"

namespace ehsx {

// The change documents numbered above `after`, up to `last`.
struct ChangeWindow {
  std::int64_t after;
  std::int64_t last;
};

// 0 if nothing was ever changed.
std::int64_t newest_number(Database& store);

// Where `snapshot` stands.
Position current_position(Database& snapshot);

// What `snapshot` has seen since `position`. If the position is not one of this store's present
// history, that is ErrorCode::InitNeeded.
ChangeWindow changes_since(Database& snapshot, const Position& position);

// Why no delta can start from `position`; empty if one can.
std::string why_void(Database& snapshot, const Position& position);

// When the first change of `window` was made, if it has one.
std::optional<Timestamp> start_time(Database& snapshot, ChangeWindow window);

}  // namespace ehsx
