#include "extractors/keys.hpp"

#include <algorithm>
#include <limits>

#include "base/fail.hpp"
#include "extractors/batches.hpp"

namespace ehsx {

std::uint64_t RootKeys::bound() const {
  if (listed) return listed->size();
  return all ? std::max(all->span(), all->span() + 1) : 0;
}

std::uint64_t RootKeys::keys_for(std::uint64_t incidents) const {
  if (listed) return incidents;
  return spacing > bound() / incidents ? std::max(bound(), incidents) : spacing * incidents;
}

KeyRanges RootKeys::take(Key from, std::uint64_t count) const {
  if (listed) return listed->take(from, count);
  if (!all || from > all->high) return {};
  KeyRange range{std::max(from, all->low), all->high};
  if (range.span() >= count)
    range.high = static_cast<Key>(static_cast<std::uint64_t>(range.low) + count - 1);
  return {range};
}

KeyRanges RootKeys::selected(StoreReader& store, const KeyRanges& candidates) const {
  if (!filter) return candidates;
  KeyRanges passed = filter->narrow(store, candidates);
  if (exempt.empty()) return passed;
  std::vector<Key> both;
  for_each_key(passed, [&](Key key) { both.push_back(key); });
  for_each_key(exempt, [&](Key key) {
    if (contains(candidates, key)) both.push_back(key);
  });
  return ranges_of(std::move(both));
}

KeyRanges RootKeys::with_leavers(const KeyRanges& selected, const KeyRanges& candidates) const {
  if (!filter || !delta) return selected;
  KeyRanges both;
  for_each_key(candidates, [&](Key key) {
    if (contains(selected, key) || delta->may_have_left.contains(key)) add_key(both, key);
  });
  return both;
}

void RootKeys::for_each(bool leavers_too,
                        const std::function<void(const KeyRanges&)>& visit) const {
  const auto incidents_among = [&](const KeyRanges& candidates) {
    const Snapshot::Lease store = snapshot->lease();
    KeyRanges passed = selected(*store, candidates);
    if (delta || passed.empty()) return leavers_too ? with_leavers(passed, candidates) : passed;
    return ranges_of(
        store->root_keys_of(store->rows_in(model->root(), {}, passed, RangeClause::Order::ByKey)));
  };
  std::uint64_t step = keys_for(first_batch_size);
  for (KeyRanges some = take(std::numeric_limits<Key>::min(), step); !some.empty();) {
    throw_if_interrupted();
    const KeyRanges found = incidents_among(some);
    visit(found);
    step = next_batch_size(step, count_keys(found) * sizeof(KeyRange));
    const Key last = some.back().high;
    some = last == std::numeric_limits<Key>::max() ? KeyRanges() : take(last + 1, step);
  }
}

Keys::Keys(RootKeys keys) : keys_(std::make_shared<const RootKeys>(std::move(keys))) {}

const RootKeys& root_keys_in(const Keys& keys) { return *keys.keys_; }

std::uint64_t Keys::count() const {
  std::uint64_t count = 0;
  keys_->for_each(/*leavers_too=*/true, [&](const KeyRanges& some) { count += count_keys(some); });
  return count;
}

void Keys::for_each(const std::function<void(Key)>& visit) const {
  keys_->for_each(/*leavers_too=*/true, [&](const KeyRanges& some) { for_each_key(some, visit); });
}

void Keys::keep_if(const std::function<bool(Key)>& is_wanted) {
  const auto kept = std::make_shared<KeySet>();
  for_each([&](Key key) {
    if (is_wanted(key)) kept->insert(key);
  });
  RootKeys narrower = *keys_;
  narrower.listed = kept;
  *this = Keys(std::move(narrower));
}

void Keys::add(const std::vector<Key>& keys) {
  RootKeys wider = *keys_;
  const Snapshot::Lease store = wider.snapshot->lease();
  // Where root keys are hashed, this makes all of them known.
  store->all_root_keys();
  KeyRanges added = ranges_of(keys);
  if (wider.role_filter) added = wider.role_filter->narrow(*store, std::move(added));
  if (wider.listed) {
    const auto listed = std::make_shared<KeySet>(*wider.listed);
    for_each_key(added, [&](Key key) { listed->insert(key); });
    wider.listed = listed;
  }
  std::vector<Key> exempt;
  for (const KeyRanges& some : {wider.exempt, added})
    for_each_key(some, [&](Key key) { exempt.push_back(key); });
  wider.exempt = ranges_of(std::move(exempt));
  *this = Keys(std::move(wider));
}

}  // namespace ehsx
