#include "bo/database.hpp"

#include <SQLiteCpp/SQLiteCpp.h>
#include <fcntl.h>
#include <sqlite3.h>
#include <unistd.h>

#include <cerrno>
#include <map>
#include <utility>

#include "bo/fail.hpp"
#include "bo/file_modes.hpp"
#include "bo/files.hpp"
#include "bo/raw_statement.hpp"
#include "bo/text.hpp"
#include "bo/wal.hpp"

namespace ehsx {
namespace {

constexpr int busy_timeout_ms = 5000;
constexpr std::size_t most_prepared_statements = 500;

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

void bind(SQLite::Statement& statement, int place, const Value& value, bool borrow) {
  if (const auto* text = std::get_if<std::string>(&value); text != nullptr && borrow) {
    return statement.bindNoCopy(place, *text);
  }
  std::visit(
      [&]<class T>(const T& held) {
        if constexpr (std::is_same_v<T, Null>) {
          statement.bind(place);
        } else if constexpr (std::is_arithmetic_v<T> || std::is_same_v<T, std::string>) {
          statement.bind(place, held);
        } else {
          statement.bind(place, to_string(value));
        }
      },
      value);
}

}  // namespace

// The state behind the SQL aggregate emit(). Exceptions must not cross SQLite's frames.
struct Database::Scan {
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
auto Database::translating_errors(Call call) const {
  try {
    return call();
  } catch (const SQLite::Exception& cause) {
    if (unlocked_) unlocked_->require_unchanged();
    fail_as(cause, file_);
  }
}

class Database::Rows final : public Query::Cursor {
 public:
  Rows(const Database& database, std::shared_ptr<SQLite::Statement> statement)
      : database_(database), statement_(std::move(statement)) {}
  ~Rows() override { statement_->tryReset(); }

  bool next() override {
    const bool has_row = database_.translating_errors([&] { return statement_->executeStep(); });
    // A caller takes the first row alone, or all of them.
    if (database_.unlocked_ && (std::exchange(is_first_, false) || !has_row))
      database_.unlocked_->require_unchanged();
    return has_row;
  }

  int column_count() const override { return statement_->getColumnCount(); }
  bool is_null(int column) const override { return statement_->isColumnNull(column); }
  bool is_blob(int column) const override { return statement_->getColumn(column).isBlob(); }
  std::int64_t integer(int column) const override {
    return statement_->getColumn(column).getInt64();
  }

  std::string_view text(int column) const override {
    const SQLite::Column cell = statement_->getColumn(column);
    const char* const start = cell.getText();
    return {start, static_cast<std::size_t>(cell.getBytes())};
  }

  Value value(int column) const override {
    const SQLite::Column cell = statement_->getColumn(column);
    switch (cell.getType()) {
      case SQLITE_NULL: return {};
      case SQLITE_INTEGER: return cell.getInt64();
      case SQLITE_FLOAT: return cell.getDouble();
      default: return cell.getString();
    }
  }

 private:
  const Database& database_;
  std::shared_ptr<SQLite::Statement> statement_;
  bool is_first_ = true;
};

Database::Database(const std::filesystem::path& file, Access access)
    : file_(file), scan_(std::make_unique<Scan>()) {
  translating_errors([&] {
    // Debian's SQLite would take a relative path that starts with "file:" for a URI.
    const std::string name = file.empty() ? "" : std::filesystem::absolute(file).string();
    connection_ = std::make_unique<SQLite::Database>(name, open_flags(access), busy_timeout_ms);
    if (!file.empty() && cannot_make_side_files(*connection_)) reopen_unlocked();
    connection_->createFunction("emit", -1, false, scan_.get(), nullptr, &Scan::step,
                                [](sqlite3_context*) {});
  });
  // A misspelt "column" is then an error rather than a string.
  sqlite3_db_config(handle(), SQLITE_DBCONFIG_DQS_DML, 0, nullptr);
  if (access == Access::Read) {
    run_script("PRAGMA query_only = ON");
  } else {
    checkpoints_ = std::make_unique<Checkpoints>(handle());
  }
}

Database::~Database() = default;

void Database::let_readers_tidy_up() { readers_tidy_up = true; }

void Database::reopen_unlocked() {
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

bool Database::create(const std::filesystem::path& file, const FileFormat& format,
                      const std::function<void(Database&)>& fill) {
  const std::filesystem::path folder = std::filesystem::absolute(file).parent_path();
  const StagingFolder staging(folder);
  const std::filesystem::path draft = staging.path() / file.filename();
  {
    Database database(draft, Access::Create);
    database.run_script(
        fmt::format("{}; BEGIN; PRAGMA application_id = {}; PRAGMA user_version = {}",
                    format.layout, format.application_id, format.version));
    fill(database);
    database.run_script("COMMIT; PRAGMA journal_mode = WAL");
  }
  make_private(draft, folder);
  return publish_database(draft, file);
}

int Database::require(const FileFormat& format) {
  if (integer("PRAGMA application_id") != format.application_id) {
    fail(ErrorCode::ForeignFile, "{} is not {}", file_.string(), format.what);
  }
  const auto version = static_cast<int>(integer("PRAGMA user_version"));
  require_known_format(file_.string(), version, format.version);
  return version;
}

void Database::write(const std::function<void()>& work) {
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

void Database::run_script(const std::string& statements) {
  translating_errors([&] { connection_->exec(statements); });
}

Query Database::query(const std::string& sql, Arguments arguments) {
  return Query(std::make_unique<Rows>(*this, start(sql, arguments, false)));
}

Query Database::query_borrowing(const std::string& sql, Arguments arguments) {
  return Query(std::make_unique<Rows>(*this, start(sql, arguments, true)));
}

std::shared_ptr<SQLite::Statement> Database::start(const std::string& sql, Arguments arguments,
                                                   bool borrow) {
  if (watcher_) watcher_(sql, sql);
  return translating_errors([&] {
    if (statements_.size() > most_prepared_statements) statements_.clear();
    auto& statement = statements_[sql];
    // Another Query may be reading from the prepared one.
    if (statement.use_count() != 1)
      statement = std::make_shared<SQLite::Statement>(*connection_, sql);
    int place = 0;
    for (const Value& argument : arguments) bind(*statement, ++place, argument, borrow);
    return statement;
  });
}

std::int64_t Database::execute(const std::string& sql, Arguments arguments) {
  Rows(*this, start(sql, arguments, true)).next();
  return sqlite3_changes64(handle());
}

bool Database::is_reading_query(const std::string& sql) {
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

void Database::watch(Watcher watcher) { watcher_ = std::move(watcher); }

std::vector<std::string> Database::plan_of(const std::string& sql) {
  std::vector<std::string> lines;
  std::map<std::int64_t, std::size_t> depths;
  for (Query step = query("EXPLAIN QUERY PLAN " + sql); step.next();) {
    const std::size_t depth = depths[step.integer(1)];
    depths[step.integer(0)] = depth + 1;
    lines.push_back(std::string(2 * depth, ' ').append(step.text(3)));
  }
  return lines;
}

bool Database::scan(const std::string& sql, Arguments arguments, const RowVisitor& visit) {
  *scan_ = {.visit = &visit};
  try {
    execute(sql, arguments);
  } catch (const Error&) {
    if (scan_->failure) std::rethrow_exception(scan_->failure);
    if (!scan_->ended_early) throw;
  }
  return !scan_->ended_early;
}

bool Database::in_transaction() const { return sqlite3_get_autocommit(handle()) == 0; }
Key Database::last_inserted_key() const { return connection_->getLastInsertRowid(); }
sqlite3* Database::handle() const { return connection_->getHandle(); }

void Database::fail_with_last_error() const { fail_as(SQLite::Exception(handle()), file_); }

void require_known_format(std::string_view what, std::int64_t version, int newest) {
  if (version <= newest) return;
  fail(ErrorCode::NewerFormat, "{} has format {}, and this ehsx reads up to {}; upgrade ehsx", what,
       version, newest);
}

std::vector<Key> scan_keys(Database& database, const std::string& from, Arguments arguments) {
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
