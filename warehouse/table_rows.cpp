#include "warehouse/table_rows.hpp"

#include <sqlite3.h>

#include "base/fail.hpp"
#include "base/value_text.hpp"
#include "extractors/batches.hpp"
#include "extractors/generic/cell_rows.hpp"
#include "store/sqlite/schema.hpp"

namespace ehsx {
namespace {

constexpr std::size_t cells_at_once = 1000;

std::span<const Field> stored_fields(const Structure& structure) {
  return std::span(structure).subspan(1);
}

std::string insert_sql(const std::string& table, const Structure& structure,
                       const std::string& constants, std::size_t rows,
                       const std::string& on_conflict) {
  const std::string row = fmt::format("({}{})", constants, placeholders(structure.size() - 1));
  // OR FAIL spares SQLite a journal for each statement. A failure ends the transaction anyway.
  return fmt::format("INSERT OR FAIL INTO {} VALUES {} {}", table, join(std::vector(rows, row)),
                     on_conflict);
}

}  // namespace

std::string stored_columns(const Structure& structure, std::string_view prefix) {
  return join(stored_fields(structure), ", ",
              [&](const Field& field) { return std::string(prefix) + sql_name(field.name); });
}

std::string column_definitions(const Structure& structure) {
  return join(stored_fields(structure), ",\n  ",
              [](const Field& field) { return typed_column_sql(field, false); });
}

RowInserter::RowInserter(SqliteConnection& database, const std::string& table,
                         const Structure& structure, const std::string& constants,
                         const std::string& on_conflict)
    : rows_at_once_(cells_at_once / structure.size()),
      many_(database, insert_sql(table, structure, constants, rows_at_once_, on_conflict)),
      one_(database, insert_sql(table, structure, constants, 1, on_conflict)),
      texts_(cells_at_once * max_value_text) {}

void RowInserter::add(const Package& package) {
  throw_if_interrupted();
  rows_.clear();
  for (std::size_t row = 0; row < package.size(); ++row) {
    if (!package.is_deletion(row)) rows_.push_back(row);
  }
  for (std::span<const std::size_t> rest = rows_; !rest.empty();) {
    const bool has_many = rest.size() >= rows_at_once_;
    const std::size_t count = has_many ? rows_at_once_ : 1;
    insert(has_many ? many_ : one_, package, rest.first(count));
    rest = rest.subspan(count);
  }
}

void RowInserter::insert(RawStatement& statement, const Package& package,
                         std::span<const std::size_t> rows) {
  sqlite3_clear_bindings(statement.handle());
  const std::span<const Column> columns = package.columns().subspan(1);
  char* spare = texts_.data();
  for (std::size_t index = 0; index < columns.size(); ++index) {
    const Column& column = columns[index];
    with_type(column.type(), [&]<class T>(std::type_identity<T>) {
      for (std::size_t i = 0; i < rows.size(); ++i) {
        if (column.is_null(rows[i])) continue;
        const auto number = static_cast<int>(i * columns.size() + index + 1);
        const T value = column.get<T>(rows[i]);
        if constexpr (std::is_arithmetic_v<T> || std::is_same_v<T, std::string_view>) {
          statement.bind(number, value, /*borrow=*/true);
        } else {
          char* const start = std::exchange(spare, format_value(spare, value));
          statement.bind(number, std::string_view(start, spare), /*borrow=*/true);
        }
      }
    });
  }
  statement.step();
}

void read_rows(SqliteConnection& database, const std::string& source, const Structure& structure,
               const std::string& from, Arguments arguments,
               const std::function<void(const Package&)>& visit) {
  CellRows cells(source, Structure(structure.begin() + 1, structure.end()), 1);
  Package rows(std::make_shared<const Structure>(structure));
  RawStatement select(database, fmt::format("SELECT {} {}", cells.select_list(), from), arguments);
  for (bool has_more = true; has_more;) {
    throw_if_interrupted();
    cells.clear();
    while (cells.bytes() < bytes_per_batch && (has_more = select.step())) cells.append(select);
    cells.move_into(rows);
    if (rows.size() > 0) visit(rows);
  }
}

}  // namespace ehsx
