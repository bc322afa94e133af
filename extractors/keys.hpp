// The incidents that a run goes through.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>

#include "bo/key_ranges.hpp"
#include "changedoc/delta.hpp"
#include "ehsx/keys.hpp"
#include "extractors/filter.hpp"

namespace ehsx {

// A full run never lists all of a store's keys. It has candidates, and the filter is applied to one
// chunk of them at a time, by the thread that then reads it.
struct RootKeys {
  Snapshot* snapshot = nullptr;
  const Model* model = nullptr;

  // The candidates are those of `listed`, or else all from the store's lowest key to its highest.
  std::shared_ptr<const KeySet> listed;
  std::optional<KeyRange> all;
  std::uint64_t spacing = 1;  // about how far apart the keys in `all` are

  std::shared_ptr<const Delta> delta;
  std::shared_ptr<const Filter> filter;       // the selection, within the role's locations
  std::shared_ptr<const Filter> role_filter;  // those locations alone
  KeyRanges exempt;                           // from `filter`

  // At most how many candidates there are.
  std::uint64_t bound() const;
  // How many candidates to take for about this many incidents.
  std::uint64_t keys_for(std::uint64_t incidents) const;
  // The lowest `count` candidates from `from` on.
  KeyRanges take(Key from, std::uint64_t count) const;

  // Those of some candidates that pass the filter.
  KeyRanges selected(StoreReader& store, const KeyRanges& candidates) const;
  // Those, and the candidates that need "D" rows because they may have left the selection.
  KeyRanges with_leavers(const KeyRanges& selected, const KeyRanges& candidates) const;
  // Goes through the incidents that pass the filter, a few thousand at a time.
  void for_each(bool leavers_too, const std::function<void(const KeyRanges&)>& visit) const;
};

const RootKeys& root_keys_in(const Keys& keys);

}  // namespace ehsx
