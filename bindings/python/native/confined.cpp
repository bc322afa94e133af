#include "bindings/python/native/confined.hpp"

#include <unistd.h>

#include <atomic>

#include "base/fail.hpp"
#include "bindings/python/native/signals.hpp"

namespace ehsx::python {
namespace {

std::atomic<int> living_threads = 0;

// A thread shares the table of the one that starts it, so this one starts all others.
ThreadPool& first_thread() {
  static std::mutex mutex;
  static ThreadPool* first = nullptr;  // it lasts as long as the process
  static int process = 0;
  const std::scoped_lock lock(mutex);
  if (process == ::getpid()) return *first;
  if (living_threads > 0) {
    fail(ErrorCode::Usage,
         "this process was forked while an extract or a request was open; close it first, or start "
         "processes with 'spawn'");
  }
  auto fresh = std::make_unique<ThreadPool>(1);
  std::packaged_task<void()> leave_the_table([] {
    if (::close_range(STDERR_FILENO + 1, ~0U, CLOSE_RANGE_UNSHARE) != 0)
      fail_io("get", "a table of descriptors, which needs Linux 5.9");
  });
  auto result = leave_the_table.get_future();
  fresh->run(std::move(leave_the_table));
  result.get();
  process = ::getpid();
  return *(first = fresh.release());
}

}  // namespace

ConfinedThread::ConfinedThread() : process_(::getpid()), thread_(std::make_unique<ThreadPool>(1)) {
  std::packaged_task<void()> start([&] { thread_->run([] {}); });
  auto started = start.get_future();
  first_thread().run(std::move(start));
  started.get();
  ++living_threads;
}

ConfinedThread::~ConfinedThread() {
  if (is_in_own_process()) {
    --living_threads;
  } else {
    static_cast<void>(thread_.release());
  }
}

// Python is asked every so often, whether that time goes into one long job or many short ones.
void ConfinedThread::wait(const std::function<bool(Duration)>& has_ended_within) {
  using Clock = std::chrono::steady_clock;
  constexpr std::chrono::milliseconds interval{100};
  thread_local Clock::time_point due;
  bool is_stopping = false;
  do {
    if (Clock::now() < due) continue;
    due = Clock::now() + interval;
    is_stopping = is_stopping || has_signal_raised();
    if (is_stopping) interrupt();
  } while (!has_ended_within(interval));
  if (is_stopping) resume();
}

bool ConfinedThread::is_in_own_process() const { return process_ == ::getpid(); }

void ConfinedThread::require_own_process() const {
  if (!is_in_own_process()) fail(ErrorCode::Usage, "this was opened by the parent process");
}

}  // namespace ehsx::python
