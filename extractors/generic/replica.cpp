#include "extractors/generic/replica.hpp"

#include "bo/fail.hpp"
#include "bo/sql_functions.hpp"
#include "bo/sqlite_schema.hpp"
#include "extractors/batches.hpp"

namespace ehsx {

std::unique_ptr<Database> replica_of(const Model& model) {
  auto database = std::make_unique<Database>("", Access::Write);
  add_store_functions(*database);
  database->run_script("PRAGMA journal_mode = OFF; BEGIN");
  for (const Node* table : model.tables()) database->run_script(loose_table_sql(*table));
  return database;
}

Database& Replica::of(StoreConnection& store, const Reads& reads, const KeyRanges& ranges) {
  if (store.layout().is_own_file()) return *store.file();
  if (!copy_) copy_ = replica_of(*reads.nodes().front()->model);
  bad_cells_.clear();
  for (const Node* node : reads.nodes()) copy(store, {*node, reads.fields()}, ranges);
  return *copy_;
}

void Replica::copy(StoreConnection& store, NodeBatch rows, KeyRanges ranges) {
  const std::string table = sql_name(rows.node().name);
  const std::string insert = fmt::format(
      "INSERT INTO {} ({}) VALUES ({})", table,
      join(rows.fields(), ", ", [](const Field* field) { return sql_name(field->name); }),
      placeholders(rows.fields().size()));
  copy_->execute("DELETE FROM " + table);
  std::vector<Value> values(rows.fields().size());
  while (true) {
    const std::optional<Key> unread = rows.read(store, ranges, bytes_per_batch);
    std::ranges::copy(rows.bad_cells(), std::back_inserter(bad_cells_));
    for (std::size_t row = 0; row < rows.size(); ++row) {
      for (std::size_t i = 0; i < values.size(); ++i)
        values[i] = rows.column(*rows.fields()[i]).value(row);
      copy_->execute(insert, values);
    }
    if (!unread) return;
    std::erase_if(ranges, [&](const KeyRange& range) { return range.high < *unread; });
    ranges.front().low = std::max(ranges.front().low, *unread);
  }
}

}  // namespace ehsx
