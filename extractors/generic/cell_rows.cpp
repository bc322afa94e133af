#include "extractors/generic/cell_rows.hpp"

#include "bo/cells.hpp"
#include "bo/fail.hpp"

namespace ehsx {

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
    if (append_cell(*column, *cell, bytes)) continue;
    const auto place = static_cast<std::size_t>(column - columns_.data());
    fail_at(place == 0 ? 0 : size() - 1, place, text_of(*cell));
  }
  bytes_ += bytes;
}

void CellRows::finish() const {
  for (std::size_t place = 0; place < columns_.size(); ++place) {
    if (const auto row = first_row_not_utf8(columns_[place])) {
      fail_at(*row, place, columns_[place].get<std::string_view>(*row));
    }
  }
}

std::string CellRows::key_text(std::size_t row) const {
  std::vector<std::string> parts;
  for (std::size_t place = 0; place < key_count_; ++place) {
    const Value value = columns_[place].value(row);
    parts.push_back(fields_[place].name + ' ' +
                    (is_null(value) ? "NULL" : shown(to_string(value))));
  }
  return join(parts);
}

void CellRows::fail_at(std::size_t row, std::size_t place, std::string_view content) const {
  const Field& field = fields_[place];
  fail(ErrorCode::BadData, "{}.{}{}: {} is not {}; correct it, or give the column another type",
       source_, field.name, place < key_count_ ? "" : " at " + key_text(row),
       field.personal ? "the value" : shown(content), expected(field.type));
}

}  // namespace ehsx
