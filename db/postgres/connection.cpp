#include "db/postgres/connection.hpp"

#include <poll.h>

#include <array>
#include <boost/scope_exit.hpp>
#include <charconv>
#include <cstdlib>

#include "base/fail.hpp"
#include "base/text.hpp"
#include "db/postgres/libpq.hpp"
#include "db/postgres/types.hpp"

namespace ehsx {
namespace {

constexpr int oldest_server = 13;  // the first with 64-bit transaction IDs
constexpr std::size_t max_statements_kept = 500;
constexpr int rows_per_fetch = 2000;

// Whatever the server's defaults are, values are spelt alike, and a row that a policy would hide
// is an error rather than a gap.
constexpr const char* connection_settings =
    "SET client_encoding = 'UTF8'; SET DateStyle = 'ISO'; SET TimeZone = 'UTC';"
    "SET extra_float_digits = 3; SET standard_conforming_strings = on; SET row_security = off;"
    "SET default_transaction_isolation = 'read committed'; SET lock_timeout = '5s';"
    "SET IntervalStyle = 'postgres'; SET bytea_output = 'hex';"
    "SET cursor_tuple_fraction = 1; SET jit = off;";

// A run is one transaction, which lasts as long as its reader takes. Meanwhile another connection
// may have nothing to do.
std::string without_time_limits(int server_version) {
  std::string settings = "SET idle_in_transaction_session_timeout = 0;";
  if (server_version >= 14) settings += "SET idle_session_timeout = 0;";
  if (server_version >= 17) settings += "SET transaction_timeout = 0;";
  return settings;
}

ErrorCode code_of(std::string_view sql_state) {
  using enum ErrorCode;
  constexpr std::array<std::pair<std::string_view, ErrorCode>, 15> by_start{{{"55P03", Busy},
                                                                             {"28", Forbidden},
                                                                             {"3D", NotFound},
                                                                             {"40", Busy},
                                                                             {"42501", Forbidden},
                                                                             {"25006", Forbidden},
                                                                             {"42P07", Conflict},
                                                                             {"23", Conflict},
                                                                             {"2B", Conflict},
                                                                             {"54", LimitReached},
                                                                             {"22", BadData},
                                                                             {"42", BadData},
                                                                             {"0A", BadData},
                                                                             {"3F", NotFound},
                                                                             {"P0", BadData}}};
  for (const auto& [start, code] : by_start) {
    if (sql_state.starts_with(start)) return code;
  }
  return Io;
}

// A message about a value that does not fit quotes it, and it may be personal.
std::string without_values(std::string_view sql_state, std::string message) {
  const std::size_t first = message.find('"');
  const bool is_about_a_setting = sql_state == "22023";  // such as an unknown time zone
  if (!sql_state.starts_with("22") || is_about_a_setting || first == std::string::npos)
    return message;
  return message.replace(first, message.rfind('"') - first + 1, "the value");
}

std::int64_t rows_changed(pg_result* result) {
  return std::strtoll(LIBPQ(PQcmdTuples)(result), nullptr, 10);
}

// libpq takes texts that end at a NUL, and would cut them short.
std::string text_for_server(const Value& value) {
  std::string text = to_string(value);
  if (!text.contains('\0')) return text;
  fail(ErrorCode::BadInput, "PostgreSQL cannot hold a text with a NUL character; remove that");
}

std::string copy_text(const Value& value) {
  if (is_null(value)) return "\\N";
  std::string escaped;
  for (const char c : text_for_server(value)) {
    if (c == '\\' || c == '\t' || c == '\n' || c == '\r') escaped += '\\';
    escaped += c == '\n' ? 'n' : c == '\r' ? 'r' : c;
  }
  return escaped;
}

}  // namespace

// With a `cursor`, the rows come from the server a few thousand at a time.
class PostgresConnection::Rows final : public Query::Cursor {
 public:
  Rows(PostgresConnection& server, Result result, std::string cursor = {})
      : server_(server), result_(std::move(result)), cursor_(std::move(cursor)) {}

  bool next() override {
    if (++row_ < LIBPQ(PQntuples)(result_.get())) return true;
    if (cursor_.empty()) return false;
    result_ = server_.run(fmt::format("FETCH {} FROM {}", rows_per_fetch, cursor_));
    if (LIBPQ(PQntuples)(result_.get()) < rows_per_fetch)
      server_.run("CLOSE " + std::exchange(cursor_, {}));
    row_ = -1;
    return next();
  }

  int column_count() const override { return LIBPQ(PQnfields)(result_.get()); }
  bool is_blob(int /*column*/) const override { return false; }
  bool is_null(int column) const override {
    return LIBPQ(PQgetisnull)(result_.get(), row_, column) != 0;
  }

  std::int64_t integer(int column) const override {
    const std::string_view formatted = text(column);
    std::int64_t number = formatted == "t" ? 1 : 0;
    std::from_chars(formatted.begin(), formatted.end(), number);
    return number;
  }

  std::string_view text(int column) const override {
    return LIBPQ(PQgetvalue)(result_.get(), row_, column);
  }

  Value value(int column) const override {
    if (is_null(column)) return {};
    const Type type = type_with_oid(LIBPQ(PQftype)(result_.get(), column));
    std::string formatted(text(column));
    if (type == Type::Boolean) return formatted == "t";
    if ((type == Type::Date || type == Type::Timestamp) && formatted.ends_with("infinity"))
      return {};
    if (type == Type::Timestamp && formatted.ends_with("+00"))
      formatted = fmt::format("{}T{}Z", formatted.substr(0, 10),
                              formatted.substr(11, formatted.size() - 14));
    return parse_value(type, formatted).value_or(formatted);
  }

 private:
  PostgresConnection& server_;
  Result result_;
  std::string cursor_;
  int row_ = -1;
};

PostgresConnection::PostgresConnection(const PostgresAddress& address)
    : url_(address.url()), handle_(nullptr, LIBPQ(PQfinish)) {
  connect(address);
  const int version = LIBPQ(PQserverVersion)(handle()) / 10'000;
  if (version < oldest_server) {
    fail(ErrorCode::Usage, "{} is PostgreSQL {}, and ehsx needs {} or later", url_, version,
         oldest_server);
  }
  LIBPQ(PQsetNoticeProcessor)
  (handle(), [](void*, const char*) {}, nullptr);
  run_script(connection_settings + without_time_limits(version));
}

// A server that stops answering is given up after a minute.
void PostgresConnection::connect(const PostgresAddress& address) {
  std::map<std::string, std::string> settings = address.settings();
  settings.insert({{"fallback_application_name", "ehsx"},
                   {"keepalives_idle", "30"},
                   {"keepalives_interval", "10"},
                   {"keepalives_count", "3"}});
  if (std::getenv("PGCONNECT_TIMEOUT") == nullptr) settings.emplace("connect_timeout", "10");
  std::vector<const char*> keywords;
  std::vector<const char*> values;
  for (const auto& [keyword, value] : settings) {
    keywords.push_back(keyword.c_str());
    values.push_back(value.c_str());
  }
  keywords.push_back(nullptr);
  values.push_back(nullptr);
  handle_.reset(LIBPQ(PQconnectdbParams)(keywords.data(), values.data(), 0));
  if (LIBPQ(PQstatus)(handle()) == CONNECTION_OK) return;
  throw_if_interrupted();
  if (LIBPQ(PQconnectionNeedsPassword)(handle()) != 0) {
    fail(ErrorCode::Forbidden, "{} needs a password; put it in ~/.pgpass or PGPASSWORD", url_);
  }
  // libpq gives no code for a refused connection, and the server words it in its own language. So
  // if the server did answer ("FATAL:  ..."), it is asked again, for the code in place of the
  // words.
  const std::string refusal = last_error();
  constexpr std::string_view after_severity = ":  ";
  if (!refusal.contains(after_severity)) fail_with(nullptr);
  const PGVerbosity usual = LIBPQ(PQsetErrorVerbosity)(handle(), PQERRORS_SQLSTATE);
  LIBPQ(PQreset)(handle());
  LIBPQ(PQsetErrorVerbosity)(handle(), usual);
  if (LIBPQ(PQstatus)(handle()) == CONNECTION_OK) return;
  const std::string coded = last_error();
  const std::size_t code = coded.rfind(after_severity);
  fail(code == std::string::npos ? ErrorCode::Io
                                 : code_of(coded.substr(code + after_severity.size())),
       "{}: {}", url_, refusal);
}

std::string PostgresConnection::last_error() const {
  const std::vector<std::string> lines = split(LIBPQ(PQerrorMessage)(handle()), "\n");
  return lines.empty() ? "the connection was lost" : lines.front();
}

// The server's further details may quote a row, with its personal fields.
void PostgresConnection::fail_with(const pg_result* result) const {
  const auto field = LIBPQ(PQresultErrorField);
  if (const char* const state = field(result, PG_DIAG_SQLSTATE)) {
    const ErrorCode code = code_of(state);
    fail(code, "{}: {}{}", url_, without_values(state, field(result, PG_DIAG_MESSAGE_PRIMARY)),
         code == ErrorCode::Busy ? "; another program is in the way, so try again" : "");
  }
  fail(ErrorCode::Io, "{}: {}", url_, last_error());
}

void PostgresConnection::wait_for_input() {
  pollfd socket{.fd = LIBPQ(PQsocket)(handle()), .events = POLLIN};
  while (socket.fd >= 0 && !is_interrupted() && ::poll(&socket, 1, 100) <= 0) {
  }
  if (is_interrupted()) {
    // Otherwise the server would go on until it has something to send.
    const std::unique_ptr<PGcancel, void (*)(PGcancel*)> cancel(LIBPQ(PQgetCancel)(handle()),
                                                                LIBPQ(PQfreeCancel));
    std::array<char, 256> unread{};
    LIBPQ(PQcancel)(cancel.get(), unread.data(), unread.size());
    throw_if_interrupted();
  }
  if (LIBPQ(PQconsumeInput)(handle()) == 0) fail_with(nullptr);
}

PostgresConnection::Result PostgresConnection::finish(int was_sent) {
  if (was_sent != 1) fail_with(nullptr);
  Result last(nullptr, LIBPQ(PQclear));
  const auto status = [&] { return LIBPQ(PQresultStatus)(last.get()); };
  while (!last || (status() != PGRES_COPY_IN && status() != PGRES_COPY_OUT)) {
    while (LIBPQ(PQisBusy)(handle()) != 0) wait_for_input();
    Result next(LIBPQ(PQgetResult)(handle()), LIBPQ(PQclear));
    if (!next) break;
    if (!last || status() != PGRES_FATAL_ERROR) last = std::move(next);
  }
  if (status() == PGRES_FATAL_ERROR) fail_with(last.get());
  return last;
}

void PostgresConnection::run_script(const std::string& statements) {
  send_waiting_rows();
  const ConnectionLog::Timer timer{log_, statements};
  finish(LIBPQ(PQsendQuery)(handle(), statements.c_str()));
}

PostgresConnection::Result PostgresConnection::run(const std::string& sql) {
  const ConnectionLog::Timer timer{log_, sql};
  return run_unlogged(sql);
}

PostgresConnection::Result PostgresConnection::run_unlogged(const std::string& sql) {
  send_waiting_rows();
  return finish(
      LIBPQ(PQsendQueryParams)(handle(), sql.c_str(), 0, nullptr, nullptr, nullptr, nullptr, 0));
}

// Each `?` becomes a parameter of its own, so that the server finds each one's type by its place.
const PostgresConnection::Prepared& PostgresConnection::prepared(const std::string& sql) {
  if (const auto known = statements_.find(sql); known != statements_.end()) return known->second;
  if (statements_.size() > max_statements_kept) {
    run("DEALLOCATE ALL");
    statements_.clear();
  }
  Prepared statement{fmt::format("ehsx_{}", ++names_used_), Parameters(sql)};
  const std::string numbered =
      statement.parameters.with([](std::size_t index) { return fmt::format("${}", index + 1); });
  finish(LIBPQ(PQsendPrepare)(handle(), statement.name.c_str(), numbered.c_str(), 0, nullptr));
  return statements_.emplace(sql, std::move(statement)).first->second;
}

PostgresConnection::Result PostgresConnection::run(const std::string& sql, Arguments arguments) {
  if (arguments.empty()) return run(sql);
  send_waiting_rows();
  const ConnectionLog::Timer timer{log_, sql};
  const Prepared& statement = prepared(sql);
  std::vector<std::string> texts;
  std::ranges::transform(arguments, std::back_inserter(texts), text_for_server);
  std::vector<const char*> values;
  for (const std::size_t index : statement.parameters.arguments())
    values.push_back(is_null(arguments[index]) ? nullptr : texts[index].c_str());
  return finish(LIBPQ(PQsendQueryPrepared)(handle(), statement.name.c_str(),
                                           static_cast<int>(values.size()), values.data(), nullptr,
                                           nullptr, 0));
}

// COPY takes no parameters. Numbers stand bare, so that any width of integer compares with them.
std::string PostgresConnection::with_literals(const std::string& sql, Arguments arguments) const {
  std::string formatted = sql;
  if (const Parameters parameters(sql); !arguments.empty()) {
    formatted = parameters.with([&](std::size_t index) {
      const Value& value = arguments[parameters.arguments()[index]];
      if (std::holds_alternative<std::int64_t>(value)) return '(' + to_string(value) + ')';
      return is_null(value) ? std::string("NULL") : sql_text(text_for_server(value));
    });
  }
  if (watcher_) watcher_(sql, formatted);
  return formatted;
}

Query PostgresConnection::query(const std::string& sql, Arguments arguments) {
  return Query(std::make_unique<Rows>(*this, run(sql, arguments)));
}

Query PostgresConnection::stream(const std::string& sql, Arguments arguments) {
  const std::string cursor = fmt::format("ehsx_{}", ++names_used_);
  const std::string declaration =
      fmt::format("DECLARE {} NO SCROLL CURSOR FOR {}", cursor, with_literals(sql, arguments));
  return Query(std::make_unique<Rows>(*this, run(declaration), cursor));
}

std::int64_t PostgresConnection::execute(const std::string& sql, Arguments arguments) {
  return rows_changed(run(sql, arguments).get());
}

bool PostgresConnection::in_transaction() const {
  return LIBPQ(PQtransactionStatus)(handle()) == PQTRANS_INTRANS;
}

// One that writes and returns rows cannot stand in brackets, and a run is read-only anyway.
bool PostgresConnection::is_reading_query(const std::string& sql) { return !describe(sql).empty(); }

std::vector<std::string> PostgresConnection::plan_of(const std::string& sql) {
  return texts("EXPLAIN (COSTS OFF) " + sql);
}

std::string PostgresConnection::current_schema() {
  std::string schema = texts("SELECT current_schema()").front();
  if (!schema.empty()) return schema;
  fail(ErrorCode::NotFound, "{}: no schema on the search_path exists and may be used", url_);
}

// The server sends a message for each row.
template <class Take>
void PostgresConnection::receive_copy(const Take& take) {
  std::exception_ptr failure;
  while (true) {
    char* data = nullptr;
    const int size = LIBPQ(PQgetCopyData)(handle(), &data, 1);
    if (size < 0) break;
    if (size == 0) {
      wait_for_input();
      continue;
    }
    const std::unique_ptr<char, void (*)(void*)> owned(data, LIBPQ(PQfreemem));
    try {
      if (!failure) take(std::string_view(data, static_cast<std::size_t>(size)));
    } catch (...) {
      failure = std::current_exception();  // the connection is of no use until the COPY has ended
    }
  }
  finish(1);
  if (failure) std::rethrow_exception(failure);
}

// The format's header comes with the first row, and a count of -1 cells ends it.
void PostgresConnection::copy_out(const std::string& select, Arguments arguments,
                                  const std::function<void(const char*)>& take) {
  const ConnectionLog::Timer timer{log_, select};
  run_unlogged(
      fmt::format("COPY ({}) TO STDOUT (FORMAT binary)", with_literals(select, arguments)));
  std::size_t header_size = 19;
  receive_copy([&](std::string_view row) {
    const std::size_t first_cell = std::exchange(header_size, 0) + 2;
    if (row.size() > first_cell) take(&row[first_cell]);
  });
}

void PostgresConnection::copy_lines(const std::string& select,
                                    const std::function<void(std::string_view)>& take) {
  const ConnectionLog::Timer timer{log_, select};
  run_unlogged(fmt::format("COPY ({}\n) TO STDOUT", select));
  receive_copy(take);
}

std::int64_t PostgresConnection::copy_in(const std::string& copy, std::string_view data) {
  constexpr std::size_t bytes_per_message = 1 << 20;
  const ConnectionLog::Timer timer{log_, copy};
  run_unlogged(copy);
  for (std::size_t sent = 0; sent < data.size(); sent += bytes_per_message) {
    const std::string_view part = data.substr(sent, bytes_per_message);
    if (LIBPQ(PQputCopyData)(handle(), part.data(), static_cast<int>(part.size())) != 1)
      fail_with(nullptr);
  }
  return rows_changed(finish(LIBPQ(PQputCopyEnd)(handle(), nullptr)).get());
}

void PostgresConnection::insert_later(const std::string& target, Arguments values) {
  constexpr std::size_t max_bytes_waiting = 1 << 20;
  std::string& rows = waiting_[target];
  rows += join(values, "\t", copy_text) + '\n';
  if (rows.size() > max_bytes_waiting) send_waiting_rows();
}

void PostgresConnection::send_waiting_rows() {
  for (const auto& [target, rows] : std::exchange(waiting_, {}))
    copy_in("COPY " + target + " FROM STDIN", rows);
}

Query PostgresConnection::query_aside(const std::string& sql, Arguments arguments) {
  auto waiting = std::exchange(waiting_, {});
  BOOST_SCOPE_EXIT_ALL(&) { waiting_ = std::move(waiting); };
  return query(sql, arguments);
}

std::vector<PostgresConnection::Output> PostgresConnection::describe(const std::string& select) {
  finish(LIBPQ(PQsendPrepare)(handle(), "", select.c_str(), 0, nullptr));
  const Result described = finish(LIBPQ(PQsendDescribePrepared)(handle(), ""));
  const pg_result* const all = described.get();
  std::vector<Output> outputs;
  for (int i = 0; i < LIBPQ(PQnfields)(all); ++i) {
    outputs.push_back({LIBPQ(PQfname)(all, i), LIBPQ(PQftype)(all, i), LIBPQ(PQftable)(all, i),
                       LIBPQ(PQftablecol)(all, i)});
  }
  return outputs;
}

}  // namespace ehsx
