#include "db/sqlite/wal.hpp"

#include <fcntl.h>
#include <sqlite3.h>
#include <sys/file.h>

#include <utility>

#include "base/fail.hpp"
#include "base/files.hpp"
#include "db/file_modes.hpp"

namespace ehsx {
namespace {

namespace fs = std::filesystem;

// As in SQLite's own checkpoints.
constexpr int pages_per_checkpoint = 1000;

}  // namespace

std::vector<fs::path> side_files_of(const fs::path& database) {
  std::vector<fs::path> files;
  for (const char* suffix : {"-wal", "-shm", "-journal"}) {
    const fs::path file = database.native() + suffix;
    if (std::error_code unreadable; exists(file, unreadable)) files.push_back(file);
  }
  return files;
}

bool publish_database(const fs::path& draft, const fs::path& database) {
  if (side_files_of(database).empty()) return publish(draft, database);
  // Makers take turns, or one could remove the WAL of the database that another has just made.
  // One that is done removes this file, at any moment.
  const File turn = open_private(database.native() + "-new", O_RDWR | O_CREAT);
  if (::flock(turn.descriptor(), LOCK_EX) != 0) fail_io("lock", turn.path());
  // What was there before the database is old. The order of these two steps proves that.
  const std::vector<fs::path> side_files = side_files_of(database);
  if (!exists(database)) {
    for (const fs::path& old : side_files) fs::remove(old);
  }
  const bool is_made = publish(draft, database);
  // Now that the database exists, nobody removes anything, so there is no need for turns.
  std::error_code gone;
  fs::remove(turn.path(), gone);
  return is_made;
}

Checkpoints::Checkpoints(sqlite3* writer) : writer_(writer) {
  const auto after_commit = [](void* self, sqlite3*, const char*, int pages) {
    if (pages >= pages_per_checkpoint) static_cast<Checkpoints*>(self)->run();
    return SQLITE_OK;
  };
  sqlite3_wal_hook(writer_, after_commit, this);
}

Checkpoints::~Checkpoints() {
  sqlite3_wal_hook(writer_, nullptr, nullptr);
  sqlite3_close(reader_);
}

// The commit stands whatever fails here, and the next one tries again.
void Checkpoints::run() {
  if (reader_ == nullptr && sqlite3_open_v2(sqlite3_db_filename(writer_, "main"), &reader_,
                                            SQLITE_OPEN_READONLY, nullptr) != SQLITE_OK) {
    sqlite3_close(std::exchange(reader_, nullptr));
    return;
  }
  if (sqlite3_exec(reader_, "BEGIN; PRAGMA data_version", nullptr, nullptr, nullptr) == SQLITE_OK)
    sqlite3_wal_checkpoint(writer_, "main");
  sqlite3_exec(reader_, "ROLLBACK", nullptr, nullptr, nullptr);
}

UnlockedRead::UnlockedRead(fs::path database)
    : database_(std::move(database)), at_start_(stamp()) {}

void UnlockedRead::require_unchanged() const {
  if (stamp() == at_start_) return;
  fail(ErrorCode::Busy,
       "{} was written to while it was read; try again, or get the right to write in its folder",
       database_.string());
}

UnlockedRead::Stamp UnlockedRead::stamp() const {
  std::error_code missing;
  Stamp now{.written = last_write_time(database_, missing)};
  // A reader who may write in the folder makes an empty WAL, which changes nothing.
  const fs::path wal = database_.native() + "-wal";
  if (const std::uintmax_t size = file_size(wal, missing); !missing && size > 0) {
    now.wal_size = size;
    now.wal_written = last_write_time(wal, missing);
  }
  return now;
}

}  // namespace ehsx
