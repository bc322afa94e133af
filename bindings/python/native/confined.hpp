// Objects that live on a thread of their own, so that they are safe beside Python's SQLite.
//
// SQLite's locks belong to a table of file descriptors, and two copies of SQLite that share one
// table undo each other's locks. So this module has a copy of SQLite to itself, and all its threads
// share a table that no other thread has. To Python's SQLite, they are then another process.
#pragma once

#include <future>
#include <memory>

#include "base/pipeline.hpp"

namespace ehsx::python {

// Thread-safe.
class ConfinedThread {
 public:
  ConfinedThread();
  ConfinedThread(const ConfinedThread&) = delete;
  ConfinedThread& operator=(const ConfinedThread&) = delete;
  ~ConfinedThread();

  template <class Job>
  auto start(Job job) {
    require_own_process();
    std::packaged_task<decltype(job())()> task(std::move(job));
    auto result = task.get_future();
    thread_->run(std::move(task));
    return result;
  }

  // Waits for `job`, and throws what it throws. Ctrl-C interrupts it.
  template <class Job>
  auto run(Job job) {
    auto result = start(std::move(job));
    wait([&](Duration most) { return result.wait_for(most) == std::future_status::ready; });
    return result.get();
  }

  // After a fork, the child has no such thread.
  bool is_in_own_process() const;

 private:
  using Duration = std::chrono::steady_clock::duration;

  void require_own_process() const;
  static void wait(const std::function<bool(Duration)>& has_ended_within);

  int process_;
  std::unique_ptr<ThreadPool> thread_;
};

template <class Object>
class Confined {
 public:
  template <class... Arguments>
  explicit Confined(Arguments&&... arguments)
      : object_(thread_.run([&] { return new Object(std::forward<Arguments>(arguments)...); })) {}
  // NOLINTNEXTLINE(bugprone-exception-escape): only for want of memory.
  ~Confined() {
    finally([](Object& object) { delete &object; });
  }

  template <class Use>
  auto with(Use use) {
    return thread_.run([&] { return use(*object_); });
  }
  // For a destructor, in which Python must not run.
  template <class Use>
  void finally(Use use) {
    if (thread_.is_in_own_process()) thread_.start([&] { use(*object_); }).wait();
  }

 private:
  ConfinedThread thread_;
  Object* object_;
};

}  // namespace ehsx::python
