#include "extractors/generic/cell_rows.hpp"

#include "base/fail.hpp"
#include "store/mass_read.hpp"
#include "store/sqlite/cells.hpp"

namespace ehsx {
namespace {

// SQL often gives a number as text, or a whole one as a real. Takes the place of the failed append.
bool convert_last(Column& column, sqlite3_value* cell) {
  if (is_stored_as_text(column.type())) return false;
  std::string_view text = text_of(cell);
  if (text.ends_with(".0")) text.remove_suffix(2);
  const std::optional<Value> value = parse_value(column.type(), text);
  if (!value) return false;
  column.append_value(*value);
  return true;
}

}  // namespace

CellRows::CellRows(std::string source, Structure fields, std::size_t key_count)
    : source_(std::move(source)), fields_(std::move(fields)), key_count_(key_count) {
  columns_.reserve(fields_.size());
  for (const Field& field : fields_) columns_.emplace_back(field.type);
}

std::string CellRows::select_list() const {
  return join(Structure(fields_.rbegin(), fields_.rend()), ", ",
              [](const Field& field) { return "t." + sql_name(field.name); });
}

void CellRows::clear() {
  for (Column& column : columns_) column.truncate(0);
  bytes_ = 0;
}

void CellRows::append(std::span<sqlite3_value*> cells) {
  std::size_t bytes = cells.size() * bytes_per_cell;
  Column* column = columns_.data();
  for (auto cell = cells.rbegin(); cell != cells.rend(); ++cell, ++column) {
    if (append_cell(*column, *cell, bytes) || convert_last(*column, *cell)) continue;
    const auto index = static_cast<std::size_t>(column - columns_.data());
    fail_at(index == 0 ? 0 : size() - 1, index, text_of(*cell));
  }
  bytes_ += bytes;
}

void CellRows::finish() const {
  for (std::size_t index = 0; index < columns_.size(); ++index) {
    if (const auto row = first_row_not_utf8(columns_[index])) {
      fail_at(*row, index, columns_[index].get<std::string_view>(*row));
    }
  }
}

void CellRows::append(const RawStatement& statement) {
  row_.resize(columns_.size());
  for (std::size_t i = 0; i < row_.size(); ++i)
    row_[i] = sqlite3_column_value(statement.handle(), static_cast<int>(i));
  append(row_);
}

void CellRows::move_into(Package& package) {
  finish();
  Column& modes = package.columns()[Package::record_mode];
  modes.truncate(std::min(modes.size(), size()));
  while (modes.size() < size()) modes.append(std::string_view("U"));
  std::ranges::swap_ranges(columns_, package.columns().subspan(1));
}

std::string CellRows::key_text(std::size_t row) const {
  std::vector<std::string> parts;
  for (std::size_t index = 0; index < key_count_; ++index) {
    const Value value = columns_[index].value(row);
    parts.push_back(fields_[index].name + ' ' +
                    (is_null(value) ? "NULL" : shown(to_string(value))));
  }
  return join(parts);
}

void CellRows::fail_at(std::size_t row, std::size_t index, std::string_view content) const {
  const Field& field = fields_[index];
  fail(ErrorCode::BadData, "{}.{}{}: {} is not {}; correct it, or give the column another type",
       source_, field.name, index < key_count_ ? "" : " at " + key_text(row),
       field.personal ? "the value" : shown(content), expected(field.type));
}

}  // namespace ehsx
