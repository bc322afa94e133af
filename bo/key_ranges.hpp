// Runs of root keys.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "bo/connection.hpp"

namespace ehsx {

// Both ends belong to it.
struct KeyRange {
  Key low;
  Key high;

  // One less than the number of keys, which might not fit.
  std::uint64_t span() const {
    return static_cast<std::uint64_t>(high) - static_cast<std::uint64_t>(low);
  }
};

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

// From keys in any order.
KeyRanges ranges_of(std::vector<Key> keys);

std::uint64_t count_keys(const KeyRanges& ranges);
bool contains(const KeyRanges& ranges, Key key);

// Drops every key from `end` on.
void cut_at(KeyRanges& ranges, Key end);

// From the lowest root key in `table` to the highest; nothing if it has no row.
std::optional<KeyRange> key_range_of(Connection& database, const std::string& table);

}  // namespace ehsx
