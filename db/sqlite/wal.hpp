// What a SQLite database has beside its own file, and the care that this needs.
#pragma once

#include <cstdint>
#include <filesystem>
#include <vector>

struct sqlite3;

namespace ehsx {

// Those of its WAL, the WAL's index and its rollback journal that exist.
std::vector<std::filesystem::path> side_files_of(const std::filesystem::path& database);

// As publish(). Side files that a deleted `database` left behind go first, since SQLite would
// apply them to the new one.
bool publish_database(const std::filesystem::path& draft, const std::filesystem::path& database);

// Takes over the checkpoints that follow a connection's commits.
//
// SQLite before 3.51.3 loses commits if another connection starts the WAL over just as a checkpoint
// begins (https://sqlite.org/wal.html#walresetbug). An open read rules that out, and holds up no
// writer: either it uses the WAL, which then cannot start over, or it uses the database alone,
// which the checkpoint then leaves as it is. So each checkpoint runs while a second connection
// reads. The one that SQLite makes as the last connection closes has the database to itself.
class Checkpoints {
 public:
  // It must not outlive `writer`.
  explicit Checkpoints(sqlite3* writer);
  Checkpoints(const Checkpoints&) = delete;
  Checkpoints& operator=(const Checkpoints&) = delete;
  ~Checkpoints();

 private:
  void run();

  sqlite3* writer_;
  sqlite3* reader_ = nullptr;
};

// A database that is read without locks, because its folder has no room for the file that holds
// them. That is right only while nobody writes to it.
class UnlockedRead {
 public:
  explicit UnlockedRead(std::filesystem::path database);

  bool has_wal() const { return at_start_.wal_size > 0; }
  // An Error if anything was written since the constructor ran.
  void require_unchanged() const;

 private:
  struct Stamp {
    std::filesystem::file_time_type written;
    std::filesystem::file_time_type wal_written;
    std::uintmax_t wal_size = 0;
    bool operator==(const Stamp&) const = default;
  };
  Stamp stamp() const;

  std::filesystem::path database_;
  Stamp at_start_;
};

}  // namespace ehsx
