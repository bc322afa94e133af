#include <sqlite3.h>

#include "base/fail.hpp"
#include "base/text.hpp"
#include "store/dialects/catalog_dialect.hpp"
#include "store/sqlite/schema.hpp"

namespace ehsx {
namespace {

constexpr const char* sqlite_columns_sql = R"(
  SELECT name, type, "notnull" OR pk, TRUE, cid + 1 FROM pragma_table_xinfo(?) WHERE hidden <> 1)";

// The third column is the collation of the index's first.
constexpr const char* sqlite_indexes_sql = R"(
  SELECT * FROM (
    SELECT json_group_array(name) AS names, TRUE,
      (SELECT coll FROM pragma_index_list(?1) AS i, pragma_index_xinfo(i.name)
       WHERE origin = 'pk' AND seqno = 0)
    FROM (SELECT name FROM pragma_table_info(?1) WHERE pk ORDER BY pk))
  WHERE names <> '[]'
  UNION ALL
  SELECT (SELECT json_group_array(coalesce(name, '')) FROM pragma_index_info(i.name)), "unique",
    (SELECT coll FROM pragma_index_xinfo(i.name) WHERE seqno = 0)
  FROM pragma_index_list(?1) AS i WHERE NOT partial)";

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

// No pragma tells it. For a view, the call leaves it null.
std::string collation_of(SqliteConnection& file, const std::string& table,
                         const std::string& column) {
  const char* collation = nullptr;
  sqlite3_table_column_metadata(file.handle(), "main", table.c_str(), column.c_str(), nullptr,
                                &collation, nullptr, nullptr, nullptr);
  return collation == nullptr ? "" : loose_sqlite_collation(collation);
}

class SqliteCatalogDialect final : public CatalogDialect {
  const Dialect& dialect() const override { return sqlite_dialect(); }

  const char* tables_sql() const override {
    return R"(
      SELECT '', name, type = 'table', TRUE, TRUE, TRUE FROM pragma_table_list
      WHERE schema = 'main' AND name NOT GLOB 'sqlite_*' AND ?1 IN ('', lower(name)) ORDER BY name)";
  }

  const char* foreign_keys_sql() const override {
    return R"(
      SELECT '', t.name, json_group_array(k."from"), '', target.name, json_group_array(coalesce(
        (SELECT name FROM pragma_table_info(target.name)
         WHERE iif(k."to" IS NULL, pk = k.seq + 1, name = k."to" COLLATE NOCASE)), ''))
      FROM sqlite_schema AS t JOIN pragma_foreign_key_list(t.name) AS k
      JOIN sqlite_schema AS target ON target.name = k."table" COLLATE NOCASE
      WHERE t.type = 'table' AND target.type = 'table' GROUP BY t.name, k.id)";
  }

  const char* triggers_sql() const override {
    return "SELECT '', tbl_name, sql FROM sqlite_schema WHERE type = 'trigger' AND name GLOB "
           "'ehsx_*'";
  }

  void describe(Connection& database, TableFacts& table) const override {
    const std::string& name = table.name.name;
    for (Query row = database.query(sqlite_columns_sql, {name}); row.next();) {
      ColumnFacts& column = table.columns.emplace_back(column_in(row, dialect()));
      column.type = nearest_sqlite_type(column.declared);
      column.affinity = affinity_of(column.declared);
      column.collation = collation_of(dynamic_cast<SqliteConnection&>(database), name, column.name);
    }
    for (Query row = database.query(sqlite_indexes_sql, {name}); row.next();)
      table.add_index(row, loose_sqlite_collation(row.text(2)));
    table.reuses_column_numbers = true;
  }

  void require_attachable(Connection& database, const std::string& name) const override {
    if (database.integer("PRAGMA application_id") == store_format().application_id)
      fail(ErrorCode::Usage, "{} is an ehsx store already; name its folder with {}", name,
           option("workspace"));
    if (database.texts("PRAGMA encoding").front() != "UTF-8")
      fail(ErrorCode::Usage, "{} holds its texts as UTF-16, and ehsx reads only UTF-8", name);
  }

  std::string time_zone(Connection& /*database*/) const override { return {}; }

  void require_time_zone(Connection& /*database*/, const std::string& /*zone*/) const override {
    fail(ErrorCode::Usage, "SQLite knows no time zones");
  }
};

}  // namespace

const CatalogDialect& catalog_dialect_for(const SqliteConnection& /*file*/) {
  static const SqliteCatalogDialect dialect;
  return dialect;
}

}  // namespace ehsx
