// Runs of root keys.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "base/key_range.hpp"

namespace ehsx {

// Ascending, and apart from each other.
using KeyRanges = std::vector<KeyRange>;

// `key` must not be below any key in `ranges`.
inline void add_key(KeyRanges& ranges, Key key) {
  if (!ranges.empty() && (ranges.back().high == key || ranges.back().high == key - 1)) {
    ranges.back().high = key;
  } else {
    ranges.push_back({key, key});
  }
}

template <class Visit>
void for_each_key(const KeyRanges& ranges, const Visit& visit) {
  for (const KeyRange& range : ranges) {
    for (std::uint64_t i = 0; i <= range.span(); ++i) visit(range.low + static_cast<Key>(i));
  }
}

// From keys in any order.
KeyRanges ranges_of(std::vector<Key> keys);

std::uint64_t count_keys(const KeyRanges& ranges);
bool contains(const KeyRanges& ranges, Key key);

// Drops every key below `first`.
void start_at(KeyRanges& ranges, Key first);
// Drops every key from `end` on.
void cut_at(KeyRanges& ranges, Key end);

}  // namespace ehsx
