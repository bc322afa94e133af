// A prepared statement. Use it in place of a Query in loops over very many cells, and to ask SQLite
// about a statement.
#pragma once

#include <sqlite3.h>

#include <memory>
#include <string>

#include "db/sqlite/connection.hpp"

namespace ehsx {

// It must not outlive its SqliteConnection.
class RawStatement {
 public:
  // `sql` must be one statement.
  RawStatement(SqliteConnection& database, const std::string& sql, Arguments arguments = {});

  // With `borrow`, texts are not copied, and must last until the statement has run.
  void bind_all(Arguments arguments, bool borrow);
  // One alternative of Value, or a string_view, for the `?` of that number.
  template <class T>
  void bind(int number, const T& value, bool borrow);

  // Returns whether there is a row. After the last, it can be run again.
  bool step();
  sqlite3_stmt* handle() const { return statement_.get(); }

 private:
  SqliteConnection* database_;
  std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt*)> statement_;
};

template <class T>
void RawStatement::bind(int number, const T& value, bool borrow) {
  int result = SQLITE_OK;
  if constexpr (std::is_same_v<T, Null>) {
    result = sqlite3_bind_null(handle(), number);
  } else if constexpr (std::is_integral_v<T>) {
    result = sqlite3_bind_int64(handle(), number, value);
  } else if constexpr (std::is_same_v<T, double>) {
    result = sqlite3_bind_double(handle(), number, value);
  } else if constexpr (std::is_convertible_v<T, std::string_view>) {
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    const sqlite3_destructor_type lifetime = borrow ? SQLITE_STATIC : SQLITE_TRANSIENT;
    result =
        sqlite3_bind_text64(handle(), number, value.data(), value.size(), lifetime, SQLITE_UTF8);
  } else {
    return bind(number, to_string(value), /*borrow=*/false);
  }
  if (result != SQLITE_OK) database_->fail_with_last_error();
}

}  // namespace ehsx
