#include "store/sqlite/functions.hpp"

#include <sqlite3.h>

#include <algorithm>
#include <array>
#include <boost/algorithm/hex.hpp>
#include <cstring>

#include "base/hash.hpp"
#include "base/json_list.hpp"
#include "base/key_range.hpp"
#include "base/pattern.hpp"
#include "base/value_text.hpp"
#include "store/attached/lenient_cells.hpp"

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

// As texts, 08:00:07.9Z would come before 08:00:07Z. Texts of one length are in order.
int compare_instants(void* /*unused*/, int left_size, const void* left, int right_size,
                     const void* right) {
  const std::string_view a(static_cast<const char*>(left), static_cast<std::size_t>(left_size));
  const std::string_view b(static_cast<const char*>(right), static_cast<std::size_t>(right_size));
  if (a.size() == b.size()) return a.compare(b);
  const auto order = parse_timestamp(a) <=> parse_timestamp(b);
  return static_cast<int>(std::is_gt(order)) - static_cast<int>(std::is_lt(order));
}

template <class T>
void give(sqlite3_context* context, T value) {
  std::array<char, max_value_text> text{};
  const auto size = static_cast<int>(format_value(text.data(), value) - text.data());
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
  if (a && b) give(context, Decimal{a->units + b->units});
}

// What `make` makes of a constant argument. SQLite keeps that for as long as the statement runs.
template <class T, class Make, class Use>
void with_prepared(sqlite3_context* context, int argument, Make make, Use use) noexcept {
  try {
    if (const auto* const kept = static_cast<T*>(sqlite3_get_auxdata(context, argument)))
      return use(*kept);
    auto fresh = std::make_unique<T>(make());
    use(*fresh);
    sqlite3_set_auxdata(context, argument, fresh.release(),
                        [](void* old) { delete static_cast<T*>(old); });
  } catch (const std::exception& cause) {
    sqlite3_result_error(context, cause.what(), -1);
  }
}

void covers_pattern(sqlite3_context* context, int /*count*/, sqlite3_value** cells) {
  if (sqlite3_value_type(cells[0]) == SQLITE_NULL) return;
  with_prepared<Pattern>(
      context, 1, [&] { return Pattern(text_of(cells[1])); },
      [&](const Pattern& pattern) {
        sqlite3_result_int(context, pattern.matches(text_of(cells[0])) ? 1 : 0);
      });
}

std::optional<StoredCell> stored_in(sqlite3_value* cell) {
  switch (sqlite3_value_type(cell)) {
    case SQLITE_NULL: return std::nullopt;
    case SQLITE_INTEGER: return std::int64_t{sqlite3_value_int64(cell)};
    case SQLITE_FLOAT: return sqlite3_value_double(cell);
    default: return text_of(cell);
  }
}

void covers_range(sqlite3_context* context, int /*count*/, sqlite3_value** cells) {
  const std::optional<StoredCell> stored = stored_in(cells[0]);
  if (!stored) return;
  const auto type = static_cast<Type>(sqlite3_value_int(cells[1]));
  const auto read_ends = [&] {
    std::vector<Value> ends;
    for (const std::string& end : list_from(text_of(cells[2])))
      ends.push_back(parse_value(type, end).value());
    return ends;
  };
  with_prepared<std::vector<Value>>(context, 2, read_ends, [&](const std::vector<Value>& ends) {
    const std::optional<Value> value =
        type == Type::Text ? Value(std::string(text_of(cells[0]))) : read_cell(type, *stored);
    if (value) sqlite3_result_int(context, is_in_a_range(ends, *value) ? 1 : 0);
  });
}

// A cell as our own store would hold it. One that does not fit becomes a blob of its text, so that
// the reader can report it and a selection can tell it from the others.
template <class T, Type type>
void convert_cell(sqlite3_context* context, int count, sqlite3_value** cells) {
  const std::optional<StoredCell> stored = stored_in(cells[0]);
  if (!stored) return;
  std::optional<TimeUnit> unit;
  if (count > 1) unit = static_cast<TimeUnit>(sqlite3_value_int(cells[1]));
  const std::optional<Value> value = read_cell(type, *stored, unit);
  if (!value) {
    const std::string_view text = text_of(cells[0]);
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    return sqlite3_result_blob64(context, text.data(), text.size(), SQLITE_TRANSIENT);
  }
  const T* const held = std::get_if<T>(&*value);
  if (held == nullptr) return;
  if constexpr (std::is_integral_v<T>) {
    sqlite3_result_int64(context, *held);
  } else if constexpr (std::is_same_v<T, double>) {
    sqlite3_result_double(context, *held);
  } else {
    give(context, *held);
  }
}

void hash_key(sqlite3_context* context, int /*count*/, sqlite3_value** cells) {
  if (sqlite3_value_type(cells[0]) == SQLITE_NULL) return;
  sqlite3_result_int64(context, static_cast<Key>(hash_of(text_of(cells[0])) >> 1));
}

// The reverse of source_as_text().
void read_source(sqlite3_context* context, int /*count*/, sqlite3_value** cells) noexcept {
  const std::string_view formatted = text_of(cells[0]);
  if (formatted.empty()) return;
  const std::string text(formatted.substr(1));
  std::string bytes;
  // NOLINTBEGIN(performance-no-int-to-ptr)
  switch (formatted[0]) {
    case 'i': return sqlite3_result_int64(context, std::strtoll(text.c_str(), nullptr, 10));
    case 'r': return sqlite3_result_double(context, std::strtod(text.c_str(), nullptr));
    case 'b': try { boost::algorithm::unhex(text, std::back_inserter(bytes));
      } catch (const boost::algorithm::hex_decode_error&) {
        return sqlite3_result_error(context, "the key is not in hexadecimal", -1);
      }
      return sqlite3_result_blob64(context, bytes.data(), bytes.size(), SQLITE_TRANSIENT);
    default:
      return sqlite3_result_text64(context, text.data(), text.size(), SQLITE_TRANSIENT,
                                   SQLITE_UTF8);
  }
  // NOLINTEND(performance-no-int-to-ptr)
}

void add_function(SqliteConnection& database, const char* name, int arguments,
                  void (*call)(sqlite3_context*, int, sqlite3_value**)) {
  sqlite3_create_function(database.handle(), name, arguments, SQLITE_UTF8 | SQLITE_DETERMINISTIC,
                          nullptr, call, nullptr, nullptr);
}

}  // namespace

void add_store_functions(SqliteConnection& database) {
  add_decimal_functions(database);
  add_function(database, "covers_pattern", 2, covers_pattern);
  add_function(database, "covers_range", 3, covers_range);
  sqlite3_create_collation(database.handle(), "instant", SQLITE_UTF8, nullptr, compare_instants);
  add_function(database, "ehsx_integer", 1, convert_cell<std::int64_t, Type::Integer>);
  add_function(database, "ehsx_real", 1, convert_cell<double, Type::Real>);
  add_function(database, "ehsx_decimal", 1, convert_cell<Decimal, Type::Decimal>);
  add_function(database, "ehsx_boolean", 1, convert_cell<bool, Type::Boolean>);
  for (const int arguments : {1, 2}) {
    add_function(database, "ehsx_date", arguments, convert_cell<Date, Type::Date>);
    add_function(database, "ehsx_timestamp", arguments, convert_cell<Timestamp, Type::Timestamp>);
  }
  add_function(database, "ehsx_key", 1, hash_key);
  add_function(database, "ehsx_source", 1, read_source);
}

void add_decimal_functions(SqliteConnection& database) {
  sqlite3_create_collation(database.handle(), "decimal", SQLITE_UTF8, nullptr, compare_decimals);
  sqlite3_create_function(database.handle(), "decimal_sum", 1, SQLITE_UTF8 | SQLITE_DETERMINISTIC,
                          nullptr, nullptr, add_to_sum, give_sum);
  add_function(database, "decimal_add", 2, add_two);
}

}  // namespace ehsx
