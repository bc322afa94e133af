#include "bo/sql_functions.hpp"

#include <sqlite3.h>

#include <array>
#include <cstring>

#include "bo/spelling.hpp"

namespace ehsx {
namespace {

int compare_decimals(void* /*unused*/, int left_size, const void* left, int right_size,
                     const void* right) {
  const auto amount = [](const void* text, int size) {
    return parse_decimal({static_cast<const char*>(text), static_cast<std::size_t>(size)});
  };
  const auto a = amount(left, left_size);
  const auto b = amount(right, right_size);
  return static_cast<int>(a > b) - static_cast<int>(a < b);
}

void give(sqlite3_context* context, Decimal amount) {
  std::array<char, longest_spelling> text{};
  const auto size = static_cast<int>(spell(text.data(), amount) - text.data());
  // NOLINTNEXTLINE(performance-no-int-to-ptr)
  sqlite3_result_text(context, text.data(), size, SQLITE_TRANSIENT);
}

// SQLite's memory is not aligned for a Decimal, so the sum is copied in and out.
void add_to_sum(sqlite3_context* context, int /*count*/, sqlite3_value** cells) {
  if (sqlite3_value_type(cells[0]) == SQLITE_NULL) return;
  const auto amount = parse_decimal(text_of(cells[0]));
  void* const kept = sqlite3_aggregate_context(context, sizeof(Decimal));
  if (kept == nullptr) return sqlite3_result_error_nomem(context);
  Decimal::Units sum = 0;
  std::memcpy(&sum, kept, sizeof sum);
  if (!amount || __builtin_add_overflow(sum, amount->units, &sum)) {
    return sqlite3_result_error(context, "decimal_sum() takes amounts such as 12.50", -1);
  }
  std::memcpy(kept, &sum, sizeof sum);
}

void give_sum(sqlite3_context* context) {
  const void* const kept = sqlite3_aggregate_context(context, 0);
  if (kept == nullptr) return;
  Decimal sum;
  std::memcpy(&sum.units, kept, sizeof sum.units);
  give(context, sum);
}

void add_two(sqlite3_context* context, int /*count*/, sqlite3_value** cells) {
  const auto a = parse_decimal(text_of(cells[0]));
  const auto b = parse_decimal(text_of(cells[1]));
  if (a && b) give(context, {a->units + b->units});
}

}  // namespace

void add_decimal_functions(Database& database) {
  sqlite3_create_collation(database.handle(), "decimal", SQLITE_UTF8, nullptr, compare_decimals);
  sqlite3_create_function(database.handle(), "decimal_sum", 1, SQLITE_UTF8 | SQLITE_DETERMINISTIC,
                          nullptr, nullptr, add_to_sum, give_sum);
  sqlite3_create_function(database.handle(), "decimal_add", 2, SQLITE_UTF8 | SQLITE_DETERMINISTIC,
                          nullptr, add_two, nullptr, nullptr);
}

}  // namespace ehsx
