#include "store/sqlite/block_decoder.hpp"

#include <ranges>

#include "bo/column_appender.hpp"
#include "store/sqlite/cells.hpp"

namespace ehsx {
namespace {

static_assert(page_slack >= Buffer::slack);

// The model's code for a user's, or any other text as it is.
std::string translated(const MappedColumn& column, const std::string& text) {
  const auto code = column.values.find(text);
  return code == column.values.end() ? text : code->second;
}

// Of a cell in an attached database that is not as our own store would hold it.
Value lenient_value(const StoredField& stored, StoredCell cell) {
  const Field& field = *stored.field;
  if (stored.mapped == nullptr || field.index < field.node->key_count) throw NeedsSql();
  // SQLite saves room by storing a whole real as an integer.
  if (const auto* const whole = std::get_if<std::int64_t>(&cell);
      whole != nullptr && stored.mapped->affinity == Affinity::Real)
    cell = static_cast<double>(*whole);
  if (field.type != Type::Text) {
    if (auto value = read_cell(field.type, cell, stored.mapped->unit)) return *std::move(value);
  } else if (const auto* const text = std::get_if<std::string_view>(&cell)) {
    return translated(*stored.mapped, std::string(*text));
  } else if (const auto* const whole = std::get_if<std::int64_t>(&cell)) {
    return translated(*stored.mapped, std::to_string(*whole));
  }
  throw NeedsSql();
}

[[gnu::noinline]] Value lenient_value(const StoredField& stored, RecordCell cell) {
  if (cell.is_null()) return {};
  if (cell.is_integer()) return lenient_value(stored, StoredCell(cell.integer()));
  if (cell.is_real()) return lenient_value(stored, StoredCell(cell.real()));
  if (cell.is_text()) return lenient_value(stored, StoredCell(cell.text()));
  throw NeedsSql();
}

// NULLs come at random. Where they read as zero anyway, it pays not to branch on them.
template <class T>
bool read_or_zero(const RecordCell& cell, T& value) {
  if constexpr (std::is_same_v<T, std::string_view>) {
    value = cell.text();
    return cell.is_null_or(CellType::Text);
  } else if constexpr (std::is_integral_v<T>) {
    return narrow_into(cell.integer(), value) && cell.is_null_or(CellType::Integer);
  } else {
    return cell.is_null() || read_into(cell, value);
  }
}

// Appends the next cell of each row, for as long as they are as our own store holds them. Returns
// how many were, and leaves the other records as they are.
template <class T>
[[gnu::flatten, gnu::noinline]] std::size_t decode_plain_cells(std::span<SqliteRecord> records,
                                                               CellType::Kind lacking,
                                                               Column& column) {
  ColumnAppender<T> out(column, records.size());
  for (SqliteRecord& record : records) {
    SqliteRecord rest = record;
    const RecordCell cell = rest.next(lacking);
    T value{};
    if (!read_or_zero(cell, value)) [[unlikely]]
      return static_cast<std::size_t>(&record - records.data());
    record.go_to(rest);
    out.add(value, !cell.is_null());
  }
  return records.size();
}

void decode_cells(std::span<SqliteRecord> records, const StoredField& stored, Column& column) {
  const CellType::Kind lacking = stored.has_default ? CellType::Other : CellType::Null;
  if (stored.mapped == nullptr || stored.mapped->values.empty()) {
    records = records.subspan(with_type(column.type(), [&]<class T>(std::type_identity<T>) {
      return decode_plain_cells<T>(records, lacking, column);
    }));
  }
  for (SqliteRecord& record : records)
    column.append_value(lenient_value(stored, record.next(lacking)));
}

void decode_keys(std::span<const Key> keys, const StoredField& stored, Column& column) {
  if (column.type() != Type::Integer) {
    for (const Key key : keys) column.append_value(lenient_value(stored, StoredCell(key)));
    return;
  }
  ColumnAppender<Key> out(column, keys.size());
  for (const Key key : keys) out.add(key, true);
}

}  // namespace

void decode_block(RowBlock block, const StoredNode& node, NodeBatch& batch) {
  using enum StoredField::From;
  const std::span<const StoredField> fields = node.fields;
  const std::size_t rows = block.keys.size();
  std::size_t next_cell = node.rows->is_index ? 1 : 0;
  for (const StoredField& stored : fields) {
    const Field& field = *stored.field;
    Column& column = batch.column(field);
    if (stored.from == Constant) {
      column.append_copies(stored.constant, rows);
    } else if (stored.from == Key) {
      decode_keys(block.keys, stored, column);
    } else {
      for (; next_cell < stored.cell; ++next_cell) {
        for (SqliteRecord& record : block.records) record.next();
      }
      // Two fields may come from one column.
      if (&stored != &fields.back() && std::next(&stored)->cell == stored.cell) {
        auto copies = std::ranges::to<std::vector>(block.records);
        decode_cells(copies, stored, column);
      } else {
        decode_cells(block.records, stored, column);
        ++next_cell;
      }
    }
    if (stored.is_required && column.valid().view().substr(column.size() - rows).contains('\0'))
      throw NeedsSql();
    if (first_row_not_utf8(column, column.size() - rows)) throw NeedsSql();
  }
  batch.count_appended();
}

}  // namespace ehsx
