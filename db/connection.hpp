// A connection to SQLite or PostgreSQL that speaks in Values and fails with Errors.
#pragma once

#include <cstdint>
#include <functional>
#include <initializer_list>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "ehsx/value.hpp"

namespace ehsx {

class SqliteConnection;
class PostgresConnection;

enum class Access { Read, Write, Create };

// The values for a statement's `?`s, borrowed for the call. `?2` stands for the second.
struct Arguments : std::span<const Value> {
  Arguments() = default;
  Arguments(std::span<const Value> values) : span(values) {}
  Arguments(std::span<Value> values) : span(values) {}
  Arguments(const std::vector<Value>& values) : span(values) {}
  Arguments(std::initializer_list<Value> values) : span(values.begin(), values.size()) {}
};

// The rows of one statement. It must not outlive its Connection.
class Query {
 public:
  // What an engine provides.
  class Cursor {
   public:
    virtual ~Cursor() = default;
    virtual bool next() = 0;
    virtual int column_count() const = 0;
    virtual bool is_null(int column) const = 0;
    virtual bool is_blob(int column) const = 0;
    virtual std::int64_t integer(int column) const = 0;
    virtual std::string_view text(int column) const = 0;
    virtual Value value(int column) const = 0;
  };

  explicit Query(std::unique_ptr<Cursor> cursor) : cursor_(std::move(cursor)) {}

  bool next() { return cursor_->next(); }

  int column_count() const { return cursor_->column_count(); }
  bool is_null(int column) const { return cursor_->is_null(column); }
  bool is_blob(int column) const { return cursor_->is_blob(column); }
  std::int64_t integer(int column) const { return cursor_->integer(column); }
  std::string_view text(int column) const { return cursor_->text(column); }  // until next()
  std::optional<std::string> optional_text(int column) const;
  std::optional<Timestamp> time(int column) const;
  // As the database holds it.
  Value value(int column) const { return cursor_->value(column); }
  // As a field of `type`; nothing if the cell holds something else.
  std::optional<Value> value(int column, Type type) const;

 private:
  std::unique_ptr<Cursor> cursor_;
};

// One thread at a time.
class Connection {
 public:
  // `sql` is the same for each run of a statement, and `example` is for plan_of().
  using Watcher = std::function<void(const std::string& sql, const std::string& example)>;

  Connection() = default;
  Connection(const Connection&) = delete;
  Connection& operator=(const Connection&) = delete;
  virtual ~Connection() = default;

  // Calls `work` with this as its engine's own class. That is for a job which has an overload for
  // each engine, so the compiler names those that a new engine lacks.
  auto visit(const auto& work) {
    return std::visit([&](auto* own) { return work(*own); }, concrete());
  }

  virtual void run_script(const std::string& statements) = 0;
  // Statements stay prepared, so running the same text again is cheap.
  virtual Query query(const std::string& sql, Arguments arguments = {}) = 0;
  // Quicker, but `arguments` must outlive the Query.
  virtual Query query_borrowing(const std::string& sql, Arguments arguments) {
    return query(sql, arguments);
  }
  // For more rows than should be in memory at once. It needs a transaction.
  virtual Query stream(const std::string& sql, Arguments arguments = {}) {
    return query(sql, arguments);
  }
  // Returns the number of rows that the statement itself changed.
  virtual std::int64_t execute(const std::string& sql, Arguments arguments = {}) = 0;
  // False also in one that has failed.
  virtual bool in_transaction() const = 0;

  // `name` is spelt as in SQL.
  virtual bool has_table(const std::string& name) = 0;
  // Whether `sql` is a query and nothing else. One that the database cannot read is an Error.
  virtual bool is_reading_query(const std::string& sql) = 0;
  // Tells `watcher` of each statement from now on; an empty one ends that.
  virtual void watch(Watcher watcher) = 0;
  // How the database would run it, a line for each step, indented by its depth.
  virtual std::vector<std::string> plan_of(const std::string& sql) = 0;

  // The first column of the first row; 0 without one.
  std::int64_t integer(const std::string& sql, Arguments arguments = {});
  // The first column of every row.
  std::vector<std::int64_t> integers(const std::string& sql, Arguments arguments = {});
  std::vector<std::string> texts(const std::string& sql, Arguments arguments = {});

 protected:
  using Concrete = std::variant<SqliteConnection*, PostgresConnection*>;
  virtual Concrete concrete() = 0;
};

// "name", for use as an identifier in SQL.
std::string sql_name(std::string_view name);
// 'text', for where a `?` cannot stand.
std::string sql_text(std::string_view text);

// "?, ?, ?"
std::string placeholders(std::size_t count);

}  // namespace ehsx
