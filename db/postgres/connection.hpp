// A connection to a PostgreSQL server.
#pragma once

#include <unordered_map>

#include "db/connection.hpp"
#include "db/connection_log.hpp"
#include "db/postgres/address.hpp"
#include "db/postgres/parameters.hpp"

struct pg_conn;
struct pg_result;

namespace ehsx {

// It waits five seconds for a lock, and interrupt() ends any wait. Closing it rolls back.
class PostgresConnection final : public Connection {
 public:
  // A column that a query would give, and the table's column that it shows, if any.
  struct Output {
    std::string name;
    std::int64_t type;
    std::int64_t table;
    std::int64_t column;
  };

  explicit PostgresConnection(const PostgresAddress& address);

  void run_script(const std::string& statements) override;
  Query query(const std::string& sql, Arguments arguments = {}) override;
  Query stream(const std::string& sql, Arguments arguments = {}) override;
  std::int64_t execute(const std::string& sql, Arguments arguments = {}) override;
  bool in_transaction() const override;
  bool is_reading_query(const std::string& sql) override;
  void watch(Watcher watcher) override { watcher_ = std::move(watcher); }
  std::vector<std::string> plan_of(const std::string& sql) override;

  // Begins a transaction that sees the database as it is at its first query.
  void begin_read() { run_script(std::string(begin_reading)); }
  static constexpr std::string_view begin_reading =
      "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY";

  // The one in which CREATE TABLE makes tables. If there is none, that is an Error.
  std::string current_schema();
  bool has_table(const std::string& name) override {
    return integer("SELECT to_regclass(?) IS NOT NULL", {name}) != 0;
  }

  // Hands over each row of `select` in COPY's binary format, from its first cell's length on.
  void copy_out(const std::string& select, Arguments arguments,
                const std::function<void(const char* cells)>& take);
  // The same in the text format, a line at a time.
  void copy_lines(const std::string& select, const std::function<void(std::string_view)>& take);
  // Runs a COPY ... FROM STDIN, and returns the number of rows.
  std::int64_t copy_in(const std::string& copy, std::string_view data);
  // Within a transaction. Such rows go to the server many at a time, and before any other
  // statement, which is then the one to fail for them. `target` is "table (a, b)".
  void insert_later(const std::string& target, Arguments values);
  bool has_waiting_rows() const { return !waiting_.empty(); }
  // For a query to which those rows make no difference.
  Query query_aside(const std::string& sql, Arguments arguments);
  // Runs nothing.
  std::vector<Output> describe(const std::string& select);

 private:
  class Rows;
  using Result = std::unique_ptr<pg_result, void (*)(pg_result*)>;
  struct Prepared {
    std::string name;
    Parameters parameters;
  };

  Concrete concrete() override { return this; }
  pg_conn* handle() const { return handle_.get(); }
  void connect(const PostgresAddress& address);
  void send_waiting_rows();
  template <class Take>
  void receive_copy(const Take& take);
  // Unlike run_script(), this takes only one statement.
  Result run(const std::string& sql);
  Result run_unlogged(const std::string& sql);
  Result run(const std::string& sql, Arguments arguments);
  const Prepared& prepared(const std::string& sql);
  std::string with_literals(const std::string& sql, Arguments arguments) const;
  // The last result of what was sent, or the one that begins a COPY.
  Result finish(int was_sent);
  void wait_for_input();
  std::string last_error() const;
  [[noreturn]] void fail_with(const pg_result* result) const;

  std::string url_;
  ConnectionLog log_{take_postgres_token, url_};
  std::unique_ptr<pg_conn, void (*)(pg_conn*)> handle_;
  std::unordered_map<std::string, Prepared> statements_;
  std::size_t names_used_ = 0;
  Watcher watcher_;
  std::map<std::string, std::string> waiting_;  // by target, in COPY's text format
};

}  // namespace ehsx
