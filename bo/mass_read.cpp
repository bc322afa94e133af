#include "bo/mass_read.hpp"

#include <sqlite3.h>

#include <algorithm>
#include <cmath>

#include "bo/fail.hpp"
#include "bo/schema.hpp"
#include "bo/spelling.hpp"
#include "bo/text.hpp"

namespace ehsx {
namespace {

constexpr std::size_t bytes_per_cell = 8;  // beside its text; near enough for a budget

template <class T>
bool append_parsed(Column& column, const std::optional<T>& value) {
  if (value) column.append(*value);
  return value.has_value();
}

// Each call into SQLite counts here, so a text is asked for its type only if it has no bytes.
bool append_text(Column& column, sqlite3_value* cell, std::size_t& text_bytes) {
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

bool append_number(Column& column, sqlite3_value* cell) {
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

bool continues_character(char byte) { return (static_cast<unsigned char>(byte) & 0xc0) == 0x80; }

}  // namespace

std::optional<KeyRange> all_root_keys(Database& database) {
  Query ends = database.query(
      "SELECT (SELECT min(root_key) FROM incident), (SELECT max(root_key) FROM incident)");
  if (!ends.next() || ends.is_null(0)) return std::nullopt;
  return KeyRange{ends.integer(0), ends.integer(1)};
}

NodeBatch::NodeBatch(const Node& node, const std::vector<const Field*>& fields)
    : node_(&node), place_(node.fields.size(), absent) {
  for (const Field& field : node.fields) {
    if (field.index >= node.key_count && std::ranges::count(fields, &field) == 0) continue;
    place_[field.index] = fields_.size();
    fields_.push_back(&field);
    columns_.emplace_back(field.type);
  }
  // Last field first: SQLite then goes through a row's header once, rather than bit by bit.
  const std::vector backwards(fields_.rbegin(), fields_.rend());
  select_ = fmt::format("SELECT emit({}) ", join(backwards, ", ", [](const Field* field) {
                          return "t." + sql_name(field->name);
                        }));
}

std::optional<Key> NodeBatch::read(Database& database, const KeyRanges& ranges,
                                   std::size_t budget) {
  truncate(0);
  bytes_ = 0;
  if (ranges.empty()) return std::nullopt;

  std::optional<Key> unread;
  const Key highest = ranges.back().high;
  const RangeClause rows(*node_, fields_, ranges, RangeClause::Order::ByKeyUnbounded);
  database.scan(select_ + rows.sql, rows.arguments, [&](std::span<sqlite3_value*> cells) {
    const Key key = sqlite3_value_int64(cells.back());
    if (key > highest) return false;
    if (bytes_ > budget && key != root_key(size_ - 1)) {
      unread = key;
      return false;
    }
    append_row(key, cells);
    return true;
  });
  for (const Field* field : fields_) check_text(*field);
  return unread;
}

// The tables make sure that keys are integers.
inline void NodeBatch::append_row(Key root_key, std::span<sqlite3_value*> cells) {
  std::size_t bytes = cells.size() * bytes_per_cell;
  Column* column = columns_.data();
  auto cell = cells.rbegin();
  column->append(root_key);
  for (std::size_t keys = node_->key_count; keys > 1; --keys) {
    (++column)->append<Key>(sqlite3_value_int64(*++cell));
  }
  while (++cell != cells.rend()) {
    const bool sound = is_stored_as_text((++column)->type()) ? append_text(*column, *cell, bytes)
                                                             : append_number(*column, *cell);
    if (!sound)
      fail_bad_cell(*fields_[static_cast<std::size_t>(cell - cells.rbegin())], root_key,
                    text_of(*cell));
  }
  bytes_ += bytes;
  ++size_;
}

// SQLite stores any bytes as text. Checking a whole column at once is far cheaper than by cell, if
// it is also made sure that no character lies across two cells.
void NodeBatch::check_text(const Field& field) const {
  const Column& cells = column(field);
  const std::string_view all = cells.text().view();
  if (all.empty()) return;
  bool sound = is_utf8(all);
  const auto* const starts = reinterpret_cast<const std::uint32_t*>(cells.values().data());
  for (std::size_t row = 0; row < size_ && starts[row] < all.size(); ++row)
    sound &= !continues_character(all[starts[row]]);
  for (std::size_t row = 0; row < size_ && !sound; ++row) {
    const auto text = cells.get<std::string_view>(row);
    if (!is_utf8(text)) fail_bad_cell(field, root_key(row), text);
  }
}

void NodeBatch::cut_at(Key root_key) {
  std::size_t rows = size_;
  while (rows > 0 && this->root_key(rows - 1) >= root_key) --rows;
  truncate(rows);
}

void NodeBatch::truncate(std::size_t rows) {
  for (Column& column : columns_) column.truncate(rows);
  size_ = rows;
}

}  // namespace ehsx
