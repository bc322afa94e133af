// A SQLite connection that speaks in Values and fails with Errors.
#pragma once

#include <cstdint>
#include <exception>
#include <filesystem>
#include <functional>
#include <initializer_list>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "ehsx/value.hpp"

struct sqlite3;
struct sqlite3_value;

namespace SQLite {
class Database;
class Statement;
}  // namespace SQLite

namespace ehsx {

class Database;

// What marks a SQLite file as one of ours.
struct FileFormat {
  std::string_view what;  // "an ehsx store"
  std::int32_t application_id;
  int version;
  std::string_view layout = "PRAGMA page_size = 4096";  // what only a new file can be told
};

// The values for a statement's `?`s, borrowed for the call.
struct Arguments : std::span<const Value> {
  Arguments() = default;
  Arguments(std::span<const Value> values) : span(values) {}
  Arguments(std::span<Value> values) : span(values) {}
  Arguments(const std::vector<Value>& values) : span(values) {}
  Arguments(std::initializer_list<Value> values) : span(values.begin(), values.size()) {}
};

// The rows of one statement. It must not outlive its Database.
class Query {
 public:
  Query(const Query&) = delete;
  Query& operator=(const Query&) = delete;
  ~Query();

  bool next();

  int column_count() const;
  bool is_null(int column) const;
  bool is_blob(int column) const;
  std::int64_t integer(int column) const;
  std::string_view text(int column) const;  // valid until next()
  std::optional<std::string> optional_text(int column) const;
  // From the spelling of to_string().
  std::optional<Timestamp> time(int column) const;
  // As SQLite holds it: NULL, text, an integer or a real.
  Value value(int column) const;
  // As a field of `type`; nothing if the cell holds something else.
  std::optional<Value> value(int column, Type type) const;

 private:
  friend class Database;
  Query(Database& database, std::shared_ptr<SQLite::Statement> statement);

  Database& database_;
  std::shared_ptr<SQLite::Statement> statement_;
};

// One thread at a time.
class Database {
 public:
  enum class Access { Read, Write, Create };
  // Returns false to end the scan early.
  using RowVisitor = std::function<bool(std::span<sqlite3_value*>)>;

  // An empty path makes a temporary database.
  Database(const std::filesystem::path& file, Access access);
  ~Database();

  // Makes `file`, which appears with all that `fill` put into it or not at all. Returns false
  // if it exists already.
  static bool create(const std::filesystem::path& file, const FileFormat& format,
                     const std::function<void(Database&)>& fill);
  // Returns the file's version, which may be an older one.
  int require(const FileFormat& format);

  // Runs `work` in one transaction that holds the write lock. If it throws, nothing was written.
  void write(const std::function<void()>& work);

  void run_script(const std::string& statements);
  // Statements stay prepared, so running the same text again is cheap.
  Query query(const std::string& sql, Arguments arguments = {});
  // Quicker, but `arguments` must outlive the Query.
  Query query_borrowing(const std::string& sql, Arguments arguments);
  // Returns the number of rows that the statement itself changed.
  std::int64_t execute(const std::string& sql, Arguments arguments = {});
  // The first column of the first row; 0 without one.
  std::int64_t integer(const std::string& sql, Arguments arguments = {});
  // The first column of every row.
  std::vector<std::int64_t> integers(const std::string& sql, Arguments arguments = {});
  std::vector<std::string> texts(const std::string& sql, Arguments arguments = {});

  // Runs `SELECT emit(a, b) FROM ...`, handing each row's a and b to `visit`. That is twice as
  // fast as stepping, because SQLite never leaves its loop. Returns false if `visit` ended it.
  bool scan(const std::string& sql, Arguments arguments, const RowVisitor& visit);

  bool in_transaction() const;
  Key last_inserted_key() const;
  sqlite3* handle() const;
  // After a call on handle() has failed.
  [[noreturn]] void fail_with_last_error() const;

 private:
  friend class Query;
  struct Scan;

  Query start(const std::string& sql, Arguments arguments, bool borrow);
  template <class Call>
  auto translating_errors(Call call) const;

  std::filesystem::path file_;
  std::unique_ptr<SQLite::Database> connection_;
  std::unordered_map<std::string, std::shared_ptr<SQLite::Statement>> statements_;
  std::unique_ptr<Scan> scan_;
};

// "name", for use as an identifier in SQL.
std::string sql_name(std::string_view name);

// "?, ?, ?"
std::string placeholders(std::size_t count);

// The text of a cell that scan() visits.
std::string_view text_of(sqlite3_value* cell);

}  // namespace ehsx
