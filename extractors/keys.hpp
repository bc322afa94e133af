// The incidents that a run goes through.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>

#include "bo/key_ranges.hpp"
#include "changedoc/delta.hpp"
#include "extractors/filter.hpp"

namespace ehsx {

// Nothing here lists all of a store's keys: the filter is applied to one chunk at a time, by the
// thread that then reads it.
struct RootKeys {
  std::optional<KeyRange> all;  // the store's lowest and highest key, unless there is a delta
  std::optional<Delta> delta;
  std::shared_ptr<const Filter> filter;
  std::uint64_t spacing = 1;  // about how far apart the keys in `all` are

  // How many keys to take for about this many incidents.
  std::uint64_t keys_for(std::uint64_t incidents) const {
    return spacing > bound() / incidents ? std::max(bound(), incidents) : spacing * incidents;
  }

  // At most how many keys there are.
  std::uint64_t bound() const {
    if (delta) return delta->changed.size();
    return all ? std::max(all->span(), all->span() + 1) : 0;
  }

  // The lowest `count` keys from `from` on, not yet filtered.
  KeyRanges take(Key from, std::uint64_t count) const {
    if (delta) return delta->changed.take(from, count);
    if (!all || from > all->high) return {};
    KeyRange range{std::max(from, all->low), all->high};
    if (range.span() >= count) {
      range.high = static_cast<Key>(static_cast<std::uint64_t>(range.low) + count - 1);
    }
    return {range};
  }
};

}  // namespace ehsx
