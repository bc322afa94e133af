#include <map>
#include <utility>

#include "base/text.hpp"
#include "db/postgres/connection.hpp"
#include "db/postgres/types.hpp"
#include "extractors/generic/outline.hpp"

namespace ehsx {
namespace {

// Preparing a query locks every table and view that it names, also through a view.
constexpr const char* locked_views_sql = R"(
  SELECT pg_get_viewdef(oid) FROM pg_class
  WHERE relkind = 'v' AND relnamespace <> 'pg_catalog'::regnamespace
    AND oid IN (SELECT relation FROM pg_locks WHERE pid = pg_backend_pid()))";

constexpr const char* locked_columns_sql = R"(
  SELECT c.oid, attnum, nspname, relname, attname, format_type(base, -1), base
  FROM pg_class c
  JOIN pg_namespace n ON n.oid = relnamespace
  JOIN pg_attribute ON attrelid = c.oid AND attnum > 0 AND NOT attisdropped
  JOIN pg_type t ON t.oid = atttypid,
  LATERAL (SELECT coalesce(nullif(typbasetype, 0), atttypid) AS base) AS resolved
  WHERE relkind IN ('r', 'p', 'm', 'f') AND nspname <> 'pg_catalog'
    AND c.oid IN (SELECT relation FROM pg_locks WHERE pid = pg_backend_pid())
  ORDER BY c.oid, attnum)";

// Those of the user's, and those of PostgreSQL's that take a query or a table as an argument.
constexpr const char* reading_functions_sql = R"(
  SELECT DISTINCT proname FROM pg_proc
  WHERE (pronamespace <> 'pg_catalog'::regnamespace OR proname ~ '_to_xml|^ts_stat$')
    AND strpos(?, lower(proname) || '(') > 0)";

// In small letters and without spaces or quotes, so that a search for a name cannot miss it.
std::string squeezed(std::string text) {
  std::erase_if(text, [](unsigned char c) { return c <= ' ' || c == '"'; });
  return ascii_lower(text);
}

}  // namespace

Outline postgres_outline(PostgresConnection& server, const std::string& from) {
  const std::vector<PostgresConnection::Output> outputs =
      server.describe("SELECT * FROM " + from + " AS t");
  std::string text = from;
  for (const std::string& view : server.texts(locked_views_sql)) text += view;
  text = squeezed(text);
  const auto is_named = [&](const std::string& name) { return text.contains(squeezed(name)); };

  Outline outline;
  std::map<std::pair<std::int64_t, std::int64_t>, TableColumn> by_number;
  for (Query row = server.query(locked_columns_sql); row.next();) {
    const TableName name{std::string(row.text(2)), std::string(row.text(3))};
    // The transaction may have locked it before.
    if (!is_named(name.name)) continue;
    const TableColumn read{name.name, std::string(row.text(4))};
    TableFacts& table = outline.tables.try_emplace(name.name, TableFacts{name}).first->second;
    // Of two tables with one name, neither is taken for one that store.toml maps.
    if (table.name != name) table.name.schema.clear();
    table.columns.push_back({read.column, std::string(row.text(5)), type_with_oid(row.integer(6))});
    by_number[{row.integer(0), row.integer(1)}] = read;
    outline.reads.insert(read);
    if (!is_named(read.column)) outline.unnamed.insert(read);
  }
  outline.has_unknown_reads = !server.texts(reading_functions_sql, {text}).empty();
  for (const PostgresConnection::Output& output : outputs) {
    outline.outputs.push_back(
        {output.name, type_with_oid(output.type), by_number[{output.table, output.column}]});
  }
  return outline;
}

}  // namespace ehsx
