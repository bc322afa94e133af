#include "store/orphans.hpp"

#include "base/fail.hpp"
#include "store/attached/relations.hpp"

namespace ehsx {
namespace {

// All rows, less those that have a place. NOT IN would be quadratic where there are many orphans.
std::string orphan_count_sql(const MappedTable& table) {
  const auto is_in = [&](const std::string& keys, const MappedTable& above) {
    std::string theirs = row_key_sql(above, root_key_index);
    if (!above.node->is_root()) theirs += ", " + row_key_sql(above, node_key_index);
    return fmt::format("({}) IN (SELECT {} FROM {})", keys, theirs, from_sql(above));
  };
  const std::string root_key = row_key_sql(table, root_key_index);
  const MappedTable& parent = *table.parent;
  std::string has_place = is_in(root_key, parent.node->is_root() ? parent : *parent.parent);
  // Without a root_key of its own, it was joined to its parent.
  if (!parent.node->is_root() && table.knows_its_root()) {
    has_place += " AND " + is_in(root_key + ", " + row_key_sql(table, parent_key_index), parent);
  }
  return fmt::format(R"(SELECT (SELECT count(*) FROM {table} AS t WHERE {undeleted})
                             - (SELECT count(*) FROM {joined} WHERE {undeleted} AND {has_place}))",
                     fmt::arg("table", table.facts.name.sql()), fmt::arg("joined", from_sql(table)),
                     fmt::arg("undeleted", is_undeleted_sql(table)),
                     fmt::arg("has_place", has_place));
}

}  // namespace

std::vector<Orphans> count_orphans(StoreReader& store) {
  const StoreLayout& layout = store.layout();
  const auto mapping = layout.mapping
                           ? layout.mapping
                           : std::make_shared<const StoreMapping>(store.model(), layout.schema);
  std::vector<Orphans> found;
  for (const MappedTable& table : mapping->nodes) {
    if (table.node->is_root()) continue;
    throw_if_interrupted();
    if (const std::int64_t rows = store.sql().integer(orphan_count_sql(table)); rows > 0)
      found.push_back({table.node, table.facts.name.name, rows});
  }
  return found;
}

}  // namespace ehsx
