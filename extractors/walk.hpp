// The walk over a run's incidents, in key order.
#pragma once

#include <exception>
#include <memory>
#include <optional>

#include "extractors/batches.hpp"

namespace ehsx {

// Where batches end depends on the data and on the threads. Packages are cut here, on one thread
// and from the rows alone, so they do not.
class Walk {
 public:
  Walk(std::unique_ptr<Batches> batches, const Plan& plan, std::size_t max_size)
      : batches_(std::move(batches)), plan_(plan), max_size_(max_size), package_(plan.structure) {}

  // Waits for the next batch if need be. A failure repeats on every later call.
  bool has_more_rows() { return next_row_ < end_row_ || advance(); }
  // Moves the next incident's rows into the open package, or without a node, the next row.
  // has_more_rows() must be true.
  Key take_root();
  // Takes at once the incidents that surely leave the open package room for more.
  void take_many_roots();
  bool package_is_full() const;
  std::optional<Package> take_package();

  bool finished() const { return finished_ && package_rows_ == 0; }
  // From 0 to 1.
  double progress() const { return finished_ ? 1 : batches_->progress(); }

 private:
  bool advance();
  void flush();
  std::size_t pending_text(std::size_t end) const;

  std::unique_ptr<Batches> batches_;
  const Plan& plan_;
  const std::size_t max_size_;
  bool finished_ = false;

  const Package* current_ = nullptr;
  const Key* root_keys_ = nullptr;  // of its rows, if they belong to incidents
  std::size_t flushed_row_ = 0;     // rows of current_ from here to next_row_ are yet to be copied
  std::size_t next_row_ = 0;
  std::size_t end_row_ = 0;
  bool text_may_fill_ = false;

  Package package_;
  std::size_t package_rows_ = 0;
  std::size_t package_text_ = 0;

  std::exception_ptr failure_;
};

}  // namespace ehsx
