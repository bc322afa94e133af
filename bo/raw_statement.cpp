#include "bo/raw_statement.hpp"

#include <sqlite3.h>

#include "bo/fail.hpp"
#include "bo/text.hpp"

namespace ehsx {
namespace {

int bind(sqlite3_stmt* statement, int place, const Value& value) {
  return std::visit(
      [&]<class T>(const T& held) {
        if constexpr (std::is_same_v<T, Null>) {
          return sqlite3_bind_null(statement, place);
        } else if constexpr (std::is_integral_v<T>) {
          return sqlite3_bind_int64(statement, place, held);
        } else if constexpr (std::is_same_v<T, double>) {
          return sqlite3_bind_double(statement, place, held);
        } else {
          const std::string text = to_string(value);
          // NOLINTNEXTLINE(performance-no-int-to-ptr)
          return sqlite3_bind_text64(statement, place, text.data(), text.size(), SQLITE_TRANSIENT,
                                     SQLITE_UTF8);
        }
      },
      value);
}

}  // namespace

RawStatement::RawStatement(Database& database, const std::string& sql, Arguments arguments)
    : database_(&database), statement_(nullptr, sqlite3_finalize) {
  sqlite3_stmt* prepared = nullptr;
  const char* rest = nullptr;
  if (sqlite3_prepare_v2(database.handle(), sql.c_str(), -1, &prepared, &rest) != SQLITE_OK) {
    database.fail_with_last_error();
  }
  statement_.reset(prepared);
  if (prepared == nullptr || !trim(rest).empty())
    fail(ErrorCode::Usage, "one SQL statement is expected");
  int place = 0;
  for (const Value& argument : arguments) {
    if (bind(prepared, ++place, argument) != SQLITE_OK) database.fail_with_last_error();
  }
}

bool RawStatement::step() {
  const int result = sqlite3_step(handle());
  if (result == SQLITE_ROW) return true;
  if (sqlite3_reset(handle()) != SQLITE_OK) database_->fail_with_last_error();
  return false;
}

}  // namespace ehsx
