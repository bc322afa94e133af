// How long operations say how far they have come.
#pragma once

#include <cstddef>
#include <functional>

namespace ehsx {

// Called often, on the caller's thread, with the items so far and the share done, from 0 to 1.
using OnProgress = std::function<void(std::size_t count, double done)>;

}  // namespace ehsx
