// Jobs that run side by side, and whose results are taken in the order in which they were added.
#pragma once

#include <cstddef>
#include <deque>
#include <functional>
#include <future>
#include <utility>

namespace ehsx {

// Declare it after whatever its jobs use, so that they end first.
template <class Result>
class InOrder {
 public:
  // `take` is called on the caller's thread.
  InOrder(std::size_t threads, std::function<void(Result)> take)
      : threads_(threads), take_(std::move(take)) {}

  void make_room() {
    if (pending_.size() >= threads_) take_oldest();
  }

  template <class Job>
  void add(bool worth_a_thread, Job job) {
    make_room();
    const auto launch = worth_a_thread && threads_ > 1 ? std::launch::async : std::launch::deferred;
    pending_.push_back(std::async(launch, std::move(job)));
  }

  void finish() {
    while (!pending_.empty()) take_oldest();
  }

 private:
  void take_oldest() {
    std::future<Result> oldest = std::move(pending_.front());
    pending_.pop_front();
    take_(oldest.get());
  }

  std::size_t threads_;
  std::function<void(Result)> take_;
  std::deque<std::future<Result>> pending_;
};

}  // namespace ehsx
