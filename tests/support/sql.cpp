#include "tests/support/sql.hpp"

#include <SQLiteCpp/SQLiteCpp.h>
#include <fmt/core.h>
#include <libpq-fe.h>

#include <cstdlib>
#include <random>

namespace ehsx::test {
namespace {

using Result = std::unique_ptr<PGresult, void (*)(PGresult*)>;

Result result_of(PGconn* server, const std::string& statements) {
  Result result(PQexec(server, statements.c_str()), PQclear);
  if (*PQerrorMessage(server) != '\0') throw std::runtime_error(PQerrorMessage(server));
  return result;
}

void add_cell(std::string& text, int row, int column, const std::string& cell) {
  text += (column > 0 ? "," : row > 0 ? "; " : "") + cell;
}

constexpr const char* as_superuser = "postgresql://";

}  // namespace

Sql::Sql(const std::string& database) : server_(nullptr, PQfinish) {
  if (database.starts_with("postgresql://")) {
    server_.reset(PQconnectdb(database.c_str()));
    PQsetNoticeProcessor(server_.get(), [](void*, const char*) {}, nullptr);
    if (PQstatus(server_.get()) != CONNECTION_OK)
      throw std::runtime_error(PQerrorMessage(server_.get()));
    return;
  }
  file_ = std::make_unique<SQLite::Database>(database, SQLite::OPEN_READWRITE | SQLite::OPEN_CREATE,
                                             10'000);
  run("PRAGMA synchronous = OFF");
}

Sql::~Sql() = default;

void Sql::run(const std::string& statements) {
  if (server_) {
    result_of(server_.get(), statements);
  } else {
    file_->exec(statements);
  }
}

std::string Sql::rows(const std::string& select) {
  std::string text;
  if (server_) {
    const Result all = result_of(server_.get(), select);
    for (int row = 0; row < PQntuples(all.get()); ++row) {
      for (int i = 0; i < PQnfields(all.get()); ++i)
        add_cell(text, row, i,
                 PQgetisnull(all.get(), row, i) != 0 ? "~" : PQgetvalue(all.get(), row, i));
    }
    return text;
  }
  SQLite::Statement query(*file_, select);
  for (int row = 0; query.executeStep(); ++row) {
    for (int i = 0; i < query.getColumnCount(); ++i)
      add_cell(text, row, i, query.isColumnNull(i) ? "~" : query.getColumn(i).getString());
  }
  return text;
}

std::string Sql::refusal(const std::string& statements) {
  try {
    run(statements);
    return {};
  } catch (const std::runtime_error& refused) {
    return refused.what();
  }
}

bool has_server() { return std::getenv("EHSX_TEST_SERVER") != nullptr; }

ServerDatabase::ServerDatabase() : name_(fmt::format("test_{:x}", std::random_device()())) {
  Sql server(as_superuser);
  for (const char* which : {"owner", "other"})
    server.run(
        fmt::format("CREATE ROLE {} LOGIN PASSWORD '{}'", role(which), std::getenv("PGPASSWORD")));
  server.run(fmt::format("CREATE DATABASE {} OWNER {}", name_, role("owner")));
}

ServerDatabase::~ServerDatabase() {
  const std::unique_ptr<PGconn, void (*)(PGconn*)> server(PQconnectdb(as_superuser), PQfinish);
  for (const std::string& what :
       {"DATABASE " + name_ + " WITH (FORCE)", "ROLE " + role("owner") + ", " + role("other")})
    PQclear(PQexec(server.get(), ("DROP " + what).c_str()));
}

std::string ServerDatabase::url(const std::string& which) const {
  return fmt::format("postgresql://{}@localhost:{}/{}", role(which), std::getenv("PGPORT"), name_);
}

}  // namespace ehsx::test
