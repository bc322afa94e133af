#include "db/sqlite/raw_statement.hpp"

#include "base/fail.hpp"
#include "base/text.hpp"

namespace ehsx {

RawStatement::RawStatement(SqliteConnection& database, const std::string& sql, Arguments arguments)
    : database_(&database), statement_(nullptr, sqlite3_finalize) {
  sqlite3_stmt* prepared = nullptr;
  const char* rest = nullptr;
  if (sqlite3_prepare_v2(database.handle(), sql.c_str(), -1, &prepared, &rest) != SQLITE_OK) {
    database.fail_with_last_error();
  }
  statement_.reset(prepared);
  if (prepared == nullptr || !trim(rest).empty())
    fail(ErrorCode::Usage, "one SQL statement is expected");
  bind_all(arguments, /*borrow=*/false);
}

void RawStatement::bind_all(Arguments arguments, bool borrow) {
  for (int number = 0; const Value& argument : arguments)
    std::visit([&](const auto& value) { this->bind(++number, value, borrow); }, argument);
}

bool RawStatement::step() {
  const int result = sqlite3_step(handle());
  if (result == SQLITE_ROW) return true;
  if (sqlite3_reset(handle()) != SQLITE_OK) database_->fail_with_last_error();
  return false;
}

}  // namespace ehsx
