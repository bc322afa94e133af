// From SQLite's cells to typed columns. Each append returns false if the cell is not of the
// column's type. They are inline, because mass reads spend their own time here.
#pragma once

#include <sqlite3.h>

#include <cmath>
#include <optional>

#include "base/text.hpp"
#include "base/value_text.hpp"
#include "ehsx/package.hpp"
#include "store/schema.hpp"

namespace ehsx {

template <class T>
bool append_parsed(Column& column, const std::optional<T>& value) {
  if (value) column.append(*value);
  return value.has_value();
}

// Each call into SQLite counts here, so a text is asked for its type only if it has no bytes.
inline bool append_text(Column& column, sqlite3_value* cell, std::size_t& text_bytes) {
  const void* const start = sqlite3_value_blob(cell);
  if (start == nullptr && sqlite3_value_type(cell) == SQLITE_NULL) {
    column.append_null();
    return true;
  }
  const std::string_view text(start == nullptr ? "" : static_cast<const char*>(start),
                              static_cast<std::size_t>(sqlite3_value_bytes(cell)));
  switch (column.type()) {
    case Type::Date: return append_parsed(column, parse_date(text));
    case Type::Timestamp: return append_parsed(column, parse_timestamp(text));
    case Type::Decimal: return append_parsed(column, parse_decimal(text));
    default:
      column.append(text);
      text_bytes += text.size();
      return true;
  }
}

inline bool append_number(Column& column, sqlite3_value* cell) {
  const int stored = sqlite3_value_type(cell);
  if (stored == SQLITE_NULL) {
    column.append_null();
    return true;
  }
  if (column.type() == Type::Real) {
    const double number = sqlite3_value_double(cell);
    column.append(number);
    return (stored == SQLITE_FLOAT || stored == SQLITE_INTEGER) && std::isfinite(number);
  }
  const std::int64_t number = sqlite3_value_int64(cell);
  if (column.type() == Type::Integer) {
    column.append(number);
    return stored == SQLITE_INTEGER;
  }
  column.append(number == 1);
  return stored == SQLITE_INTEGER && (number == 0 || number == 1);
}

inline bool append_cell(Column& column, sqlite3_value* cell, std::size_t& text_bytes) {
  return is_stored_as_text(column.type()) ? append_text(column, cell, text_bytes)
                                          : append_number(column, cell);
}

// For NodeBatch::take(). Its cells stand last field first.
class ScannedRow {
 public:
  explicit ScannedRow(std::span<sqlite3_value*> cells) : next_(cells.data() + cells.size()) {}

  Key key() { return sqlite3_value_int64(*--next_); }
  bool append_to(Column& column, std::size_t& text_bytes) {
    return append_cell(column, *--next_, text_bytes);
  }
  std::optional<std::string> last_text() const { return std::string(text_of(*next_)); }

 private:
  sqlite3_value** next_;
};

// SQLite stores any bytes as text. Checking a whole column at once is far cheaper than by cell, if
// it is also made sure that no character lies across two cells.
inline std::optional<std::size_t> first_row_not_utf8(const Column& cells) {
  const std::string_view all = cells.text().view();
  if (all.empty()) return std::nullopt;
  bool sound = is_utf8(all);
  const auto* const starts = reinterpret_cast<const std::uint32_t*>(cells.values().data());
  for (std::size_t row = 0; row < cells.size() && starts[row] < all.size(); ++row)
    sound &= (static_cast<unsigned char>(all[starts[row]]) & 0xc0) != 0x80;
  for (std::size_t row = 0; row < cells.size() && !sound; ++row) {
    if (!is_utf8(cells.get<std::string_view>(row))) return row;
  }
  return std::nullopt;
}

}  // namespace ehsx
