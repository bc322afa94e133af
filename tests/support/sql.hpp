// Connections of another program: nothing of ehsx is in them.
#pragma once

#include <memory>
#include <string>

struct pg_conn;

namespace SQLite {
class Database;
}

namespace ehsx::test {

class Sql {
 public:
  // A SQLite file, or a postgresql:// URL.
  explicit Sql(const std::string& database);
  ~Sql();

  void run(const std::string& statements);
  // As "a,b; c,d", with "~" for NULL.
  std::string rows(const std::string& select);
  // The database's message, or "" if it went through.
  std::string refusal(const std::string& statements);

 private:
  std::unique_ptr<SQLite::Database> file_;
  std::unique_ptr<pg_conn, void (*)(pg_conn*)> server_;
};

// Whether the tests run within `./run test`, which starts a throwaway PostgreSQL.
bool has_server();
inline constexpr const char* no_server = "PostgreSQL is started by './run test'";

// A new database there, owned by a new role that is no superuser. Both go with this object.
class ServerDatabase {
 public:
  ServerDatabase();
  ~ServerDatabase();

  // Of the owner, or of a second role that has no rights at first.
  std::string url(const std::string& which = "owner") const;
  std::string role(const std::string& which) const { return name_ + '_' + which; }

 private:
  std::string name_;
};

}  // namespace ehsx::test
