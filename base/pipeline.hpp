// Jobs that run side by side, and whose results are taken in the order in which they were added.
#pragma once

#include <condition_variable>
#include <cstddef>
#include <deque>
#include <functional>
#include <future>
#include <mutex>
#include <thread>
#include <utility>
#include <vector>

namespace ehsx {

// Threads that start jobs in order. The destructor drops those that have not begun.
class ThreadPool {
 public:
  explicit ThreadPool(std::size_t max_threads) : max_threads_(max_threads) {}

  void run(std::move_only_function<void()> job);

 private:
  void work(const std::stop_token& stop);

  std::size_t max_threads_;
  std::mutex mutex_;
  std::condition_variable_any has_jobs_;
  std::deque<std::move_only_function<void()>> jobs_;
  std::vector<std::jthread> threads_;
};

// Use it from one thread. Declare it after whatever its jobs use, so that they end first.
template <class Result>
class Pipeline {
 public:
  // It is full with `jobs_per_thread` for each thread. With one thread, take() runs the jobs.
  explicit Pipeline(std::size_t threads, std::size_t jobs_per_thread = 1)
      : capacity_(threads > 1 ? threads * jobs_per_thread : 1), workers_(threads) {}

  bool empty() const { return results_.empty(); }
  bool is_full() const { return results_.size() >= capacity_; }

  template <class Job>
  void add(Job job, bool worth_a_thread = true) {
    if (capacity_ == 1 || !worth_a_thread)
      return results_.push_back(std::async(std::launch::deferred, std::move(job)));
    std::packaged_task<Result()> task(std::move(job));
    results_.push_back(task.get_future());
    workers_.run(std::move(task));
  }

  // Waits for the oldest job, and returns its result or throws its exception.
  Result take() {
    std::future<Result> oldest = std::move(results_.front());
    results_.pop_front();
    return oldest.get();
  }

  void discard_results() { results_.clear(); }

 private:
  std::size_t capacity_;
  std::deque<std::future<Result>> results_;
  ThreadPool workers_;
};

}  // namespace ehsx
