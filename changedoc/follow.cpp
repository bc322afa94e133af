#include "ehsx/follow.hpp"

#include <algorithm>
#include <thread>

#include "base/fail.hpp"
#include "changedoc/log.hpp"
#include "db/postgres/connection.hpp"
#include "db/sqlite/connection.hpp"

namespace ehsx {
namespace {

using namespace std::chrono_literals;
using FollowClock = std::chrono::steady_clock;

// That also shows the status that it is alive, and notices a store that was replaced.
constexpr auto longest_quiet = 1min;
constexpr auto longest_pause_after_failure = 10s;

// Made before a run, it tells afterwards whether anything has been committed since.
using Watch = std::function<bool()>;

struct Pace {
  FollowClock::duration between_looks;
  int rest_after_nothing;  // times the length of the run
};

void sleep_until(FollowClock::time_point end) {
  for (; FollowClock::now() < end; throw_if_interrupted())
    std::this_thread::sleep_until(std::min(end, FollowClock::now() + 200ms));
}

// A run that a change set off, and that still found nothing, is followed by a rest.
void run_after_each_change(const std::function<Watch()>& new_watch, const FollowedJob& job,
                           const Pace& pace, std::chrono::seconds& pause) {
  for (bool saw_change = false;;) {
    const Watch has_changed = new_watch();
    const auto start = FollowClock::now();
    const bool found = job.run();
    const auto end = FollowClock::now();
    pause = 0s;
    const auto rest = (end - start) * pace.rest_after_nothing;
    if (saw_change && !found) sleep_until(end + rest);
    const auto latest = end + std::max<FollowClock::duration>(longest_quiet, found ? 0s : rest);
    while (!(saw_change = has_changed()) && FollowClock::now() < latest)
      sleep_until(FollowClock::now() + pace.between_looks);
    throw_if_interrupted();
  }
}

void follow(const std::function<Watch()>& new_watch, const FollowedJob& job, const Pace& pace) {
  for (auto pause = 0s; !is_interrupted();) {
    const Error error = attempt([&] {
                          sleep_until(FollowClock::now() + pause);
                          run_after_each_change(new_watch, job, pace, pause);
                        }).error();
    if (is_interrupted()) return;
    if (!error.retryable()) throw Error(error);
    pause = std::clamp(2 * pause, 1s, longest_pause_after_failure);
    if (job.on_failure) job.on_failure(error, pause);
  }
}

Watch watch_store(const std::filesystem::path& workspace) {
  const std::shared_ptr<StoreReader> store = open_reader(Store(workspace));
  const std::shared_ptr<ChangeLog> log = log_of(*store);
  return [store, log, future = log->future()] { return log->has_any(future); };
}

// `mark` gives another text after each commit.
Watch watch_mark(const std::shared_ptr<Connection>& database, const std::string& mark) {
  return
      [database, mark, before = database->texts(mark)] { return database->texts(mark) != before; };
}

Watch watch_database(const std::string& url) {
  if (url.starts_with(sqlite_scheme)) {
    return watch_mark(
        std::make_shared<SqliteConnection>(url.substr(sqlite_scheme.size()), Access::Read),
        "PRAGMA data_version");
  }
  if (is_postgres_url(url)) {
    return watch_mark(std::make_shared<PostgresConnection>(PostgresAddress(url)),
                      "SELECT pg_current_snapshot()");
  }
  // ODBC has no way to ask, so each look after the first counts as a change.
  return [looks = 0]() mutable { return ++looks > 1; };
}

}  // namespace

void follow_store(const std::filesystem::path& workspace, const FollowedJob& job) {
  follow([&] { return watch_store(workspace); }, job, {25ms, 0});
}

void follow_database(const std::string& url, const FollowedJob& job) {
  follow([&] { return watch_database(url); }, job, {1s, 50});
}

}  // namespace ehsx
