#include "extractors/generic/next_replica.hpp"

#include <algorithm>
#include <iterator>
#include <utility>

#include "bo/fail.hpp"
#include "bo/sql_functions.hpp"
#include "bo/sqlite_schema.hpp"
#include "extractors/generic/clock_guard.hpp"

namespace ehsx {

// It needs every table, since a query may name one that SQLite then finds no need to read.
NextReplica::NextReplica(const GenericRows& query)
    : database_(replica_of(*query.reads.nodes().front()->model)) {
  database_->run_script(query.views);
  if (query.uses_dates && !guard_date_functions(*database_)) database_->fail_with_last_error();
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

void NextReplica::insert(Table& table, const std::vector<Value>& row) {
  database_->execute(table.insert, row);
  table.has_rows = true;
}

void NextReplica::clear() {
  for (Table& table : tables_) {
    if (std::exchange(table.has_rows, false)) database_->execute(table.clear);
  }
}

}  // namespace ehsx
