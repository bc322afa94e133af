#include "db/odbc/connection.hpp"

#include <algorithm>
#include <array>
#include <condition_variable>
#include <thread>

#include "base/fail.hpp"
#include "db/odbc/rows.hpp"
#include "db/postgres/types.hpp"

namespace ehsx {
namespace {

constexpr SQLULEN login_seconds = 15;

OdbcProduct like_mysql(std::string_view name) {
  return {.name = name,
          .keywords = {{"CHARSET", "utf8mb4"}, {"NO_CACHE", "1"}},
          .set_up = {"SET time_zone = '+00:00'"},
          .uses_utf8 = true,
          .snapshot_obstacles = R"(
            SELECT count(*) FROM information_schema.tables
            WHERE table_schema = database() AND engine <> 'InnoDB')",
          .begin_snapshot = {"SET TRANSACTION ISOLATION LEVEL REPEATABLE READ",
                             "START TRANSACTION WITH CONSISTENT SNAPSHOT, READ ONLY"},
          .instant_type = "timestamp",
          // Otherwise it may cut a value that does not fit, or take an engine without transactions.
          .before_writes = "SET sql_mode = 'STRICT_ALL_TABLES,NO_ENGINE_SUBSTITUTION'",
          .better_types = {{Type::Text, "LONGTEXT"},
                           {Type::Boolean, "BOOL"},
                           {Type::Timestamp, "DATETIME(6)"}},
          .table_options = "ENGINE = InnoDB CHARACTER SET utf8mb4 COLLATE utf8mb4_bin",
          .holds_nul = true};
}

// The last stands for all others. Only MariaDB, PostgreSQL and SQLite have been tried.
const std::vector<OdbcProduct>& odbc_products() {
  static const std::vector<OdbcProduct> all{
      like_mysql("MariaDB"),
      like_mysql("MySQL"),
      {.name = "PostgreSQL",
       // Without the first two, the driver holds all rows in memory. With the third, it does not
       // put a savepoint around each statement.
       .keywords = {{"UseDeclareFetch", "1"},
                    {"Fetch", "5000"},
                    {"Protocol", "7.4-1"},
                    {"BoolsAsChar", "0"}},
       .set_up = {"SET TimeZone = 'UTC'", "SET cursor_tuple_fraction = 1"},
       .begin_snapshot = {"SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY"},
       .instant_type = "timestamptz",
       .before_writes = postgres_durable_commits,
       .current_schema = "SELECT current_schema()",
       .lists_rows = true},
      {.name = "SQLite",
       .uses_utf8 = true,
       .forbid_writes = "PRAGMA query_only = ON",
       .begin_snapshot = {"SELECT count(*) FROM sqlite_master"},
       .exceeds_declared_sizes = true},
      {.name = "Microsoft SQL Server",
       .snapshot_obstacles = R"(
         SELECT count(*) FROM sys.databases
         WHERE name = db_name() AND snapshot_isolation_state <> 1)",
       .begin_snapshot = {"SET TRANSACTION ISOLATION LEVEL SNAPSHOT"},
       .current_schema = "SELECT schema_name()",
       .better_types = {{Type::Text, "nvarchar(max)"}, {Type::Timestamp, "datetime2(6)"}}},
      {.name = "Oracle",
       .set_up = {"ALTER SESSION SET NLS_NUMERIC_CHARACTERS = '.,'",
                  "ALTER SESSION SET TIME_ZONE = 'UTC'"},
       .begin_snapshot = {"SET TRANSACTION READ ONLY"},
       .instant_type = "time zone",
       .current_schema = "SELECT sys_context('USERENV', 'CURRENT_SCHEMA') FROM dual"},
      {.name = "HDB", .current_schema = "SELECT current_schema FROM dummy"},
      {.name = "Snowflake", .current_schema = "SELECT current_schema()"},
      {}};
  return all;
}

// A driver does not return while the database is at work, so this tells it of interrupt().
std::jthread cancel_when_interrupted(const OdbcHandle& statement) {
  return std::jthread([&statement](const std::stop_token& stop) {
    std::mutex mutex;
    std::unique_lock lock(mutex);
    while (!stop.stop_requested() && !is_interrupted())
      std::condition_variable_any().wait_for(lock, stop, std::chrono::milliseconds{100},
                                             is_interrupted);
    if (!stop.stop_requested()) ODBC(SQLCancel)(statement.get());
  });
}

}  // namespace

// Only the driver can tell which database it is for, so further keywords take a second connection.
OdbcConnection::OdbcConnection(OdbcAddress address, Access access) : address_(std::move(address)) {
  connect(address_.connection_string());
  const std::string database = text_info(SQL_DBMS_NAME);
  product_ = &*std::ranges::find_if(
      odbc_products(), [&](const OdbcProduct& each) { return database.contains(each.name); });
  std::string further;
  for (const auto& [keyword, value] : product_->keywords) {
    if (!address_.has(keyword)) further += fmt::format("{}={};", keyword, value);
  }
  if (!further.empty()) connect(address_.connection_string() + further);
  for (const char* statement : product_->set_up) run(statement);
  const char* const last =
      access == Access::Read ? product_->forbid_writes : product_->before_writes;
  if (last != nullptr) run(last);
}

void OdbcConnection::connect(const std::string& connection_string) {
  handle_.emplace(SQL_HANDLE_DBC, environment_);
  ODBC(SQLSetConnectAttrW)(handle_->get(), SQL_ATTR_LOGIN_TIMEOUT, odbc_number(login_seconds), 0);
  handle_->check(ODBC(SQLDriverConnectW)(handle_->get(), nullptr,
                                         odbc_text(connection_string).data(), SQL_NTS, nullptr, 0,
                                         nullptr, SQL_DRIVER_NOPROMPT));
}

bool OdbcConnection::begin_read() {
  const bool has_obstacles = product_->snapshot_obstacles != nullptr &&
                             run(product_->snapshot_obstacles).at(0).at(0) != "0";
  // A driver may ignore the first.
  ODBC(SQLSetConnectAttrW)(handle_->get(), SQL_ATTR_ACCESS_MODE, odbc_number(SQL_MODE_READ_ONLY),
                           0);
  begin_transactions();
  if (has_obstacles) return false;
  for (const char* statement : product_->begin_snapshot) run(statement);
  return !product_->begin_snapshot.empty();
}

void OdbcConnection::end_read() {
  handle_->check(ODBC(SQLEndTran)(SQL_HANDLE_DBC, handle_->get(), SQL_ROLLBACK));
}

void OdbcConnection::begin_transactions() {
  handle_->check(ODBC(SQLSetConnectAttrW)(handle_->get(), SQL_ATTR_AUTOCOMMIT,
                                          odbc_number(SQL_AUTOCOMMIT_OFF), 0));
}

void OdbcConnection::commit() {
  handle_->check(ODBC(SQLEndTran)(SQL_HANDLE_DBC, handle_->get(), SQL_COMMIT));
}

void OdbcConnection::with_prepared(const std::string& sql,
                                   const std::function<void(const OdbcHandle&)>& use,
                                   std::size_t max_rows) {
  const ConnectionLog::Timer timer{log_, sql};
  const OdbcHandle statement(SQL_HANDLE_STMT, *handle_);
  const std::jthread watcher = cancel_when_interrupted(statement);
  ODBC(SQLSetStmtAttrW)(statement.get(), SQL_ATTR_MAX_ROWS, odbc_number(max_rows), 0);
  statement.check(ODBC(SQLPrepareW)(statement.get(), odbc_text(sql).data(), SQL_NTS));
  use(statement);
}

std::vector<std::string> OdbcConnection::columns_of(const std::string& select) {
  const OdbcHandle statement(SQL_HANDLE_STMT, *handle_);
  statement.check(ODBC(SQLPrepareW)(statement.get(), odbc_text(select).data(), SQL_NTS));
  return OdbcRows(*this, statement).names();
}

void OdbcConnection::query(const std::string& select, std::size_t max_rows,
                           const std::function<void(const OdbcRows&)>& visit) {
  const auto read = [&](const OdbcHandle& statement) {
    statement.check(ODBC(SQLExecute)(statement.get()));
    OdbcRows rows(*this, statement);
    rows.bind_columns();
    for (std::size_t count = 0; (max_rows == 0 || count < max_rows) && rows.next(); ++count)
      visit(rows);
  };
  // A prepared statement's rows come in binary form from some databases, so numbers are exact.
  with_prepared(select, read, max_rows);
}

std::vector<std::vector<std::string>> OdbcConnection::rows_of(
    const std::function<SQLRETURN(SQLHSTMT)>& call) {
  const OdbcHandle statement(SQL_HANDLE_STMT, *handle_);
  const std::jthread watcher = cancel_when_interrupted(statement);
  std::vector<std::vector<std::string>> all;
  if (!statement.check(call(statement.get()))) return all;
  for (OdbcRows rows(*this, statement); !rows.cells().empty() && rows.next();) {
    all.emplace_back();
    for (const OdbcRows::Cell& cell : rows.cells()) all.back().emplace_back(cell.text);
  }
  return all;
}

std::vector<std::vector<std::string>> OdbcConnection::run(const std::string& sql) {
  const ConnectionLog::Timer timer{log_, sql};
  return rows_of([&](SQLHSTMT statement) {
    return ODBC(SQLExecDirectW)(statement, odbc_text(sql).data(), SQL_NTS);
  });
}

std::string OdbcConnection::text_info(SQLUSMALLINT what) const {
  std::array<SQLWCHAR, 512> text{};
  handle_->check(ODBC(SQLGetInfoW)(handle_->get(), what, text.data(), sizeof text, nullptr));
  return from_odbc_text(text);
}

SQLUINTEGER OdbcConnection::flags_info(SQLUSMALLINT what) const {
  SQLUINTEGER flags = 0;
  ODBC(SQLGetInfoW)(handle_->get(), what, &flags, sizeof flags, nullptr);
  return flags;
}

SQLUSMALLINT OdbcConnection::short_info(SQLUSMALLINT what) const {
  SQLUSMALLINT answer = 0;
  handle_->check(ODBC(SQLGetInfoW)(handle_->get(), what, &answer, sizeof answer, nullptr));
  return answer;
}

std::string OdbcConnection::catalog_as_schema() const {
  return flags_info(SQL_SCHEMA_USAGE) == 0 && flags_info(SQL_CATALOG_USAGE) != 0
             ? text_info(SQL_DATABASE_NAME)
             : "";
}

}  // namespace ehsx
