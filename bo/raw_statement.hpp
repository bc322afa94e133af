// A statement for loops over very many cells, and for asking SQLite about a statement.
#pragma once

#include <memory>
#include <string>

#include "bo/database.hpp"

struct sqlite3_stmt;

namespace ehsx {

// It must not outlive its Database.
class RawStatement {
 public:
  // `sql` must be one statement.
  RawStatement(Database& database, const std::string& sql, Arguments arguments = {});

  // Returns whether there is a row. After the last, it can be run again.
  bool step();
  sqlite3_stmt* handle() const { return statement_.get(); }

 private:
  Database* database_;
  std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt*)> statement_;
};

}  // namespace ehsx
