// A run of whole numbers, such as root keys or rowids.
#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "ehsx/value.hpp"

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

// `ends` has the lowest and the highest value of each range, all in ascending order.
template <class End, class T>
bool is_in_a_range(const std::vector<End>& ends, const T& value) {
  const auto next = std::lower_bound(ends.begin(), ends.end(), value);
  return next != ends.end() && (*next == value || (next - ends.begin()) % 2 == 1);
}

}  // namespace ehsx
