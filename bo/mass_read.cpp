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

// Returns false if the cell holds no value of the column's type.
bool append_cell(Column& column, sqlite3_value* cell, std::size_t& text_bytes) {
  const int stored = sqlite3_value_type(cell);
  if (stored == SQLITE_NULL) {
    column.append_null();
    return true;
  }
  switch (column.type()) {
    case Type::Text: {
      const std::string_view text = text_of(cell);
      column.append(text);
      text_bytes += text.size();
      return true;
    }
    case Type::Integer:
      column.append<std::int64_t>(sqlite3_value_int64(cell));
      return stored == SQLITE_INTEGER;
    case Type::Real: {
      const double number = sqlite3_value_double(cell);
      column.append(number);
      return (stored == SQLITE_FLOAT || stored == SQLITE_INTEGER) && std::isfinite(number);
    }
    case Type::Boolean: {
      const std::int64_t flag = sqlite3_value_int64(cell);
      column.append(flag == 1);
      return stored == SQLITE_INTEGER && (flag == 0 || flag == 1);
    }
    case Type::Decimal: return append_parsed(column, parse_decimal(text_of(cell)));
    case Type::Date: return append_parsed(column, parse_date(text_of(cell)));
    case Type::Timestamp: return append_parsed(column, parse_timestamp(text_of(cell)));
  }
  return false;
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
  select_ = fmt::format("SELECT emit({}) ", join(fields_, ", ", [](const Field* field) {
                          return "t." + sql_name(field->name);
                        }));
}

std::optional<Key> NodeBatch::read(Database& database, const KeyRanges& ranges,
                                   std::size_t budget) {
  truncate(0);
  bytes_ = 0;
  if (ranges.empty()) return std::nullopt;

  std::optional<Key> unread;
  const RangeClause rows(*node_, ranges, RangeClause::Order::ByKey);
  database.scan(select_ + rows.sql, rows.arguments, [&](std::span<sqlite3_value*> cells) {
    if (bytes_ > budget) {
      const Key next = sqlite3_value_int64(cells[root_key_index]);
      if (next != root_key(size_ - 1)) unread = next;
    }
    if (!unread) append_row(cells);
    return !unread;
  });
  for (const Field* field : fields_) check_text(*field);
  return unread;
}

void NodeBatch::append_row(std::span<sqlite3_value*> cells) {
  std::size_t bytes = cells.size() * bytes_per_cell;
  for (std::size_t i = 0; i < cells.size(); ++i) {
    if (!append_cell(columns_[i], cells[i], bytes)) {
      fail_bad_cell(*fields_[i], sqlite3_value_int64(cells[root_key_index]), text_of(cells[i]));
    }
  }
  bytes_ += bytes;
  ++size_;
}

// SQLite stores any bytes as text. Checking a whole column at once is far cheaper than by cell.
void NodeBatch::check_text(const Field& field) const {
  const Column& cells = column(field);
  if (is_ascii(cells.text().view())) return;
  const bool sound_as_one = is_utf8(cells.text().view());
  for (std::size_t row = 0; row < size_; ++row) {
    const auto text = cells.get<std::string_view>(row);
    if (sound_as_one ? !text.empty() && continues_character(text.front()) : !is_utf8(text)) {
      fail_bad_cell(field, root_key(row), text);
    }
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
