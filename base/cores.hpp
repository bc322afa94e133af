// How many threads to start when the user has not said.
#pragma once

#include <sched.h>

#include <algorithm>
#include <cstdint>

namespace ehsx {

// The cores that this process may run on, but no more than one consumer can keep up with.
inline unsigned usable_cores() {
  constexpr int most = 8;
  cpu_set_t cores;
  if (::sched_getaffinity(0, sizeof cores, &cores) != 0) return most;
  return static_cast<unsigned>(std::min(CPU_COUNT(&cores), most));
}

// For reading a table or a file of this size.
inline unsigned threads_worth(std::uintmax_t bytes) {
  constexpr std::uintmax_t bytes_worth_a_thread = 2 << 20;
  return static_cast<unsigned>(
      std::clamp<std::uintmax_t>(bytes / bytes_worth_a_thread, 1, usable_cores()));
}

inline unsigned threads_or_cores(unsigned threads) {
  return threads == 0 ? usable_cores() : threads;
}

}  // namespace ehsx
