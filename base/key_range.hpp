// A run of whole numbers, such as root keys or rowids.
#pragma once

#include <cstdint>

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

}  // namespace ehsx
