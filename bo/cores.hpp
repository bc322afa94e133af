// How many threads to start when the user has not said.
#pragma once

#include <sched.h>

#include <algorithm>

namespace ehsx {

// Those that this process may run on, up to the number past which one consumer cannot keep up.
inline unsigned usable_cores() {
  constexpr int most = 8;
  cpu_set_t cores;
  if (::sched_getaffinity(0, sizeof cores, &cores) != 0) return most;
  return static_cast<unsigned>(std::min(CPU_COUNT(&cores), most));
}

inline unsigned threads_or_cores(unsigned threads) {
  return threads == 0 ? usable_cores() : threads;
}

}  // namespace ehsx
