#include "bo/key_ranges.hpp"

#include <algorithm>

namespace ehsx {

KeyRanges ranges_of(std::vector<Key> keys) {
  if (!std::ranges::is_sorted(keys)) std::ranges::sort(keys);
  KeyRanges ranges;
  for (const Key key : keys) add_key(ranges, key);
  return ranges;
}

std::uint64_t count_keys(const KeyRanges& ranges) {
  std::uint64_t count = 0;
  for (const KeyRange& range : ranges) count += range.span() + 1;
  return count;
}

bool contains(const KeyRanges& ranges, Key key) {
  const auto range = std::ranges::lower_bound(ranges, key, {}, &KeyRange::high);
  return range != ranges.end() && range->low <= key;
}

void start_at(KeyRanges& ranges, Key first) {
  ranges.erase(ranges.begin(), std::ranges::lower_bound(ranges, first, {}, &KeyRange::high));
  if (!ranges.empty()) ranges.front().low = std::max(ranges.front().low, first);
}

void cut_at(KeyRanges& ranges, Key end) {
  ranges.erase(std::ranges::lower_bound(ranges, end, {}, &KeyRange::low), ranges.end());
  if (!ranges.empty()) ranges.back().high = std::min(ranges.back().high, end - 1);
}

}  // namespace ehsx
