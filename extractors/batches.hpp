// Where a run's rows come from: in key order, a few megabytes at a time.
#pragma once

#include <memory>

#include "extractors/keys.hpp"
#include "extractors/plan.hpp"
#include "store/store_reader.hpp"

namespace ehsx {

// Large enough to be worth a thread, small enough to stay in the processor's cache.
inline constexpr std::size_t bytes_per_batch = 2 << 20;

// How many keys or rows to ask for next, after `count` came to `bytes`. They may be dense or far
// apart, and small or huge; so each batch is sized by the last one.
inline constexpr std::uint64_t first_batch_size = 512;
inline std::uint64_t next_batch_size(std::uint64_t count, std::size_t bytes) {
  const double growth = std::min(4.0, bytes_per_batch / static_cast<double>(bytes + 1));
  return static_cast<std::uint64_t>(std::clamp(static_cast<double>(count) * growth, 1.0, 1e19));
}

// Two reads for each connection keep every core busy while the caller works on a package.
inline constexpr std::size_t reads_per_connection = 2;

class Batches {
 public:
  virtual ~Batches() = default;

  // Valid until the next call; null at the end. It may have no rows, and splits no incident.
  virtual const Package* next() = 0;
  // From 0 to 1.
  virtual double progress() const = 0;
};

// Both must be destroyed before their arguments are.
std::unique_ptr<Batches> incident_batches(Snapshot& snapshot, const Plan& plan, RootKeys keys,
                                          OnLeftOut on_left_out);
// Of a DataSource without a node.
std::unique_ptr<Batches> flat_batches(Snapshot& snapshot, const Plan& plan);

}  // namespace ehsx
