// The walk over a run's incidents, in key order, while other threads read ahead.
#pragma once

#include <deque>
#include <future>
#include <memory>
#include <optional>
#include <vector>

#include "extractors/chunk.hpp"

namespace ehsx {

// Where chunks end depends on the data and on the threads. Packages are cut here, on one thread and
// from the rows alone, so they do not.
class Walk {
 public:
  Walk(Snapshot& snapshot, const Plan& plan, RootKeys keys, std::size_t max_size);
  Walk(const Walk&) = delete;
  Walk& operator=(const Walk&) = delete;

  // Waits for the next chunk if need be. A failure repeats on every later call.
  bool has_more_rows() { return next_row_ < end_row_ || advance(); }
  // Moves the next incident's rows into the open package. has_more_rows() must be true.
  Key take_root();
  bool package_is_full() const;
  std::optional<Package> take_package();

  bool finished() const { return finished_ && package_rows_ == 0; }
  // From 0 to 1.
  double progress() const;

 private:
  bool advance();
  void read_ahead();
  void adapt_to(const Chunk& chunk);
  void flush();
  std::size_t pending_text(std::size_t end) const;

  Snapshot& snapshot_;
  const Plan& plan_;
  const RootKeys keys_;
  const std::size_t max_size_;

  std::optional<Key> next_key_;  // the lowest that no chunk has been given
  std::uint64_t keys_per_chunk_;
  std::uint64_t keys_done_ = 0;
  bool finished_ = false;

  std::unique_ptr<Chunk> current_;
  std::size_t flushed_row_ = 0;  // rows of current_ from here to next_row_ are yet to be copied
  std::size_t next_row_ = 0;
  std::size_t end_row_ = 0;
  bool text_may_fill_ = false;

  Package package_;
  std::size_t package_rows_ = 0;
  std::size_t package_text_ = 0;

  std::exception_ptr failure_;
  std::vector<std::unique_ptr<Chunk>> spare_;
  // Last, so that its threads end before anything that they use.
  std::deque<std::future<std::unique_ptr<Chunk>>> ahead_;
};

}  // namespace ehsx
