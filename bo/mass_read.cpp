#include "bo/mass_read.hpp"

#include <algorithm>

#include "bo/cells.hpp"
#include "bo/fail.hpp"

namespace ehsx {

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
    if (!append_cell(*++column, *cell, bytes))
      fail_bad_cell(*fields_[static_cast<std::size_t>(cell - cells.rbegin())], root_key,
                    text_of(*cell));
  }
  bytes_ += bytes;
  ++size_;
}

void NodeBatch::check_text(const Field& field) const {
  if (const auto row = first_row_not_utf8(column(field))) {
    fail_bad_cell(field, root_key(*row), column(field).get<std::string_view>(*row));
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
