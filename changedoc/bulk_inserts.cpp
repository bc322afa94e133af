#include "changedoc/bulk_inserts.hpp"

#include <utility>

#include "base/fail.hpp"
#include "store/sqlite/schema.hpp"

namespace ehsx {
namespace {

constexpr std::size_t long_run = 200;

}  // namespace

BulkInserts::BulkInserts(StoreWriter& store)
    : store_(store), possible_(store.can_suspend_triggers()) {}

void BulkInserts::before_insert() {
  if (++run_ != long_run || !possible_) return;
  uncaptured_after_ = store_.highest_root_key();
  store_.suspend_triggers(true);
}

void BulkInserts::end() {
  run_ = 0;
  if (!uncaptured_after_) return;
  const Key after = *std::exchange(uncaptured_after_, std::nullopt);
  store_.suspend_triggers(false);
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
