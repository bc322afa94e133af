#include "changedoc/capture/postgres_catalog.hpp"

#include "base/fail.hpp"
#include "base/json_list.hpp"

namespace ehsx {
namespace {

// Both queries begin with this. It takes the nodes' names and their tables' as JSON lists.
constexpr std::string_view relations_sql = R"(
  WITH RECURSIVE relation (node, top, id, links) AS (
    SELECT node, CAST(to_regclass(name) AS oid), CAST(to_regclass(name) AS oid), CAST('{}' AS text[])
    FROM ROWS FROM (json_array_elements_text(?), json_array_elements_text(?)) AS mapped (node, name)
    UNION ALL
    SELECT node, top, inhrelid, links || CAST(i.xmin AS text)
    FROM relation JOIN pg_inherits i ON inhparent = id))";

// A partition's trigger was last written along with the table's, or when it became a partition.
constexpr std::string_view triggers_sql = R"(
  SELECT node, id, relfilenode, c.xmin, to_json(links),
    (SELECT t.xmin FROM pg_trigger t
     WHERE tgrelid = id AND tgname = '{prefix}_void' AND tgenabled IN ('O', 'A')),
    own.tgenabled IN ('O', 'A') AND (CAST(own.xmin AS text) = ANY (links) OR own.xmin = tables.xmin
                                     OR own.xmin = (SELECT xmin FROM pg_proc WHERE oid = own.tgfoid)),
    tables.oid IS NOT NULL, has_table_privilege(top, 'SELECT')
  FROM relation JOIN pg_class c ON c.oid = id
  LEFT JOIN pg_trigger own ON own.tgrelid = id AND own.tgname = CAST('{prefix}' || node AS name)
  LEFT JOIN pg_trigger tables ON tables.tgrelid = top AND tables.tgname = CAST('{prefix}' || node AS name)
    AND tables.tgfoid IN (SELECT oid FROM pg_proc WHERE {functions})
  ORDER BY cardinality(links), id)";

// `base` leads from each column's type through domains, and from an array on to its elements.
constexpr std::string_view columns_sql = R"(,
  base (type, id, is_element) AS (
    SELECT DISTINCT atttypid, atttypid, FALSE FROM relation JOIN pg_attribute ON attrelid = top
    WHERE attnum > 0
    UNION ALL
    SELECT type, CASE typtype WHEN 'd' THEN typbasetype ELSE typelem END, is_element OR typtype <> 'd'
    FROM base JOIN pg_type t ON t.oid = id WHERE typtype = 'd' OR typcategory = 'A'),
  resolved AS (
    SELECT type, max(CAST(typname AS text)) FILTER (WHERE typtype <> 'd' AND NOT is_element) AS name,
      max(CAST(id AS bigint)) FILTER (WHERE typtype = 'e') AS enum_type
    FROM base JOIN pg_type t ON t.oid = id GROUP BY type)
  SELECT node, attname, a.xmin, id = top, attnum, name, enum_type,
    (SELECT collname FROM pg_collation WHERE oid = attcollation AND NOT collisdeterministic),
    CASE attgenerated WHEN 'v' THEN (
      SELECT format('CAST(%s AS %s)', pg_get_expr(adbin, adrelid), format_type(atttypid, atttypmod))
      FROM pg_attrdef WHERE adrelid = id AND adnum = attnum) END
  FROM relation JOIN pg_attribute a ON attrelid = id LEFT JOIN resolved ON type = atttypid
  WHERE attnum > 0 AND NOT attisdropped)";

void read_relation(const Query& row, PostgresCatalog::Table& table) {
  std::vector<std::int64_t> links;
  for (const std::string& xmin : list_from(row.text(4))) links.push_back(std::stoll(xmin));
  table.relations.push_back(
      {.oid = row.integer(1),
       .file = row.integer(2),
       .xmin = row.integer(3),
       .links = std::move(links),
       .truncate_trigger = row.is_null(5) ? std::nullopt : std::optional(row.integer(5)),
       .has_its_trigger = row.integer(6) != 0});
  table.has_trigger = row.integer(7) != 0;
  table.may_read_xmin = row.integer(8) != 0;
}

void read_column(const Query& row, PostgresCatalog::Column& column) {
  column.xmins.push_back(row.integer(2));
  if (row.integer(3) == 0) return;
  column.number = row.integer(4);
  column.type = row.text(5) == "varchar" ? "text" : row.text(5);
  column.enum_type = row.integer(6);
  column.collation = row.text(7);
  column.expression = row.text(8);
}

}  // namespace

std::string_view function_prefix(bool is_attached) {
  return is_attached ? "ehsx_attached_" : "ehsx_capture_";
}

std::string capture_functions_sql(const std::string& schema, bool is_attached) {
  return fmt::format("pronamespace = to_regnamespace({}) AND starts_with(proname, '{}')",
                     sql_text(sql_name(schema)), function_prefix(is_attached));
}

PostgresCatalog::PostgresCatalog(StoreReader& store, const StoreMapping& mapping) {
  std::vector<std::string> nodes;
  std::vector<std::string> names;
  for (const MappedTable& table : mapping.nodes) {
    nodes.push_back(table.node->name);
    names.push_back(table.facts.name.sql());
  }
  const auto query = [&](std::string_view rest) {
    return store.sql().query(fmt::format("{}{}", relations_sql, rest),
                             {list_text(nodes), list_text(names)});
  };
  const StoreLayout& layout = store.layout();
  for (Query row = query(fmt::format(
           triggers_sql, fmt::arg("prefix", function_prefix(layout.is_attached())),
           fmt::arg("functions", capture_functions_sql(layout.schema, layout.is_attached()))));
       row.next();)
    read_relation(row, tables[std::string(row.text(0))]);
  for (Query row = query(columns_sql); row.next();) {
    Column& column = tables[std::string(row.text(0))].columns[std::string(row.text(1))];
    read_column(row, column);
    if (column.enum_type != 0) labels[column.enum_type];
  }
  for (auto& [type, found] : labels) {
    for (Query row = store.sql().query(
             "SELECT enumlabel, xmin FROM pg_enum WHERE enumtypid = ? ORDER BY oid", {type});
         row.next();)
      found.push_back({std::string(row.text(0)), row.integer(1)});
  }
}

const PostgresCatalog::Column& PostgresCatalog::Table::column(const std::string& name) const {
  static const Column none;
  const auto found = columns.find(name);
  return found == columns.end() ? none : found->second;
}

const PostgresCatalog::Table& PostgresCatalog::of(const Node& node) const {
  static const Table none;
  const auto found = tables.find(node.name);
  return found == tables.end() ? none : found->second;
}

}  // namespace ehsx
