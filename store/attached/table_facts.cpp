#include "store/attached/table_facts.hpp"

#include <algorithm>

#include "base/fail.hpp"
#include "base/json_list.hpp"
#include "base/text.hpp"
#include "db/postgres/types.hpp"
#include "store/dialects/catalog_dialect.hpp"

namespace ehsx {
namespace {

// A database may have thousands of tables, so all are listed only if the name finds none.
TableFacts find_table(Connection& database, const TableName& wanted,
                      const std::string& small_name) {
  std::vector<std::string> all;
  std::optional<TableFacts> found;
  for (Query row = database.query(catalog_dialect(database).tables_sql(), {small_name});
       row.next();) {
    const TableName name = table_in(row, 0);
    const bool is_visible = row.integer(3) != 0;
    all.push_back(is_visible ? name.name : name.schema + '.' + name.name);
    const bool is_in_reach = wanted.schema.empty() ? is_visible : name.schema == wanted.schema;
    if (is_in_reach &&
        (name.name == wanted.name || (!found && fold_case(name.name) == fold_case(wanted.name))))
      found = TableFacts{.name = name,
                         .can_be_captured = row.integer(2) != 0,
                         .may_be_read = row.integer(4) != 0,
                         .may_be_locked = row.integer(5) != 0};
  }
  if (found) return *found;
  if (!small_name.empty()) return find_table(database, wanted, "");
  fail(ErrorCode::NotFound, "there is no table {}; {}", shown(wanted.name),
       all.empty() ? "the database has none" : "there are " + printable(join(all), 600));
}

}  // namespace

std::string TableName::sql() const {
  return schema.empty() ? sql_name(name) : sql_name(schema) + '.' + sql_name(name);
}

bool can_be_key(const ColumnFacts& column) {
  return column.takes_anything() ||
         (column.type && (column.type != Type::Real || column.declared == "numeric"));
}

bool are_alike_keys(const ColumnFacts& a, const ColumnFacts& b) {
  const auto is_number = [](const ColumnFacts& column) {
    return column.is_integer() || column.declared == "numeric";
  };
  const auto can_spell = [&](const ColumnFacts& text, const ColumnFacts& other) {
    return is_text_type(text.declared) && (other.is_integer() || other.type == Type::Text);
  };
  return a.takes_anything() || a.declared == b.declared || (is_number(a) && is_number(b)) ||
         can_spell(a, b) || can_spell(b, a);
}

bool is_declared_for(const ColumnFacts& column, Type type) {
  using enum Type;
  if (type == Text || column.type == type) return true;
  if (type == Boolean) return column.type == Integer || column.type == Text;
  if (type == Date) return column.type == Timestamp;
  return (type == Real || type == Decimal) &&
         (column.type == Integer || column.type == Real || column.type == Decimal);
}

ColumnFacts column_in(const Query& row, const Dialect& dialect) {
  return {.name = std::string(row.text(0)),
          .declared = std::string(row.text(1)),
          .not_null = row.integer(2) != 0,
          .may_be_read = row.integer(3) != 0,
          .number = static_cast<int>(row.integer(4)),
          .dialect = &dialect};
}

TableName table_in(const Query& row, int first_column) {
  return {std::string(row.text(first_column)), std::string(row.text(first_column + 1))};
}

void TableFacts::add_index(const Query& row, std::string collation) {
  const ColumnNames names = list_from(row.text(0));  // an expression has no name
  indexed.push_back(names.front());
  index_collations.push_back(std::move(collation));
  if (row.integer(1) != 0 && !std::ranges::contains(names, "")) unique_keys.push_back(names);
}

const ColumnFacts* TableFacts::find(std::string_view column) const {
  auto found = std::ranges::find(columns, column, &ColumnFacts::name);
  if (found == columns.end()) {
    found = std::ranges::find(columns, fold_case(column),
                              [](const ColumnFacts& each) { return fold_case(each.name); });
  }
  return found == columns.end() ? nullptr : &*found;
}

bool TableFacts::is_unique(const ColumnNames& some) const {
  const auto is_among = [&](const std::string& each) { return std::ranges::contains(some, each); };
  return std::ranges::any_of(
      unique_keys, [&](const ColumnNames& key) { return std::ranges::all_of(key, is_among); });
}

ColumnNames TableFacts::without_partition_dates(ColumnNames key) const {
  if (key.size() == 1) return key;
  std::erase_if(key, [&](const std::string& column) {
    const std::optional<Type> type = find(column)->type;
    return std::ranges::contains(partitioned_by, column) &&
           (type == Type::Date || type == Type::Timestamp);
  });
  return key;
}

bool TableFacts::has_index(const std::string& column, const std::string& collation) const {
  for (std::size_t i = 0; i < indexed.size(); ++i) {
    if (indexed[i] == column && index_collations[i] == collation) return true;
  }
  return false;
}

TableFacts table_facts(Connection& database, const TableName& table) {
  TableFacts facts = find_table(database, table, ascii_lower(table.name));
  catalog_dialect(database).describe(database, facts);
  return facts;
}

std::vector<ForeignKey> foreign_keys(Connection& database) {
  std::vector<ForeignKey> keys;
  for (Query row = database.query(catalog_dialect(database).foreign_keys_sql()); row.next();) {
    keys.push_back(
        {table_in(row, 0), list_from(row.text(2)), table_in(row, 3), list_from(row.text(5))});
    // SQLite lets one refer to a column or a primary key that is not there.
    if (std::ranges::contains(keys.back().referenced, "")) keys.pop_back();
  }
  return keys;
}

}  // namespace ehsx
