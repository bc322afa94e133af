#include "store/attached/table_facts.hpp"

#include <sqlite3.h>

#include <algorithm>

#include "base/fail.hpp"
#include "base/json_list.hpp"
#include "base/text.hpp"
#include "db/postgres/types.hpp"
#include "db/sqlite/connection.hpp"
#include "store/sqlite/schema.hpp"

namespace ehsx {
namespace {

// Those about one table take its name as SQL spells it, or in SQLite as it is.
struct CatalogQueries {
  // Schema, name, whether it can be captured, whether SQL finds it by itself, whether it may be
  // read, whether it may be locked. It takes a name in small letters, or '' for all.
  const char* tables;
  // Name, type's name, whether NOT NULL, whether it may be read, number. In PostgreSQL also the
  // type's OID, the collation, and the operator for equality.
  const char* columns;
  // Columns as JSON, whether unique, the first column's collation. The primary key comes first.
  const char* indexes;
  // Schema, table and columns as JSON; then the same of its target.
  const char* foreign_keys;
};

constexpr CatalogQueries sqlite_catalog{
    .tables = R"(SELECT '', name, type = 'table', TRUE, TRUE, TRUE FROM pragma_table_list
                 WHERE schema = 'main' AND name NOT GLOB 'sqlite_*'
                   AND ?1 IN ('', lower(name)) ORDER BY name)",
    .columns = R"(SELECT name, type, "notnull" OR pk, TRUE, cid + 1 FROM pragma_table_xinfo(?)
                  WHERE hidden <> 1)",
    .indexes = R"(
      SELECT * FROM (
        SELECT json_group_array(name) AS names, TRUE,
          (SELECT coll FROM pragma_index_list(?1) AS i, pragma_index_xinfo(i.name)
           WHERE origin = 'pk' AND seqno = 0)
        FROM (SELECT name FROM pragma_table_info(?1) WHERE pk ORDER BY pk))
      WHERE names <> '[]'
      UNION ALL
      SELECT (SELECT json_group_array(coalesce(name, '')) FROM pragma_index_info(i.name)), "unique",
        (SELECT coll FROM pragma_index_xinfo(i.name) WHERE seqno = 0)
      FROM pragma_index_list(?1) AS i WHERE NOT partial)",
    .foreign_keys = R"(
      SELECT '', t.name, json_group_array(k."from"), '', target.name, json_group_array(coalesce(
        (SELECT name FROM pragma_table_info(target.name)
         WHERE iif(k."to" IS NULL, pk = k.seq + 1, name = k."to" COLLATE NOCASE)), ''))
      FROM sqlite_schema AS t JOIN pragma_foreign_key_list(t.name) AS k
      JOIN sqlite_schema AS target ON target.name = k."table" COLLATE NOCASE
      WHERE t.type = 'table' AND target.type = 'table' GROUP BY t.name, k.id)"};

// A numeric counts as an integer if it has room for no more, and as a real if it has room for more
// decimals than an amount has. Its modifier is 4 more than precision << 16 | scale.
constexpr CatalogQueries postgres_catalog{// clang-format off
    .tables = R"(
      SELECT nspname, relname,
        relkind = 'p' OR relkind = 'r' AND c.oid NOT IN (SELECT inhparent FROM pg_inherits),
        pg_table_is_visible(c.oid), has_any_column_privilege(c.oid, 'SELECT'),
        has_table_privilege(c.oid, 'SELECT')
      FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace
      WHERE relkind IN ('r', 'p', 'v', 'm', 'f') AND NOT relispartition
        AND nspname !~ '^(pg_|information_schema$)'
        AND CAST(? AS text) IN ('', lower(relname)) ORDER BY 1, 2)",
    .columns = R"(
      WITH RECURSIVE typed AS (
        SELECT attrelid, attnum, attname, attnotnull, attcollation, atttypid AS base,
          atttypmod - 4 AS modifier
        FROM pg_attribute WHERE attrelid = CAST(? AS regclass) AND attnum > 0 AND NOT attisdropped
        UNION ALL
        SELECT attrelid, attnum, attname, attnotnull OR typnotnull, attcollation, typbasetype,
          greatest(modifier, typtypmod - 4)
        FROM typed JOIN pg_type ON oid = base WHERE typtype = 'd')
      SELECT attname, format_type(base, -1), attnotnull,
        has_column_privilege(attrelid, attnum, 'SELECT'), attnum,
        CASE WHEN base <> 1700 THEN base
             WHEN modifier < 0 OR modifier & 2047 > 4 THEN 701
             WHEN modifier & 2047 = 0 AND modifier >> 16 <= 18 THEN 20 ELSE base END,
        (SELECT format('%s.%I', CAST(collnamespace AS regnamespace), collname)
         FROM pg_collation WHERE oid = attcollation AND NOT collisdeterministic),
        CASE typname WHEN 'citext' THEN format('OPERATOR(%s.=)', CAST(typnamespace AS regnamespace))
             ELSE '=' END
      FROM typed JOIN pg_type ON oid = base WHERE typtype <> 'd' ORDER BY attnum)",
    .indexes = R"(
      SELECT (SELECT json_agg(coalesce(attname, '') ORDER BY place)
              FROM unnest(indkey) WITH ORDINALITY AS k (number, place)
              LEFT JOIN pg_attribute ON attrelid = indrelid AND attnum = number
              WHERE place <= indnkeyatts), indisunique,
        (SELECT format('%s.%I', CAST(collnamespace AS regnamespace), collname)
         FROM pg_collation WHERE oid = indcollation[0] AND NOT collisdeterministic)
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
// clang-format on

constexpr const char* partitions_sql = R"(
  SELECT nspname, relname FROM pg_partition_tree(CAST(? AS regclass))
  JOIN pg_class c ON c.oid = relid JOIN pg_namespace n ON n.oid = relnamespace
  WHERE level > 0 ORDER BY 1, 2)";

constexpr const char* partition_columns_sql = R"(
  SELECT DISTINCT attname FROM pg_partition_tree(CAST(? AS regclass))
  JOIN pg_partitioned_table ON partrelid = relid
  JOIN pg_attribute ON attrelid = relid AND attnum = ANY (partattrs))";

const CatalogQueries& catalog_of(const Connection& database) {
  return database.engine() == Engine::Sqlite ? sqlite_catalog : postgres_catalog;
}

TableName name_in(const Query& row, int column) {
  return {std::string(row.text(column)), std::string(row.text(column + 1))};
}

std::optional<Type> nearest_postgres_type(std::int64_t oid) {
  switch (oid) {
    case 17: return std::nullopt;       // bytea
    case 790: return Type::Decimal;     // money
    case 1114: return Type::Timestamp;  // without time zone
    default: return type_with_oid(oid);
  }
}

std::optional<Type> nearest_sqlite_type(const std::string& declared) {
  const std::string name = ascii_lower(declared);
  if (name.starts_with("timestamp") || name.starts_with("datetime")) return Type::Timestamp;
  if (name == "money" || name.starts_with("numeric")) return Type::Decimal;
  return type_declared_as(name);
}

// By the rules in section 3.1 of "Datatypes In SQLite". ANY has none in a STRICT table.
Affinity affinity_of(const std::string& declared) {
  const std::string name = ascii_lower(declared);
  const auto has = [&](const char* part) { return name.contains(part); };
  if (has("int")) return Affinity::Numeric;
  if (has("char") || has("clob") || has("text")) return Affinity::Text;
  if (has("blob") || name.empty() || name == "any") return Affinity::None;
  return has("real") || has("floa") || has("doub") ? Affinity::Real : Affinity::Numeric;
}

// Any other than these two is BINARY, or a program's own, which SQLite cannot use without it.
std::string loose_sqlite_collation(std::string_view name) {
  const std::string small = ascii_lower(name);
  return small == "nocase" ? "NOCASE" : small == "rtrim" ? "RTRIM" : "";
}

ColumnFacts column_in(const Query& row, Connection& database, const TableName& table) {
  ColumnFacts column{.name = std::string(row.text(0)),
                     .declared = std::string(row.text(1)),
                     .not_null = row.integer(2) != 0,
                     .may_be_read = row.integer(3) != 0,
                     .number = static_cast<int>(row.integer(4))};
  if (database.engine() == Engine::Postgres) {
    column.type = nearest_postgres_type(row.integer(5));
    column.collation = row.text(6);
    column.equals = row.text(7);
    return column;
  }
  column.type = nearest_sqlite_type(column.declared);
  column.affinity = affinity_of(column.declared);
  // No pragma tells a column's collation. For a view, this call leaves it null.
  const char* collation = nullptr;
  sqlite3_table_column_metadata(dynamic_cast<SqliteConnection&>(database).handle(), "main",
                                table.name.c_str(), column.name.c_str(), nullptr, &collation,
                                nullptr, nullptr, nullptr);
  if (collation != nullptr) column.collation = loose_sqlite_collation(collation);
  return column;
}

// A database may have thousands of tables, so all are listed only if the name finds none.
TableFacts find_table(Connection& database, const TableName& wanted,
                      const std::string& small_name) {
  std::vector<std::string> all;
  std::optional<TableFacts> found;
  for (Query row = database.query(catalog_of(database).tables, {small_name}); row.next();) {
    const TableName name = name_in(row, 0);
    const bool is_visible = row.integer(3) != 0;
    all.push_back(is_visible ? name.name : name.schema + '.' + name.name);
    const bool is_in_reach = wanted.schema.empty() ? is_visible : name.schema == wanted.schema;
    if (is_in_reach &&
        (name.name == wanted.name || (!found && fold_case(name.name) == fold_case(wanted.name))))
      found = TableFacts{.name = name,
                         .can_be_captured = row.integer(2) != 0,
                         .may_be_read = row.integer(4) != 0,
                         .may_be_locked = row.integer(5) != 0};
  }
  if (found) return *found;
  if (!small_name.empty()) return find_table(database, wanted, "");
  fail(ErrorCode::NotFound, "there is no table {}; {}", shown(wanted.name),
       all.empty() ? "the database has none" : "there are " + printable(join(all), 600));
}

}  // namespace

std::string TableName::sql() const {
  return schema.empty() ? sql_name(name) : sql_name(schema) + '.' + sql_name(name);
}

bool can_be_key(Engine engine, const ColumnFacts& column) {
  return engine == Engine::Sqlite ||
         (column.type && (column.type != Type::Real || column.declared == "numeric"));
}

bool are_alike_keys(Engine engine, const ColumnFacts& a, const ColumnFacts& b) {
  const auto is_number = [](const ColumnFacts& column) {
    return column.is_integer() || column.declared == "numeric";
  };
  const auto can_spell = [&](const ColumnFacts& text, const ColumnFacts& other) {
    return is_text_type(text.declared) && (other.is_integer() || other.type == Type::Text);
  };
  return engine == Engine::Sqlite || a.declared == b.declared || (is_number(a) && is_number(b)) ||
         can_spell(a, b) || can_spell(b, a);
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
  const auto is_among = [&](const std::string& each) { return std::ranges::contains(some, each); };
  return std::ranges::any_of(
      unique_keys, [&](const ColumnNames& key) { return std::ranges::all_of(key, is_among); });
}

ColumnNames TableFacts::without_partition_dates(ColumnNames key) const {
  if (key.size() == 1) return key;
  std::erase_if(key, [&](const std::string& column) {
    const std::optional<Type> type = find(column)->type;
    return std::ranges::contains(partitioned_by, column) &&
           (type == Type::Date || type == Type::Timestamp);
  });
  return key;
}

bool TableFacts::has_index(const std::string& column, const std::string& collation) const {
  for (std::size_t i = 0; i < indexed.size(); ++i) {
    if (indexed[i] == column && index_collations[i] == collation) return true;
  }
  return false;
}

TableFacts table_facts(Connection& database, const TableName& table) {
  TableFacts facts = find_table(database, table, ascii_lower(table.name));
  const Engine engine = database.engine();
  const std::vector<Value> name{engine == Engine::Sqlite ? facts.name.name : facts.name.sql()};
  for (Query row = database.query(catalog_of(database).columns, name); row.next();)
    facts.columns.push_back(column_in(row, database, facts.name));
  for (Query row = database.query(catalog_of(database).indexes, name); row.next();) {
    const ColumnNames columns = list_from(row.text(0));  // an expression has no name
    facts.indexed.push_back(columns.front());
    facts.index_collations.push_back(engine == Engine::Sqlite ? loose_sqlite_collation(row.text(2))
                                                              : std::string(row.text(2)));
    if (row.integer(1) != 0 && !std::ranges::contains(columns, ""))
      facts.unique_keys.push_back(columns);
  }
  if (engine == Engine::Sqlite) return facts;
  for (Query row = database.query(partitions_sql, name); row.next();)
    facts.partitions.push_back(name_in(row, 0));
  facts.partitioned_by = database.texts(partition_columns_sql, name);
  return facts;
}

std::vector<ForeignKey> foreign_keys(Connection& database) {
  std::vector<ForeignKey> keys;
  for (Query row = database.query(catalog_of(database).foreign_keys); row.next();) {
    keys.push_back(
        {name_in(row, 0), list_from(row.text(2)), name_in(row, 3), list_from(row.text(5))});
    // SQLite lets one refer to a column or a primary key that is not there.
    if (std::ranges::contains(keys.back().referenced, "")) keys.pop_back();
  }
  return keys;
}

}  // namespace ehsx
