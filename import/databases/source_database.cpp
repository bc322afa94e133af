#include "import/databases/source_database.hpp"

#include "base/fail.hpp"
#include "db/odbc/address.hpp"
#include "ehsx/url.hpp"
#include "store/dialects/catalog_dialect.hpp"

namespace ehsx {

void check_table_count(std::size_t count) {
  constexpr std::size_t max_source_tables = 5000;
  if (count > max_source_tables)
    fail(ErrorCode::LimitReached, "the schema has over {} tables; write the queries yourself",
         grouped(max_source_tables));
}

std::size_t SourceDatabase::count_rows(const std::string& from) {
  std::size_t count = 0;
  read("SELECT count(*) FROM " + from, 0,
       [&](const InputRecord& row) { count = std::stoul(std::string(row[0])); });
  return count;
}

std::unique_ptr<SourceDatabase> open_source_database(const std::string& url) {
  if (url.starts_with(sqlite_scheme)) return sqlite_source(url.substr(sqlite_scheme.size()));
  if (url.starts_with(odbc_scheme)) return odbc_source(url);
  if (is_postgres_url(url)) return postgres_source(url);
  fail(ErrorCode::Usage,
       "name a database as sqlite:PATH or postgresql://USER@HOST/DATABASE, or any other by ODBC, "
       "as odbc:DSN=NAME;UID=USER");
}

TableName table_name_in(const std::string& text) {
  const std::size_t dot = text.find('.');
  if (dot == std::string::npos) return {.name = text};
  return {text.substr(0, dot), text.substr(dot + 1)};
}

// Lookup tables may be in another schema, so a declared key leads there too.
SourceSchema schema_in_catalog(Connection& database, const TableName& root) {
  const CatalogDialect& catalog = catalog_dialect(database);
  SourceSchema schema{
      {table_facts(database, root)}, foreign_keys(database), catalog.time_zone(database)};
  const TableName found = schema.tables[0].name;
  const auto is_near = [&](const TableName& table) {
    return table.schema == found.schema ||
           std::ranges::any_of(schema.keys, [&](const ForeignKey& key) {
             return (key.to == table && key.from.schema == found.schema) ||
                    (key.from == table && key.to.schema == found.schema);
           });
  };
  for (Query row = database.query(catalog.tables_sql(), {std::string()}); row.next();) {
    const TableName name = table_in(row, 0);
    if (name == found || row.integer(2) == 0 || !is_near(name)) continue;
    check_table_count(schema.tables.size() + 1);
    catalog.describe(database, schema.tables.emplace_back(
                                   TableFacts{.name = name, .may_be_read = row.integer(4) != 0}));
  }
  return schema;
}

}  // namespace ehsx
