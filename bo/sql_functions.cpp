#include "bo/sql_functions.hpp"

#include <sqlite3.h>

#include <array>
#include <boost/algorithm/hex.hpp>
#include <cstring>

#include "bo/hash.hpp"
#include "bo/pattern.hpp"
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

void covers_pattern(sqlite3_context* context, int /*count*/, sqlite3_value** cells) noexcept {
  if (sqlite3_value_type(cells[0]) == SQLITE_NULL) return;
  try {
    // SQLite keeps the compiled pattern for as long as the statement runs.
    const auto* const kept = static_cast<Pattern*>(sqlite3_get_auxdata(context, 1));
    auto fresh = kept == nullptr ? std::make_unique<Pattern>(text_of(cells[1])) : nullptr;
    const Pattern& pattern = kept == nullptr ? *fresh : *kept;
    sqlite3_result_int(context, pattern.matches(text_of(cells[0])) ? 1 : 0);
    if (!fresh) return;
    sqlite3_set_auxdata(context, 1, fresh.release(),
                        [](void* old) { delete static_cast<Pattern*>(old); });
  } catch (const std::exception& cause) {
    sqlite3_result_error(context, cause.what(), -1);
  }
}

void hash_key(sqlite3_context* context, int /*count*/, sqlite3_value** cells) {
  if (sqlite3_value_type(cells[0]) == SQLITE_NULL) return;
  sqlite3_result_int64(context, static_cast<Key>(hash_of(text_of(cells[0])) >> 1));
}

// The reverse of source_as_text().
void read_source(sqlite3_context* context, int /*count*/, sqlite3_value** cells) noexcept {
  const std::string_view spelt = text_of(cells[0]);
  if (spelt.empty()) return;
  const std::string text(spelt.substr(1));
  std::string bytes;
  // NOLINTBEGIN(performance-no-int-to-ptr)
  switch (spelt[0]) {
    case 'i': return sqlite3_result_int64(context, std::strtoll(text.c_str(), nullptr, 10));
    case 'r': return sqlite3_result_double(context, std::strtod(text.c_str(), nullptr));
    case 'b':
      boost::algorithm::unhex(text, std::back_inserter(bytes));
      return sqlite3_result_blob64(context, bytes.data(), bytes.size(), SQLITE_TRANSIENT);
    default:
      return sqlite3_result_text64(context, text.data(), text.size(), SQLITE_TRANSIENT,
                                   SQLITE_UTF8);
  }
  // NOLINTEND(performance-no-int-to-ptr)
}

void add_function(Database& database, const char* name, int arguments,
                  void (*call)(sqlite3_context*, int, sqlite3_value**)) {
  sqlite3_create_function(database.handle(), name, arguments, SQLITE_UTF8 | SQLITE_DETERMINISTIC,
                          nullptr, call, nullptr, nullptr);
}

}  // namespace

void add_store_functions(Database& database) {
  add_decimal_functions(database);
  add_function(database, "covers_pattern", 2, covers_pattern);
  add_function(database, "ehsx_key", 1, hash_key);
  add_function(database, "ehsx_source", 1, read_source);
}

void add_decimal_functions(Database& database) {
  sqlite3_create_collation(database.handle(), "decimal", SQLITE_UTF8, nullptr, compare_decimals);
  sqlite3_create_function(database.handle(), "decimal_sum", 1, SQLITE_UTF8 | SQLITE_DETERMINISTIC,
                          nullptr, nullptr, add_to_sum, give_sum);
  add_function(database, "decimal_add", 2, add_two);
}

}  // namespace ehsx
