// The incidents of a run, as a subclass of IncidentExtractor sees them between the steps.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <vector>

#include "ehsx/value.hpp"

namespace ehsx {

struct RootKeys;

// A set of root keys. Copies are cheap and independent, and must not outlive their extractor.
// Passing it on costs nothing, but each method below reads the store.
//
// A delta's keys include those of deleted incidents, and of incidents that may have left the
// selection, since they get "D" rows.
class Keys {
 public:
  std::uint64_t count() const;
  // In ascending order.
  void for_each(const std::function<void(Key)>& visit) const;

  // The others get no rows at all, so keep the same incidents in an init and in its deltas.
  void keep_if(const std::function<bool(Key)>& is_wanted);
  // Those incidents are delivered whole, changed or not. If this comes after get_filtered_keys(),
  // they need not meet the selection. A role's locations hold in either case.
  void add(const std::vector<Key>& keys);

 private:
  friend class Checker;
  friend class IncidentExtractor;
  friend const RootKeys& root_keys_in(const Keys& keys);

  explicit Keys(RootKeys keys);

  std::shared_ptr<const RootKeys> keys_;
};

}  // namespace ehsx
