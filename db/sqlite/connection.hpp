// A connection to a SQLite file.
#pragma once

#include <exception>
#include <filesystem>
#include <unordered_map>

#include "db/connection.hpp"
#include "db/connection_log.hpp"

struct sqlite3;
struct sqlite3_value;

namespace SQLite {
class Database;
}  // namespace SQLite

namespace ehsx {

class Checkpoints;
class RawStatement;
class UnlockedRead;

// What marks a SQLite file as one of ours.
struct FileFormat {
  std::string_view what;  // "an ehsx store"
  std::int32_t application_id;
  int version;
  std::string_view layout = "PRAGMA page_size = 4096";  // what only a new file can be told
};

class SqliteConnection : public Connection {
 public:
  // Returns false to end the scan early.
  using RowVisitor = std::function<bool(std::span<sqlite3_value*>)>;

  // An empty path makes a temporary database.
  SqliteConnection(const std::filesystem::path& file, Access access);
  ~SqliteConnection() override;

  // See claim_sqlite().
  static void claim_library();

  // Makes `file`, which is closed to other users, and appears with all that `fill` put into it or
  // not at all. Returns false if it exists already.
  static bool create(const std::filesystem::path& file, const FileFormat& format,
                     const std::function<void(SqliteConnection&)>& fill);
  // Returns the file's version, which may be an older one.
  int require(const FileFormat& format);

  // Runs `work` in one transaction that holds the write lock. If it throws, nothing was written.
  void write(const std::function<void()>& work);

  void run_script(const std::string& statements) override;
  Query query(const std::string& sql, Arguments arguments = {}) override;
  Query query_borrowing(const std::string& sql, Arguments arguments) override;
  std::int64_t execute(const std::string& sql, Arguments arguments = {}) override;
  bool in_transaction() const override;
  bool is_reading_query(const std::string& sql) override;
  void watch(Watcher watcher) override;
  std::vector<std::string> plan_of(const std::string& sql) override;

  // Runs `SELECT emit(a, b) FROM ...`, handing each row's a and b to `visit`. That is twice as
  // fast as stepping, because SQLite never leaves its loop. Returns false if `visit` ended it.
  bool scan(const std::string& sql, Arguments arguments, const RowVisitor& visit);

  bool has_table(const std::string& name) override {
    return integer("SELECT count(*) FROM sqlite_schema WHERE name = ?", {name}) > 0;
  }
  bool has_wal() { return texts("PRAGMA journal_mode").front() == "wal"; }
  // False for a file in a folder that this user may only read.
  bool has_locks() const { return unlocked_ == nullptr; }
  Key last_inserted_key() const;
  sqlite3* handle() const;
  // After a call on handle() has failed.
  [[noreturn]] void fail_with_last_error() const;

 private:
  class Rows;
  struct Scan;

  Concrete concrete() override { return this; }
  void reopen_unlocked();
  std::shared_ptr<RawStatement> start(const std::string& sql, Arguments arguments, bool borrow);
  template <class Call>
  auto translating_errors(Call call) const;

  std::filesystem::path file_;
  ConnectionLog log_;
  Watcher watcher_;
  std::unique_ptr<SQLite::Database> connection_;
  std::unique_ptr<Checkpoints> checkpoints_;
  std::unique_ptr<UnlockedRead> unlocked_;
  std::unordered_map<std::string, std::shared_ptr<RawStatement>> statements_;
  std::unique_ptr<Scan> scan_;
};

// For a `version` of `what` that is newer than this release's.
void require_known_format(std::string_view what, std::int64_t version, int newest);

// The root key of each row that "FROM ... AS t" gives.
std::vector<Key> scan_keys(SqliteConnection& database, const std::string& from,
                           Arguments arguments);

// The text of a cell that scan() visits.
std::string_view text_of(sqlite3_value* cell);

}  // namespace ehsx
