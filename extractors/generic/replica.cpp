#include "extractors/generic/replica.hpp"

#include <algorithm>
#include <iterator>
#include <utility>

#include "base/fail.hpp"
#include "extractors/generic/clock_guard.hpp"
#include "store/sqlite/functions.hpp"
#include "store/sqlite/schema.hpp"

namespace ehsx {

std::unique_ptr<SqliteConnection> replica_of(const Model& model) {
  auto database = std::make_unique<SqliteConnection>("", Access::Write);
  add_store_functions(*database);
  // Debian's SQLite would overwrite each page that is cleared.
  database->run_script("PRAGMA journal_mode = OFF; PRAGMA secure_delete = OFF; BEGIN");
  for (const Node* table : model.tables()) database->run_script(loose_table_sql(*table));
  return database;
}

// It needs every table, since a query may name one that SQLite then finds no need to read.
Replica::Replica(const GenericRows& query)
    : database_(replica_of(*query.reads.nodes().front()->model)) {
  database_->run_script(query.views);
  if (query.needs_guarded_dates && !guard_date_functions(*database_))
    database_->fail_with_last_error();
  for (const Node* node : query.reads.nodes()) {
    Table& table = tables_.emplace_back(Table{node});
    std::ranges::copy_if(query.reads.fields(), std::back_inserter(table.fields),
                         [&](const Field* field) { return field->node == node; });
    table.insert = fmt::format(
        "INSERT INTO {} ({}) VALUES ({})", sql_name(node->name),
        join(table.fields, ", ", [](const Field* field) { return sql_name(field->name); }),
        placeholders(table.fields.size()));
    table.clear = "DELETE FROM " + sql_name(node->name);
  }
}

void Replica::insert(Table& table, const std::vector<Value>& row) {
  database_->execute(table.insert, row);
  table.has_rows = true;
}

void Replica::clear() {
  for (Table& table : tables_) {
    if (std::exchange(table.has_rows, false)) database_->execute(table.clear);
  }
}

}  // namespace ehsx
