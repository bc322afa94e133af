#include "changedoc/bulk_inserts.hpp"

#include <sqlite3.h>

#include <utility>

#include "base/fail.hpp"
#include "store/sqlite/schema.hpp"

namespace ehsx {
namespace {

constexpr std::size_t long_run = 200;

void switch_triggers(SqliteConnection& store, bool on) {
  sqlite3_db_config(store.handle(), SQLITE_DBCONFIG_ENABLE_TRIGGER, on ? 1 : 0, nullptr);
}

}  // namespace

BulkInserts::BulkInserts(StoreConnection& store)
    : store_(store), possible_(store.file() != nullptr && store.sql().integer(R"(
  SELECT count(*) FROM sqlite_schema WHERE type = 'trigger' AND name NOT GLOB 'ehsx_*')") == 0) {}

void BulkInserts::before_insert() {
  if (++run_ != long_run || !possible_) return;
  uncaptured_after_ = store_.highest_root_key();
  switch_triggers(*store_.file(), false);
}

void BulkInserts::end() {
  run_ = 0;
  if (!uncaptured_after_) return;
  const Key after = *std::exchange(uncaptured_after_, std::nullopt);
  switch_triggers(*store_.file(), true);
  for (const Node& node : store_.model().nodes()) {
    store_.sql().execute(fmt::format(R"(
      INSERT INTO change_document (root_key, node, node_key, operation)
      SELECT root_key, ?, {}, 'I' FROM {} {}
      WHERE root_key > ?)",
                                     node.is_root() ? "0" : "node_key", sql_name(node.name),
                                     key_order_hint(node, {})),
                         {node.name, after});
  }
}

}  // namespace ehsx
