#include "base/fail.hpp"
#include "db/postgres/types.hpp"
#include "store/dialects/catalog_dialect.hpp"

namespace ehsx {
namespace {

// After what column_in() reads come the type's OID, the collation, and the operator for equality.
// A numeric counts as an integer if it has room for no more, and as a real if it has room for more
// decimals than an amount has. Its modifier is 4 more than precision << 16 | scale.
constexpr const char* postgres_columns_sql = R"(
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
  FROM typed JOIN pg_type ON oid = base WHERE typtype <> 'd' ORDER BY attnum)";

// The third column is the collation of the index's first.
constexpr const char* postgres_indexes_sql = R"(
  SELECT (SELECT json_agg(coalesce(attname, '') ORDER BY place)
          FROM unnest(indkey) WITH ORDINALITY AS k (number, place)
          LEFT JOIN pg_attribute ON attrelid = indrelid AND attnum = number
          WHERE place <= indnkeyatts), indisunique,
    (SELECT format('%s.%I', CAST(collnamespace AS regnamespace), collname)
     FROM pg_collation WHERE oid = indcollation[0] AND NOT collisdeterministic)
  FROM pg_index WHERE indrelid = CAST(? AS regclass) AND indisvalid AND indpred IS NULL
  ORDER BY NOT indisprimary, indexrelid)";

constexpr const char* partitions_sql = R"(
  SELECT nspname, relname FROM pg_partition_tree(CAST(? AS regclass))
  JOIN pg_class c ON c.oid = relid JOIN pg_namespace n ON n.oid = relnamespace
  WHERE level > 0 ORDER BY 1, 2)";

constexpr const char* partition_columns_sql = R"(
  SELECT DISTINCT attname FROM pg_partition_tree(CAST(? AS regclass))
  JOIN pg_partitioned_table ON partrelid = relid
  JOIN pg_attribute ON attrelid = relid AND attnum = ANY (partattrs))";

std::optional<Type> nearest_postgres_type(std::int64_t oid) {
  switch (oid) {
    case 17: return std::nullopt;       // bytea
    case 790: return Type::Decimal;     // money
    case 1114: return Type::Timestamp;  // without time zone
    default: return type_with_oid(oid);
  }
}

class PostgresCatalogDialect final : public CatalogDialect {
  const Dialect& dialect() const override { return postgres_dialect(); }

  const char* tables_sql() const override {
    return R"(
      SELECT nspname, relname,
        relkind = 'p' OR relkind = 'r' AND c.oid NOT IN (SELECT inhparent FROM pg_inherits),
        pg_table_is_visible(c.oid), has_any_column_privilege(c.oid, 'SELECT'),
        has_table_privilege(c.oid, 'SELECT')
      FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace
      WHERE relkind IN ('r', 'p', 'v', 'm', 'f') AND NOT relispartition
        AND nspname !~ '^(pg_|information_schema$)'
        AND CAST(? AS text) IN ('', lower(relname)) ORDER BY 1, 2)";
  }

  const char* foreign_keys_sql() const override {
    return R"(
      SELECT fn.nspname, f.relname, json_agg(fa.attname ORDER BY place),
             tn.nspname, t.relname, json_agg(ta.attname ORDER BY place)
      FROM pg_constraint k CROSS JOIN unnest(conkey, confkey) WITH ORDINALITY AS c (own, its, place)
      JOIN pg_class f ON f.oid = conrelid JOIN pg_namespace fn ON fn.oid = f.relnamespace
      JOIN pg_class t ON t.oid = confrelid JOIN pg_namespace tn ON tn.oid = t.relnamespace
      JOIN pg_attribute fa ON fa.attrelid = f.oid AND fa.attnum = own
      JOIN pg_attribute ta ON ta.attrelid = t.oid AND ta.attnum = its
      WHERE contype = 'f' AND conparentid = 0 GROUP BY k.oid, 1, 2, 4, 5 ORDER BY 1, 2, k.oid)";
  }

  const char* triggers_sql() const override {
    return R"(
      SELECT nspname, relname, '' FROM pg_trigger
      JOIN pg_class c ON c.oid = tgrelid JOIN pg_namespace n ON n.oid = relnamespace
      WHERE tgname ~ '^ehsx_' AND NOT relispartition)";
  }

  void describe(Connection& database, TableFacts& table) const override {
    const std::vector<Value> name{table.name.sql()};
    for (Query row = database.query(postgres_columns_sql, name); row.next();) {
      ColumnFacts& column = table.columns.emplace_back(column_in(row, dialect()));
      column.type = nearest_postgres_type(row.integer(5));
      column.collation = row.text(6);
      column.equals = row.text(7);
    }
    for (Query row = database.query(postgres_indexes_sql, name); row.next();)
      table.add_index(row, std::string(row.text(2)));
    for (Query row = database.query(partitions_sql, name); row.next();)
      table.partitions.push_back(table_in(row, 0));
    table.partitioned_by = database.texts(partition_columns_sql, name);
  }

  // The server's own, since our connections are set to UTC.
  std::string time_zone(Connection& database) const override {
    return database.texts("SELECT reset_val FROM pg_settings WHERE name = 'TimeZone'").front();
  }

  void require_time_zone(Connection& database, const std::string& zone) const override {
    // PostgreSQL would count an offset westwards.
    if (!zone.contains('/') && zone.find_first_of("0123456789") != std::string::npos)
      fail(ErrorCode::Usage, "name the time zone, such as Europe/Berlin, rather than its offset");
    database.execute("SELECT now() AT TIME ZONE ?", {zone});
  }
};

}  // namespace

const CatalogDialect& catalog_dialect_for(const PostgresConnection& /*server*/) {
  static const PostgresCatalogDialect dialect;
  return dialect;
}

}  // namespace ehsx
