#include "bo/key_ranges.hpp"

#include <algorithm>

#include "bo/fail.hpp"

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

void cut_at(KeyRanges& ranges, Key end) {
  ranges.erase(std::ranges::lower_bound(ranges, end, {}, &KeyRange::low), ranges.end());
  if (!ranges.empty()) ranges.back().high = std::min(ranges.back().high, end - 1);
}

std::optional<KeyRange> key_range_of(Connection& database, const std::string& table) {
  Query ends = database.query(fmt::format(
      "SELECT (SELECT min(root_key) FROM {0} AS t), (SELECT max(root_key) FROM {0} AS t)", table));
  if (!ends.next() || ends.is_null(0)) return std::nullopt;
  // SQLite lets a column of integers hold texts, which sort last.
  if (!parse_value(Type::Integer, ends.text(1)))
    fail(ErrorCode::BadData, "the key {} is not a whole number; correct it", shown(ends.text(1)));
  return KeyRange{ends.integer(0), ends.integer(1)};
}

}  // namespace ehsx
