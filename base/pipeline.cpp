#include "base/pipeline.hpp"

namespace ehsx {

void ThreadPool::run(std::move_only_function<void()> job) {
  if (threads_.size() < max_threads_)
    threads_.emplace_back([this](const std::stop_token& stop) { work(stop); });
  {
    const std::scoped_lock lock(mutex_);
    jobs_.push_back(std::move(job));
  }
  has_jobs_.notify_one();
}

void ThreadPool::work(const std::stop_token& stop) {
  while (true) {
    std::unique_lock lock(mutex_);
    has_jobs_.wait(lock, stop, [this] { return !jobs_.empty(); });
    if (stop.stop_requested()) return;
    auto job = std::move(jobs_.front());
    jobs_.pop_front();
    lock.unlock();
    job();
  }
}

}  // namespace ehsx
