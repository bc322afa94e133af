#include "bo/attached/table_facts.hpp"

#include <algorithm>

#include "bo/fail.hpp"
#include "bo/json_list.hpp"
#include "bo/postgres/types.hpp"
#include "bo/sqlite_schema.hpp"
#include "bo/text.hpp"

namespace ehsx {
namespace {

// Those about one table take its name as SQL spells it, or in SQLite as it is.
struct CatalogQueries {
  const char* tables;   // schema, name, whether it can be captured, whether SQL finds it by itself,
                        // whether it may be read
  const char* columns;  // name, type's name, whether NOT NULL, type's OID
  const char* indexes;  // columns as JSON, whether unique; the primary key first
  const char* foreign_keys;  // schema, table and columns as JSON; then the same of its target
};

constexpr CatalogQueries sqlite_catalog{
    .tables = R"(SELECT '', name, type = 'table', TRUE, TRUE FROM pragma_table_list
                 WHERE schema = 'main' AND name NOT GLOB 'sqlite_*' ORDER BY name)",
    .columns = R"(SELECT name, type, "notnull" OR pk, 0 FROM pragma_table_xinfo(?)
                  WHERE hidden <> 1)",
    .indexes = R"(
      SELECT * FROM (SELECT json_group_array(name) AS names, TRUE FROM
        (SELECT name FROM pragma_table_info(?1) WHERE pk ORDER BY pk)) WHERE names <> '[]'
      UNION ALL
      SELECT (SELECT json_group_array(coalesce(name, '')) FROM pragma_index_info(i.name)), "unique"
      FROM pragma_index_list(?1) AS i WHERE NOT partial)",
    .foreign_keys = R"(
      SELECT '', t.name, json_group_array(k."from"), '', target.name, json_group_array(coalesce(
        (SELECT name FROM pragma_table_info(target.name)
         WHERE iif(k."to" IS NULL, pk = k.seq + 1, name = k."to" COLLATE NOCASE)), ''))
      FROM sqlite_schema AS t JOIN pragma_foreign_key_list(t.name) AS k
      JOIN sqlite_schema AS target ON target.name = k."table" COLLATE NOCASE
      WHERE t.type = 'table' AND target.type = 'table' GROUP BY t.name, k.id)"};

// A numeric counts as an integer if it has room for no more, and as a real if it has too many
// decimals for an amount. Its modifier is 4 more than precision << 16 | scale.
constexpr CatalogQueries postgres_catalog{.tables = R"(
      SELECT nspname, relname,
        relkind = 'p' OR relkind = 'r' AND c.oid NOT IN (SELECT inhparent FROM pg_inherits),
        pg_table_is_visible(c.oid), has_table_privilege(c.oid, 'SELECT')
      FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace
      WHERE relkind IN ('r', 'p', 'v', 'm', 'f') AND NOT relispartition
        AND nspname !~ '^(pg_|information_schema$)' ORDER BY 1, 2)",
                                          .columns = R"(
      SELECT attname, format_type(base, -1), attnotnull, CASE
        WHEN base <> 1700 OR modifier < 0 THEN base
        WHEN modifier & 2047 = 0 AND modifier >> 16 <= 18 THEN 20
        WHEN modifier & 2047 > 4 THEN 701 ELSE base END
      FROM pg_attribute JOIN pg_type t ON t.oid = atttypid, LATERAL (SELECT
        coalesce(nullif(typbasetype, 0), atttypid) AS base,
        greatest(atttypmod, typtypmod) - 4 AS modifier) AS resolved
      WHERE attrelid = CAST(? AS regclass) AND attnum > 0 AND NOT attisdropped ORDER BY attnum)",
                                          .indexes = R"(
      SELECT (SELECT json_agg(coalesce(attname, '') ORDER BY place)
              FROM unnest(indkey) WITH ORDINALITY AS k (number, place)
              LEFT JOIN pg_attribute ON attrelid = indrelid AND attnum = number
              WHERE place <= indnkeyatts), indisunique
      FROM pg_index WHERE indrelid = CAST(? AS regclass) AND indisvalid AND indpred IS NULL
      ORDER BY NOT indisprimary, indexrelid)",
                                          .foreign_keys = R"(
      SELECT fn.nspname, f.relname, json_agg(fa.attname ORDER BY place),
             tn.nspname, t.relname, json_agg(ta.attname ORDER BY place)
      FROM pg_constraint k CROSS JOIN unnest(conkey, confkey) WITH ORDINALITY AS c (own, its, place)
      JOIN pg_class f ON f.oid = conrelid JOIN pg_namespace fn ON fn.oid = f.relnamespace
      JOIN pg_class t ON t.oid = confrelid JOIN pg_namespace tn ON tn.oid = t.relnamespace
      JOIN pg_attribute fa ON fa.attrelid = f.oid AND fa.attnum = own
      JOIN pg_attribute ta ON ta.attrelid = t.oid AND ta.attnum = its
      WHERE contype = 'f' AND conparentid = 0 GROUP BY k.oid, 1, 2, 4, 5 ORDER BY 1, 2, k.oid)"};

constexpr const char* partitions_sql = R"(
  SELECT nspname, relname FROM pg_partition_tree(CAST(? AS regclass))
  JOIN pg_class c ON c.oid = relid JOIN pg_namespace n ON n.oid = relnamespace
  WHERE level > 0 ORDER BY 1, 2)";

const CatalogQueries& catalog_of(const Connection& database) {
  return database.engine() == Engine::Sqlite ? sqlite_catalog : postgres_catalog;
}

TableName name_in(const Query& row, int column) {
  return {std::string(row.text(column)), std::string(row.text(column + 1))};
}

std::optional<Type> nearest_type(Engine engine, const std::string& declared, std::int64_t oid) {
  const std::string name = in_small_letters(declared);
  if (name == "bytea" || name == "blob") return std::nullopt;
  if (name.starts_with("timestamp") || name.starts_with("datetime")) return Type::Timestamp;
  if (name == "money") return Type::Decimal;
  if (engine == Engine::Postgres) return type_with_oid(oid);
  if (name.starts_with("numeric")) return Type::Decimal;
  return type_declared_as(name);
}

TableFacts find_table(Connection& database, const TableName& wanted) {
  std::vector<std::string> all;
  std::optional<TableFacts> found;
  for (Query row = database.query(catalog_of(database).tables); row.next();) {
    const TableName name = name_in(row, 0);
    const bool is_visible = row.integer(3) != 0;
    all.push_back(is_visible ? name.name : name.schema + '.' + name.name);
    const bool is_in_reach = wanted.schema.empty() ? is_visible : name.schema == wanted.schema;
    if (is_in_reach &&
        (name.name == wanted.name || (!found && fold_case(name.name) == fold_case(wanted.name))))
      found = TableFacts{
          .name = name, .can_be_captured = row.integer(2) != 0, .may_be_read = row.integer(4) != 0};
  }
  if (found) return *found;
  fail(ErrorCode::NotFound, "there is no table {}; {}", shown(wanted.name),
       all.empty() ? "the database has none" : "there are " + printable(join(all), 600));
}

}  // namespace

std::string TableName::sql() const {
  return schema.empty() ? sql_name(name) : sql_name(schema) + '.' + sql_name(name);
}

bool can_hold(Engine engine, const ColumnFacts& column, Type type) {
  using enum Type;
  if (engine == Engine::Sqlite || type == Text || column.type == type) return true;
  if (type == Boolean) return column.type == Integer || column.type == Text;
  if (type == Date) return column.type == Timestamp;
  return (type == Real || type == Decimal) &&
         (column.type == Integer || column.type == Real || column.type == Decimal);
}

const ColumnFacts* TableFacts::find(std::string_view column) const {
  auto found = std::ranges::find(columns, column, &ColumnFacts::name);
  if (found == columns.end()) {
    found = std::ranges::find(columns, fold_case(column),
                              [](const ColumnFacts& each) { return fold_case(each.name); });
  }
  return found == columns.end() ? nullptr : &*found;
}

bool TableFacts::is_unique(const ColumnNames& some) const {
  const auto is_among = [&](const std::string& each) { return std::ranges::count(some, each) > 0; };
  return std::ranges::any_of(
      unique_keys, [&](const ColumnNames& key) { return std::ranges::all_of(key, is_among); });
}

TableFacts table_facts(Connection& database, const TableName& table) {
  TableFacts facts = find_table(database, table);
  const Engine engine = database.engine();
  const std::vector<Value> name{engine == Engine::Sqlite ? facts.name.name : facts.name.sql()};
  for (Query row = database.query(catalog_of(database).columns, name); row.next();) {
    const std::string declared(row.text(1));
    facts.columns.push_back({std::string(row.text(0)), declared,
                             nearest_type(engine, declared, row.integer(3)), row.integer(2) != 0});
  }
  for (Query row = database.query(catalog_of(database).indexes, name); row.next();) {
    const ColumnNames columns = list_from(row.text(0));  // an expression has no name
    facts.indexed.push_back(columns.front());
    if (row.integer(1) != 0 && std::ranges::count(columns, "") == 0)
      facts.unique_keys.push_back(columns);
  }
  if (engine == Engine::Sqlite) return facts;
  for (Query row = database.query(partitions_sql, name); row.next();)
    facts.partitions.push_back(name_in(row, 0));
  return facts;
}

std::vector<ForeignKey> foreign_keys(Connection& database) {
  std::vector<ForeignKey> keys;
  for (Query row = database.query(catalog_of(database).foreign_keys); row.next();) {
    keys.push_back(
        {name_in(row, 0), list_from(row.text(2)), name_in(row, 3), list_from(row.text(5))});
    // SQLite lets one refer to a column or a primary key that is not there.
    if (std::ranges::count(keys.back().referenced, "") > 0) keys.pop_back();
  }
  return keys;
}

}  // namespace ehsx
