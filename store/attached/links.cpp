#include "store/attached/links.hpp"

#include <algorithm>

#include "base/fail.hpp"

namespace ehsx {
namespace {

// The source of the `key` of the row `o` of `table` that meets `condition`, or else `otherwise`.
std::string looked_up(const MappedTable& table, const MappedColumns& key,
                      const std::string& condition, const std::string& otherwise) {
  const Dialect& dialect = *key[0].dialect;
  return fmt::format("coalesce((SELECT {} FROM {} AS o WHERE {} LIMIT 1), {})",
                     dialect.any_source(key_source_of_row(key, "o")), table.facts.name.sql(),
                     condition, dialect.any_source(otherwise));
}

// The source as the row's own cells give it.
std::string own_source(const std::vector<Link>& links, const SpellCell& cell) {
  MappedColumns own;
  for (const Link& link : links) own.push_back(link.own);
  return key_source_sql(own, [&](const MappedColumn& column) {
    const Link& link = links[static_cast<std::size_t>(&column - own.data())];
    return column.dialect->as_source(link, cell(column));
  });
}

std::string is_below(const MappedTable& table, std::string_view parent) {
  return join(links_to_parent(table), " AND ", [&](const Link& link) {
    return link.holds(cell_sql(parent, link.key), cell_sql("t", link.own));
  });
}

std::string parent_source(const MappedTable& table) {
  const MappedColumns& key = table.origin_of_key(parent_key_index);
  if (!table.knows_its_root()) return key_source_of_row(key, "p");
  const std::vector<Link> links = links_to_parent(table);
  std::string own =
      own_source(links, [](const MappedColumn& column) { return cell_sql("t", column); });
  if (std::ranges::none_of(links, &Link::is_loose)) return own;
  const Link roots{table.parent->columns[root_key_index][0], table.columns[root_key_index][0]};
  return looked_up(*table.parent, key,
                   roots.holds(cell_sql("o", roots.key), cell_sql("t", roots.own)) + " AND " +
                       is_below(table, "o"),
                   own);
}

}  // namespace

// A numeric has 7 and 7.0.
bool Link::is_loose() const {
  if (!key.collation.empty() || key.equals != "=") return true;
  return !key.takes_anything() && key.declared == "numeric" && !key.is_integer();
}

bool Link::is_plain() const {
  return !is_loose() && !is_retyped() && own.collation.empty() && own.affinity != Affinity::None;
}

bool Link::is_indexed_in(const MappedTable& table) const {
  if (key.equals != "=" && is_retyped()) return false;
  return table.facts.has_index(own.name, key.collation.empty() ? own.collation : key.collation);
}

std::string Link::collate_as_key() const {
  if (!key.collation.empty() || own.collation.empty()) return collate_sql(key.collation);
  return fmt::format(" COLLATE {}", key.dialect->words.default_collation);
}

std::string Link::same(const std::string& a, const std::string& b) const {
  return fmt::format("{} {} {}{}", a, key.equals, b, collate_as_key());
}

const MappedTable& holder_of_root_key(const MappedTable& table) {
  return table.knows_its_root() ? table : *table.parent;
}

Link link_to_root(const MappedTable& table) {
  return {table.origin_of_key(root_key_index)[0],
          holder_of_root_key(table).columns[root_key_index][0]};
}

std::vector<Link> links_to_parent(const MappedTable& table) {
  std::vector<Link> links;
  for (const MappedColumn& key : table.origin_of_key(parent_key_index))
    links.push_back({key, table.columns[parent_key_index][links.size()]});
  return links;
}

std::string root_source_sql(const MappedTable& table, const std::string& own_cell) {
  const Link link = link_to_root(table);
  std::string own = own_source({link}, [&](const MappedColumn&) { return own_cell; });
  if (table.node->is_root() || !link.is_loose()) return own;
  const MappedTable& root = table.parent->node->is_root() ? *table.parent : *table.parent->parent;
  const MappedColumns& key = root.columns[root_key_index];
  const std::string refers = link.holds(cell_sql("o", link.key), own_cell);
  std::string any = looked_up(root, key, refers, own);
  if (root.facts.is_unique({link.key.name}) &&
      root.facts.has_index(link.key.name, link.key.collation))
    return any;
  // Nothing keeps 'A' and 'a' from being two incidents, so the very same spelling comes first.
  return looked_up(root, key,
                   fmt::format("{0} AND CAST({1} AS text) COLLATE {2} = CAST({3} AS text)", refers,
                               cell_sql("o", link.key), link.key.dialect->words.bytewise, own_cell),
                   any);
}

std::string from_sql(const MappedTable& table) {
  std::string own = table.facts.name.sql() + " AS t";
  if (table.node->is_master || table.knows_its_root()) return own;
  return fmt::format("{} JOIN {} AS p ON {}", own, table.parent->facts.name.sql(),
                     is_below(table, "p"));
}

std::string root_cell_sql(const MappedTable& table) {
  return cell_sql(table.knows_its_root() ? "t" : "p", link_to_root(table).own);
}

// A cast would keep an integer from its index.
std::string row_key_sql(const MappedTable& table, std::size_t index) {
  const std::string source = index == root_key_index ? root_source_sql(table, root_cell_sql(table))
                             : index == node_key_index
                                 ? key_source_of_row(table.columns[index], "t")
                                 : parent_source(table);
  const MappedColumns& origin = table.origin_of_key(index);
  return is_hashed(origin) ? key_sql(origin, source) : source;
}

std::optional<std::string> index_advice(const MappedTable& table) {
  const Link link = table.knows_its_root() ? link_to_root(table) : links_to_parent(table).front();
  const TableName& name = table.facts.name;
  const std::string slow = "so it is read again and again";
  const bool is_number = link.key.affinity == Affinity::Numeric;
  if ((link.key.equals != "=" && link.is_retyped()) ||
      (!table.knows_its_root() && is_number && link.is_retyped() &&
       link.own.affinity != Affinity::Real)) {
    return fmt::format("{}.{} is not declared {} as the key that it refers to is, {}", name.name,
                       link.own.name, link.key.declared, slow);
  }
  if (link.is_indexed_in(table)) return std::nullopt;
  const std::string collate = collate_sql(link.key.collation);
  return fmt::format("{} has no index on {}{}, {}: CREATE INDEX {} ON {} ({}{});", name.name,
                     link.own.name, collate, slow,
                     sql_name(name.name + '_' + link.own.name + "_index"), name.sql(),
                     sql_name(link.own.name), collate);
}

}  // namespace ehsx
