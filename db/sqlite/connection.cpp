#include "db/sqlite/connection.hpp"

#include <SQLiteCpp/SQLiteCpp.h>
#include <fcntl.h>
#include <sqlite3.h>
#include <unistd.h>

#include <cerrno>
#include <map>
#include <utility>

#include "base/fail.hpp"
#include "base/files.hpp"
#include "base/text.hpp"
#include "db/file_modes.hpp"
#include "db/sqlite/raw_statement.hpp"
#include "db/sqlite/wal.hpp"

namespace ehsx {
namespace {

constexpr int busy_timeout_ms = 5000;
constexpr std::size_t max_prepared_statements = 500;
// So many that the short statements which tidy up after interrupt() still run.
constexpr int steps_between_looks = 1'000'000;

bool readers_tidy_up = false;

int open_flags(Access access) {
  if (access == Access::Read && !readers_tidy_up) return SQLITE_OPEN_NOMUTEX | SQLITE_OPEN_READONLY;
  // SQLite falls back to read-only by itself.
  return SQLITE_OPEN_NOMUTEX | SQLITE_OPEN_READWRITE |
         (access == Access::Create ? SQLITE_OPEN_CREATE : 0);
}

// Even a reader makes the WAL and its index, unless another connection has done so.
bool cannot_make_side_files(SQLite::Database& connection) {
  const std::filesystem::path file = sqlite3_db_filename(connection.getHandle(), "main");
  if (::faccessat(AT_FDCWD, file.parent_path().c_str(), W_OK, AT_EACCESS) == 0) return false;
  const int result = connection.tryExec("PRAGMA data_version");
  return result == SQLITE_CANTOPEN ||
         (result == SQLITE_READONLY &&
          connection.getExtendedErrorCode() == SQLITE_READONLY_DIRECTORY);
}

[[noreturn]] void fail_as(const SQLite::Exception& cause, const std::filesystem::path& path) {
  const std::string file = path.empty() ? "SQLite" : path.string();
  if (cause.getErrorCode() == SQLITE_INTERRUPT) throw_if_interrupted();
  if (cause.getExtendedErrorCode() == SQLITE_READONLY_ROLLBACK) {
    fail(ErrorCode::Io,
         "a program stopped while it wrote to {}; start it again, so that it rolls that back",
         file);
  }
  if (cause.getErrorCode() == SQLITE_CANTOPEN &&
      ::faccessat(AT_FDCWD, path.c_str(), R_OK, AT_EACCESS) != 0 && errno == EACCES) {
    fail(ErrorCode::Io, "this user may not read {}; its owner can share it with a group", file);
  }
  switch (cause.getErrorCode() & 0xff) {
    case SQLITE_BUSY:
    case SQLITE_LOCKED:
      fail(ErrorCode::Busy, "{} is locked by another program; try again when that is done", file);
    case SQLITE_NOTADB: fail(ErrorCode::ForeignFile, "{} is not a SQLite database", file);
    case SQLITE_CORRUPT: fail(ErrorCode::ForeignFile, "{} is damaged: {}", file, cause.what());
    case SQLITE_CONSTRAINT: fail(ErrorCode::Conflict, "{}: {}", file, cause.what());
    case SQLITE_TOOBIG: fail(ErrorCode::LimitReached, "{}: {}", file, cause.what());
    case SQLITE_ERROR: fail(ErrorCode::BadData, "{}: {}", file, cause.what());
    default: fail(ErrorCode::Io, "{}: {}", file, cause.what());
  }
}

int log_statement(unsigned /*event*/, void* log, void* statement, void* nanoseconds) {
  static_cast<ConnectionLog*>(log)->ran(
      sqlite3_sql(static_cast<sqlite3_stmt*>(statement)),
      std::chrono::nanoseconds(*static_cast<sqlite3_int64*>(nanoseconds)));
  return 0;
}

}  // namespace

// The state behind the SQL aggregate emit(). Exceptions must not cross SQLite's frames.
struct SqliteConnection::Scan {
  const RowVisitor* visit = nullptr;
  bool ended_early = false;
  std::exception_ptr failure;

  static void step(sqlite3_context* context, int count, sqlite3_value** cells) {
    Scan& scan = *static_cast<Scan*>(sqlite3_user_data(context));
    try {
      if ((*scan.visit)({cells, static_cast<std::size_t>(count)})) return;
    } catch (...) {
      scan.failure = std::current_exception();
    }
    scan.ended_early = true;
    sqlite3_result_error(context, "ended early", -1);
  }
};

template <class Call>
auto SqliteConnection::translating_errors(Call call) const {
  try {
    return call();
  } catch (const SQLite::Exception& cause) {
    if (unlocked_) unlocked_->require_unchanged();
    fail_as(cause, file_);
  }
}

class SqliteConnection::Rows final : public Query::Cursor {
 public:
  Rows(const SqliteConnection& database, std::shared_ptr<RawStatement> statement)
      : database_(database), statement_(std::move(statement)) {}
  ~Rows() override { sqlite3_reset(handle()); }

  bool next() override {
    const bool has_row = statement_->step();
    // A caller takes the first row alone, or all of them.
    if (database_.unlocked_ && (std::exchange(is_first_, false) || !has_row))
      database_.unlocked_->require_unchanged();
    return has_row;
  }

  int column_count() const override { return sqlite3_column_count(handle()); }
  bool is_null(int column) const override { return type(column) == SQLITE_NULL; }
  bool is_blob(int column) const override { return type(column) == SQLITE_BLOB; }
  std::int64_t integer(int column) const override { return sqlite3_column_int64(handle(), column); }

  std::string_view text(int column) const override {
    const auto* const start = reinterpret_cast<const char*>(sqlite3_column_text(handle(), column));
    if (start == nullptr) return "";
    return {start, static_cast<std::size_t>(sqlite3_column_bytes(handle(), column))};
  }

  Value value(int column) const override {
    switch (type(column)) {
      case SQLITE_NULL: return {};
      case SQLITE_INTEGER: return integer(column);
      case SQLITE_FLOAT: return sqlite3_column_double(handle(), column);
      default: return std::string(text(column));
    }
  }

 private:
  sqlite3_stmt* handle() const { return statement_->handle(); }
  int type(int column) const { return sqlite3_column_type(handle(), column); }

  const SqliteConnection& database_;
  std::shared_ptr<RawStatement> statement_;
  bool is_first_ = true;
};

SqliteConnection::SqliteConnection(const std::filesystem::path& file, Access access)
    : file_(file),
      log_(take_sqlite_token, file.empty() ? "a temporary database" : file.string()),
      scan_(std::make_unique<Scan>()) {
  translating_errors([&] {
    // Debian's SQLite would take a relative path that starts with "file:" for a URI.
    const std::string name = file.empty() ? "" : std::filesystem::absolute(file).string();
    connection_ = std::make_unique<SQLite::Database>(name, open_flags(access), busy_timeout_ms);
    if (!file.empty() && cannot_make_side_files(*connection_)) reopen_unlocked();
    connection_->createFunction("emit", -1, false, scan_.get(), nullptr, &Scan::step,
                                [](sqlite3_context*) {});
  });
  if (log_.is_on()) sqlite3_trace_v2(handle(), SQLITE_TRACE_PROFILE, log_statement, &log_);
  sqlite3_progress_handler(
      handle(), steps_between_looks, [](void*) { return is_interrupted() ? 1 : 0; }, nullptr);
  // A misspelt "column" is then an error rather than a string.
  sqlite3_db_config(handle(), SQLITE_DBCONFIG_DQS_DML, 0, nullptr);
  if (access == Access::Read) {
    run_script("PRAGMA query_only = ON");
  } else {
    checkpoints_ = std::make_unique<Checkpoints>(handle());
  }
}

SqliteConnection::~SqliteConnection() = default;

void SqliteConnection::claim_library() {
  // Counting its memory would make SQLite take one lock, for all threads, at every allocation.
  sqlite3_config(SQLITE_CONFIG_MEMSTATUS, 0);
  readers_tidy_up = true;
}

void SqliteConnection::reopen_unlocked() {
  const std::string name = sqlite3_db_filename(handle(), "main");
  unlocked_ = std::make_unique<UnlockedRead>(name);
  // An immutable database is read without its WAL. If there is one, the exclusive mode keeps its
  // index in memory.
  connection_ = std::make_unique<SQLite::Database>(
      fmt::format("file:{}?{}", percent_encoded(name),
                  unlocked_->has_wal() ? "vfs=unix-none" : "immutable=1"),
      SQLITE_OPEN_NOMUTEX | SQLITE_OPEN_READONLY | SQLITE_OPEN_URI);
  sqlite3_db_config(handle(), SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 1, nullptr);
  connection_->exec("PRAGMA locking_mode = EXCLUSIVE");
}

bool SqliteConnection::create(const std::filesystem::path& file, const FileFormat& format,
                              const std::function<void(SqliteConnection&)>& fill) {
  const std::filesystem::path folder = std::filesystem::absolute(file).parent_path();
  const StagingFolder staging(folder);
  const std::filesystem::path draft = staging.path() / file.filename();
  {
    SqliteConnection database(draft, Access::Create);
    database.run_script(
        fmt::format("{}; BEGIN; PRAGMA application_id = {}; PRAGMA user_version = {}",
                    format.layout, format.application_id, format.version));
    fill(database);
    database.run_script("COMMIT; PRAGMA journal_mode = WAL");
  }
  make_private(draft, folder);
  return publish_database(draft, file);
}

int SqliteConnection::require(const FileFormat& format) {
  if (integer("PRAGMA application_id") != format.application_id) {
    fail(ErrorCode::ForeignFile, "{} is not {}", file_.string(), format.what);
  }
  const auto version = static_cast<int>(integer("PRAGMA user_version"));
  require_known_format(file_.string(), version, format.version);
  return version;
}

void SqliteConnection::write(const std::function<void()>& work) {
  execute("BEGIN IMMEDIATE");
  try {
    work();
    execute("COMMIT");
  } catch (...) {
    // After some failures, such as a full disk, SQLite has rolled back by itself.
    connection_->tryExec("ROLLBACK");
    throw;
  }
}

void SqliteConnection::run_script(const std::string& statements) {
  translating_errors([&] { connection_->exec(statements); });
}

Query SqliteConnection::query(const std::string& sql, Arguments arguments) {
  return Query(std::make_unique<Rows>(*this, start(sql, arguments, false)));
}

Query SqliteConnection::query_borrowing(const std::string& sql, Arguments arguments) {
  return Query(std::make_unique<Rows>(*this, start(sql, arguments, true)));
}

std::shared_ptr<RawStatement> SqliteConnection::start(const std::string& sql, Arguments arguments,
                                                      bool borrow) {
  if (watcher_) watcher_(sql, sql);
  if (statements_.size() > max_prepared_statements) statements_.clear();
  auto& statement = statements_[sql];
  // Another Query may be reading from the prepared one.
  if (statement.use_count() != 1) statement = std::make_shared<RawStatement>(*this, sql);
  statement->bind_all(arguments, borrow);
  return statement;
}

std::int64_t SqliteConnection::execute(const std::string& sql, Arguments arguments) {
  Rows(*this, start(sql, arguments, true)).next();
  return sqlite3_changes64(handle());
}

bool SqliteConnection::is_reading_query(const std::string& sql) {
  // Some pragmas act as soon as they are prepared.
  sqlite3_set_authorizer(
      handle(),
      [](void*, int action, const char*, const char*, const char*, const char*) {
        return action == SQLITE_PRAGMA ? SQLITE_IGNORE : SQLITE_OK;
      },
      nullptr);
  const std::unique_ptr<sqlite3, void (*)(sqlite3*)> watching(
      handle(), [](sqlite3* watched) { sqlite3_set_authorizer(watched, nullptr, nullptr); });
  const RawStatement statement(*this, sql);
  return sqlite3_stmt_readonly(statement.handle()) != 0 &&
         sqlite3_column_count(statement.handle()) > 0;
}

void SqliteConnection::watch(Watcher watcher) { watcher_ = std::move(watcher); }

std::vector<std::string> SqliteConnection::plan_of(const std::string& sql) {
  std::vector<std::string> lines;
  std::map<std::int64_t, std::size_t> depths;
  for (Query step = query("EXPLAIN QUERY PLAN " + sql); step.next();) {
    const std::size_t depth = depths[step.integer(1)];
    depths[step.integer(0)] = depth + 1;
    lines.push_back(std::string(2 * depth, ' ').append(step.text(3)));
  }
  return lines;
}

bool SqliteConnection::scan(const std::string& sql, Arguments arguments, const RowVisitor& visit) {
  // Copying each page into a cache that stays in the processor's own is faster than mmap. The
  // pragma parses the schema, so a connection that only reads pages never runs it.
  if (!checkpoints_ && scan_->visit == nullptr) run_script("PRAGMA cache_size = 64");
  *scan_ = {.visit = &visit};
  try {
    execute(sql, arguments);
  } catch (const Error&) {
    if (scan_->failure) std::rethrow_exception(scan_->failure);
    if (!scan_->ended_early) throw;
  }
  return !scan_->ended_early;
}

bool SqliteConnection::in_transaction() const { return sqlite3_get_autocommit(handle()) == 0; }
Key SqliteConnection::last_inserted_key() const { return connection_->getLastInsertRowid(); }
sqlite3* SqliteConnection::handle() const { return connection_->getHandle(); }

void SqliteConnection::fail_with_last_error() const {
  if (unlocked_) unlocked_->require_unchanged();
  fail_as(SQLite::Exception(handle()), file_);
}

void require_known_format(std::string_view what, std::int64_t version, int newest) {
  if (version <= newest) return;
  fail(ErrorCode::NewerFormat, "{} has format {}, and this ehsx reads up to {}; upgrade ehsx", what,
       version, newest);
}

std::vector<Key> scan_keys(SqliteConnection& database, const std::string& from,
                           Arguments arguments) {
  std::vector<Key> keys;
  database.scan("SELECT emit(t.root_key) " + from, arguments, [&](std::span<sqlite3_value*> cells) {
    keys.push_back(sqlite3_value_int64(cells[0]));
    return true;
  });
  return keys;
}

std::string_view text_of(sqlite3_value* cell) {
  // sqlite3_value_text() may copy the text to add a terminator.
  const void* const start = sqlite3_value_blob(cell);
  if (start == nullptr) return "";
  return {static_cast<const char*>(start), static_cast<std::size_t>(sqlite3_value_bytes(cell))};
}

}  // namespace ehsx
