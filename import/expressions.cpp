#include "import/expressions.hpp"

#include <sqlite3.h>

#include <cmath>

#include "base/fail.hpp"

namespace ehsx {
namespace {

void number(sqlite3_context* context, int /*count*/, sqlite3_value** cells) noexcept {
  if (sqlite3_value_type(cells[0]) != SQLITE_TEXT) return sqlite3_result_value(context, cells[0]);
  try {
    const double value =
        (*static_cast<Expressions::NumberReader*>(sqlite3_user_data(context)))(text_of(cells[0]));
    if (std::abs(value) < 1e15 && value == std::trunc(value)) {
      return sqlite3_result_int64(context, static_cast<std::int64_t>(value));
    }
    sqlite3_result_double(context, value);
  } catch (const std::exception& cause) {
    sqlite3_result_error(context, cause.what(), -1);
  }
}

}  // namespace

Expressions::Expressions(NumberReader read_number)
    : read_number_(std::move(read_number)), database_({}, Access::Read) {
  sqlite3_create_function(database_.handle(), "number", 1, SQLITE_UTF8, &read_number_, number,
                          nullptr, nullptr);
}

void Expressions::check(const std::string& select) {
  try {
    database_.query(select);
  } catch (const Error&) {
    fail(ErrorCode::BadInput, "{}; a column is written [Like This], a text 'like this'",
         sqlite3_errmsg(database_.handle()));
  }
}

Value Expressions::evaluate(const std::string& select, Arguments arguments) {
  Query row = database_.query(select, arguments);
  try {
    row.next();
  } catch (const Error&) {
    fail(ErrorCode::BadInput, "{}", sqlite3_errmsg(database_.handle()));
  }
  return row.value(0);
}

}  // namespace ehsx
