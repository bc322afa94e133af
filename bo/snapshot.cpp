#include "bo/snapshot.hpp"

#include <algorithm>

#include "bo/cores.hpp"
#include "bo/fail.hpp"

namespace ehsx {
namespace {

constexpr unsigned most_threads = 64;
constexpr std::uintmax_t bytes_worth_a_thread = 2 << 20;
constexpr int attempts = 100;

unsigned suitable_threads(const std::filesystem::path& file) {
  std::error_code unknown;
  const std::uintmax_t worthwhile = file_size(file, unknown) / bytes_worth_a_thread;
  return static_cast<unsigned>(std::clamp<std::uintmax_t>(worthwhile, 1, usable_cores()));
}

// Changes whenever another connection has committed. Within a transaction, it begins the read.
std::int64_t data_version(Database& database) { return database.integer("PRAGMA data_version"); }

}  // namespace

Snapshot::Snapshot(const std::filesystem::path& file, unsigned threads,
                   const std::function<void(Database&)>& prepare) {
  if (threads > most_threads) {
    fail(ErrorCode::Usage, "{} threads are too many; the limit is {}", threads, most_threads);
  }
  connections_.resize(threads == 0 ? suitable_threads(file) : threads);
  for (auto& connection : connections_) {
    connection = std::make_unique<Database>(file, Database::Access::Read);
    // Copying each page into a cache that stays in the processor's own is faster than mmap.
    connection->run_script("PRAGMA cache_size = 64");
    if (prepare) prepare(*connection);
  }
  for (int attempt = 1; !begin_together(); ++attempt) {
    if (attempt == attempts) connections_.resize(1);
  }
  for (const auto& connection : connections_) free_.push_back(connection.get());
}

// SQLite's snapshot API is not in every build. But if nothing was committed from before the first
// connection began until the last had, they all see the same.
bool Snapshot::begin_together() {
  Database& last = *connections_.back();
  const std::int64_t before = data_version(last);
  for (const auto& connection : connections_) {
    connection->execute("BEGIN");
    data_version(*connection);
  }
  if (connections_.size() == 1 || data_version(last) == before) return true;
  for (const auto& connection : connections_) connection->execute("ROLLBACK");
  return false;
}

Snapshot::Lease Snapshot::lease(const Database* wanted) {
  std::unique_lock lock(mutex_);
  returned_.wait(lock, [&] {
    return wanted == nullptr ? !free_.empty() : std::ranges::count(free_, wanted) > 0;
  });
  Database* const connection = wanted == nullptr ? free_.back() : *std::ranges::find(free_, wanted);
  std::erase(free_, connection);
  return {connection, [this](Database* used) {
            const std::lock_guard relock(mutex_);
            free_.push_back(used);
            returned_.notify_all();
          }};
}

}  // namespace ehsx
