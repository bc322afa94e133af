#include "db/sqlite/joint_read.hpp"

#include <ranges>

#include "base/cores.hpp"

namespace ehsx {
namespace {

using Databases = std::vector<std::unique_ptr<SqliteConnection>>;

constexpr int attempts = 100;
constexpr int attempts_for_pages = 20;

// Changes whenever another connection has committed. Within a transaction, it begins the read.
std::int64_t data_version(SqliteConnection& database) {
  return database.integer("PRAGMA data_version");
}

// SQLite's snapshot API is not in every build. But if nothing was committed from before the first
// connection began until the last had, they all see the same.
bool begin_together(const Databases& connections) {
  SqliteConnection& last = *connections.back();
  const std::int64_t before = data_version(last);
  for (const auto& connection : connections) {
    connection->execute("BEGIN");
    data_version(*connection);
  }
  return connections.size() == 1 || data_version(last) == before;
}

}  // namespace

JointRead begin_joint_read(const std::filesystem::path& file, unsigned threads) {
  std::error_code unknown;
  if (threads == 0) threads = threads_worth(file_size(file, unknown));
  Databases connections;
  connections.push_back(std::make_unique<SqliteConnection>(file, Access::Read));
  // Without a WAL, a second reader would wait for a writer that waits for the first.
  const bool has_locks = connections[0]->has_locks();
  if (has_locks && !has_open_wal(*connections[0])) threads = 1;
  while (connections.size() < threads)
    connections.push_back(std::make_unique<SqliteConnection>(file, Access::Read));
  for (int attempt = 1;; ++attempt) {
    const std::optional<WalMark> mark = WalMark::of(*connections.back());
    if (begin_together(connections)) {
      const std::vector all(
          std::from_range,
          connections | std::views::transform([](const auto& each) { return each.get(); }));
      auto pages = mark ? pages_of(all, *mark) : decltype(JointRead::pages)();
      // A few more tries are worth the speed of reading pages.
      if (!pages.empty() || !has_locks || attempt >= attempts_for_pages)
        return {std::move(connections), std::move(pages)};
    }
    for (const auto& connection : connections) connection->execute("ROLLBACK");
    if (attempt == attempts) connections.resize(1);
  }
}

}  // namespace ehsx
