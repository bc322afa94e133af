#include "delivery/tables/table.hpp"

#include <algorithm>

#include "base/join.hpp"

namespace ehsx {

ReceiverTable::ReceiverTable(TableDatabase& database, std::string plain_name, Structure fields,
                             std::vector<std::string> key)
    : database_(database),
      plain_name_(std::move(plain_name)),
      sql_(database.table_sql(plain_name_)),
      fields_(std::make_shared<const Structure>(std::move(fields))),
      key_(std::move(key)) {}

std::string ReceiverTable::definition_of(const Field& field) const {
  return database_.column_sql(field.name) + ' ' +
         database_.type_sql(field, std::ranges::contains(key_, field.name));
}

std::string ReceiverTable::definition() const {
  return join(*fields_, ", ", [&](const Field& field) { return definition_of(field); });
}

std::string ReceiverTable::key_sql() const {
  return join(key_, ", ", [&](const std::string& name) { return database_.column_sql(name); });
}

void ReceiverTable::create() { database_.create(sql_, definition(), key_sql()); }

std::vector<std::string> ReceiverTable::retyped_since(
    const std::vector<std::string>& definitions) const {
  std::vector<std::string> retyped;
  for (const Field& field : *fields_) {
    const std::string column = database_.column_sql(field.name);
    const auto earlier = std::ranges::find_if(
        definitions, [&](const std::string& each) { return each.contains(column + ' '); });
    if (earlier != definitions.end() && !(*earlier + ", ").contains(definition_of(field) + ", "))
      retyped.push_back(column);
  }
  return retyped;
}

// SQL Server and Oracle refuse the word COLUMN after ADD, and no database needs it.
void ReceiverTable::adapt(const std::vector<std::string>& retyped) {
  const std::vector<std::string> present = database_.columns_of(plain_name_);
  for (const Field& field : *fields_) {
    const std::string column = database_.column_sql(field.name);
    if (std::ranges::contains(present, column)) {
      if (!std::ranges::contains(retyped, column)) continue;
      database_.alter(sql_, "DROP COLUMN " + column);
    }
    database_.alter(sql_, "ADD " + definition_of(field));
  }
}

void ReceiverTable::add_key() {
  if (!key_.empty()) database_.add_key(sql_, key_sql());
}

void ReceiverTable::clear() { database_.run("DELETE FROM " + sql_); }

void ReceiverTable::delete_incidents_of(const Package& package) {
  std::vector<Key> root_keys;
  for (std::size_t row = 0; row < package.size(); ++row) {
    const auto key = package.columns()[Package::root_key].get<Key>(row);
    if (root_keys.empty() || root_keys.back() != key) root_keys.push_back(key);
  }
  database_.delete_incidents(sql_, root_keys);
}

void ReceiverTable::insert(const Package& rows) { database_.insert(sql_, rows); }

void ReceiverTable::insert_row(const std::vector<Value>& row) {
  Package rows(fields_);
  for (std::size_t i = 0; i < row.size(); ++i) rows.columns()[i].append_value(row[i]);
  insert(rows);
}

}  // namespace ehsx
