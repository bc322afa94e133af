#include "store/attached/links.hpp"

#include <algorithm>
#include <limits>

#include "base/fail.hpp"

namespace ehsx {
namespace {

bool is_in_sqlite(const ColumnFacts& column) { return column.affinity.has_value(); }

std::string collate_sql(const std::string& collation) {
  return collation.empty() ? "" : " COLLATE " + collation;
}

// Whatever the own column's collation is, the key's counts.
std::string collate_as_key(const Link& link) {
  if (!link.key.collation.empty() || link.own.collation.empty())
    return collate_sql(link.key.collation);
  return collate_sql(is_in_sqlite(link.key) ? "BINARY" : "\"default\"");
}

// The unary plus takes a column's affinity away, so that the other one's applies.
std::string holds_in_sqlite(const Link& link, const std::string& key, const std::string& own) {
  const std::string collate = collate_as_key(link);
  if (link.key.affinity == Affinity::Text && link.is_retyped()) {
    return fmt::format(
        "{key} = +{own}{collate} AND {own}{loose} IN (+{key}, CAST({key} AS NUMERIC))",
        fmt::arg("key", key), fmt::arg("own", own), fmt::arg("collate", collate),
        fmt::arg("loose", collate_sql(link.key.collation)));
  }
  std::string equal = fmt::format("{} = {}{}", key, own, collate);
  if (link.is_loose() || link.own.collation.empty()) return equal;
  return fmt::format("{} AND {} = {}", equal, own, key);
}

// A domain over an enum has no operators until it is cast.
std::string equal_in_postgres(const Link& link, const std::string& key, const std::string& own) {
  return fmt::format("{} {} {}{}", postgres_cast(link.key, link.key, key), link.key.equals,
                     postgres_cast(link.key, link.own, own), collate_as_key(link));
}

// The source of the `key` of the row `o` of `table` that meets `condition`, or else `otherwise`.
std::string looked_up(const MappedTable& table, const MappedColumns& key,
                      const std::string& condition, const std::string& otherwise) {
  const auto alike = [&](const std::string& source) {
    return is_in_sqlite(key[0]) ? source : fmt::format("CAST({} AS text) COLLATE \"C\"", source);
  };
  return fmt::format("coalesce((SELECT {} FROM {} AS o WHERE {} LIMIT 1), {})",
                     alike(key_source_of_row(key, "o")), table.facts.name.sql(), condition,
                     alike(otherwise));
}

// The source as the row's own cells give it. In PostgreSQL, a hash needs only their text.
std::string own_source(const std::vector<Link>& links,
                       const std::function<std::string(const MappedColumn&)>& cell) {
  MappedColumns own;
  for (const Link& link : links) own.push_back(link.own);
  return key_source_sql(own, [&](const MappedColumn& column) {
    const Link& link = links[static_cast<std::size_t>(&column - own.data())];
    return is_in_sqlite(column) || link.key.is_integer() ? link.as_key(cell(column)) : cell(column);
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
  return !is_in_sqlite(key) && key.declared == "numeric" && !key.is_integer();
}

bool Link::is_retyped() const {
  if (is_in_sqlite(key)) return key.affinity != own.affinity;
  const auto is_text = [](const ColumnFacts& column) {
    return column.declared == "text" || column.declared == "character varying";
  };
  if (key.is_integer() || own.is_integer()) return key.is_integer() != own.is_integer();
  return key.declared != own.declared && !(is_text(key) && is_text(own));
}

bool Link::is_plain() const {
  return !is_loose() && !is_retyped() && own.collation.empty() && own.affinity != Affinity::None;
}

bool Link::is_indexed_in(const MappedTable& table) const {
  if (key.equals != "=" && is_retyped()) return false;
  return table.facts.has_index(own.name, key.collation.empty() ? own.collation : key.collation);
}

// Beside a CAST, SQLite compares a text as the number that it spells, if it is nothing but that.
std::string Link::as_key(const std::string& own_cell) const {
  if (!is_retyped()) return own_cell;
  if (!is_in_sqlite(key)) return postgres_cast(key, own, own_cell);
  if (key.affinity != Affinity::Numeric && key.affinity != Affinity::Real) return own_cell;
  return fmt::format("iif({cell} = CAST({cell} AS {type}), CAST({cell} AS {type}), {other})",
                     fmt::arg("cell", own_cell),
                     fmt::arg("type", key.affinity == Affinity::Real ? "REAL" : "INTEGER"),
                     fmt::arg("other", key.is_integer() ? "NULL" : own_cell));
}

std::string Link::holds(const std::string& key_cell, const std::string& own_cell) const {
  if (is_in_sqlite(key)) return holds_in_sqlite(*this, key_cell, own_cell);
  std::string equal = equal_in_postgres(*this, key_cell, own_cell);
  if (is_plain() || !key.collation.empty() || key.equals != "=") return equal;
  return equal + " AND " + equal_in_postgres({own, key}, own_cell, key_cell);
}

std::string Link::comparable(const std::string& own_cell) const {
  if (is_in_sqlite(key)) return fmt::format("CAST({} AS TEXT)", as_key(own_cell));
  return postgres_cast(key, own, own_cell);
}

std::string Link::same(const std::string& a, const std::string& b) const {
  return fmt::format("{} {} {}{}", a, key.equals, b, collate_as_key(*this));
}

std::string postgres_cast(const ColumnFacts& to, const ColumnFacts& from,
                          const std::string& value) {
  if (to.is_integer() && from.is_integer()) return value;
  const bool is_to_number = to.is_integer() || to.declared == "numeric";
  const bool is_from_number = from.is_integer() || from.declared == "numeric";
  const std::string text = fmt::format("CAST({} AS text)", value);
  const auto if_like = [&](std::string_view pattern, const std::string& result) {
    return fmt::format("CASE WHEN {} COLLATE \"C\" ~ '{}' THEN {} END", text, pattern, result);
  };
  if (to.is_integer()) {
    std::string whole =
        fmt::format("CASE WHEN {number} BETWEEN {low} AND {high} THEN CAST({number} AS bigint) END",
                    fmt::arg("number", fmt::format("CAST({} AS numeric)", text)),
                    fmt::arg("low", std::numeric_limits<Key>::min()),
                    fmt::arg("high", std::numeric_limits<Key>::max()));
    return is_from_number ? whole : if_like("^(0|-?[1-9][0-9]{0,18})$", whole);
  }
  const bool is_direct = to.declared == from.declared || (is_to_number && is_from_number);
  std::string cast = fmt::format("CAST({} AS {})", is_direct ? value : text, to.declared);
  if (is_direct || to.declared != "uuid") return cast;
  return if_like("^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$", cast);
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
  return looked_up(
      root, key,
      fmt::format("{0} AND CAST({1} AS text) COLLATE {2} = CAST({3} AS text)", refers,
                  cell_sql("o", link.key), is_in_sqlite(link.key) ? "BINARY" : "\"C\"", own_cell),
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
std::string row_key_sql(Engine engine, const MappedTable& table, std::size_t index) {
  const std::string source = index == root_key_index ? root_source_sql(table, root_cell_sql(table))
                             : index == node_key_index
                                 ? key_source_of_row(table.columns[index], "t")
                                 : parent_source(table);
  const MappedColumns& origin = table.origin_of_key(index);
  return is_hashed(origin) ? key_sql(engine, origin, source) : source;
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
