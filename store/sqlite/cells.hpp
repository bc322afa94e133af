// From SQLite's cells to typed values, whether they come from a statement or from a page. It is all
// inline, because mass reads spend their own time here.
#pragma once

#include <sqlite3.h>

#include <cmath>
#include <optional>

#include "base/text.hpp"
#include "base/value_text.hpp"
#include "ehsx/package.hpp"
#include "store/schema.hpp"

namespace ehsx {

// A flag is 0 or 1.
template <class T>
bool narrow_into(std::int64_t number, T& value) {
  value = static_cast<T>(number);
  return value == number;
}

// Returns whether the cell holds a value of T, which is as for Column::get().
template <class T, class Cell>
bool read_into(const Cell& cell, T& value) {
  if constexpr (std::is_same_v<T, double>) {
    if (!cell.is_real() && !cell.is_integer()) return false;
    value = cell.is_real() ? cell.real() : static_cast<double>(cell.integer());
    return std::isfinite(value);
  } else if constexpr (std::is_integral_v<T>) {
    return cell.is_integer() && narrow_into(cell.integer(), value);
  } else if constexpr (std::is_same_v<T, std::string_view>) {
    value = cell.text();
    return cell.is_text();
  } else {
    return cell.is_text() && parse_into(cell.text(), value);
  }
}

// A cell of a statement, for read_into(). SQLite gives a text for whatever is not NULL.
class StatementCell {
 public:
  explicit StatementCell(sqlite3_value* cell) : cell_(cell), type_(sqlite3_value_type(cell)) {}

  bool is_null() const { return type_ == SQLITE_NULL; }
  bool is_integer() const { return type_ == SQLITE_INTEGER; }
  bool is_real() const { return type_ == SQLITE_FLOAT; }
  bool is_text() const { return !is_null(); }

  std::int64_t integer() const { return sqlite3_value_int64(cell_); }
  double real() const { return sqlite3_value_double(cell_); }
  std::string_view text() const { return text_of(cell_); }

 private:
  sqlite3_value* cell_;
  int type_;
};

// Appends nothing and returns false if the cell is not of the column's type.
inline bool append_cell(Column& column, sqlite3_value* stored, std::size_t& text_bytes) {
  const StatementCell cell(stored);
  if (cell.is_null()) {
    column.append_null();
    return true;
  }
  return with_type(column.type(), [&]<class T>(std::type_identity<T>) {
    T value{};
    if (!read_into(cell, value)) return false;
    column.append(value);
    if constexpr (std::is_same_v<T, std::string_view>) text_bytes += value.size();
    return true;
  });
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

// SQLite stores any bytes as text. Checking many rows at once is far cheaper than by cell, if it is
// also made sure that no character lies across two cells.
inline std::optional<std::size_t> first_row_not_utf8(const Column& cells, std::size_t first = 0) {
  const std::string_view all = cells.text().view();
  const std::string_view checked = all.substr(cells.text_size(0, first));
  if (is_ascii(checked)) return std::nullopt;
  bool sound = is_utf8(checked);
  const auto* const starts = reinterpret_cast<const std::uint32_t*>(cells.values().data());
  for (std::size_t row = first; row < cells.size() && starts[row] < all.size(); ++row)
    sound &= (all[starts[row]] & 0xc0) != 0x80;
  for (std::size_t row = first; row < cells.size() && !sound; ++row) {
    if (!is_utf8(cells.get<std::string_view>(row))) return row;
  }
  return std::nullopt;
}

}  // namespace ehsx
