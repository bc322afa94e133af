#include "warehouse/dso.hpp"

#include <sqlite3.h>

#include <algorithm>
#include <ranges>

#include "base/fail.hpp"
#include "base/json_list.hpp"
#include "base/text.hpp"
#include "bo/structure_text.hpp"
#include "warehouse/table_names.hpp"
#include "warehouse/table_rows.hpp"

namespace ehsx {
namespace {

// A rename makes SQLite read its whole schema again. Up to this many rows, copying is quicker.
constexpr std::int64_t max_rows_to_copy = 2000;

void create_log_and_staged_table(SqliteConnection& warehouse, const Dso& dso) {
  warehouse.run_script(dso.sql(R"(
    CREATE TABLE IF NOT EXISTS {log} (
  request INTEGER,
  image TEXT,
  {columns},
  PRIMARY KEY (request, root_key, node_key, image)
) STRICT, WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS {staged} (
  request INTEGER,
  {columns},
  PRIMARY KEY (request, root_key, node_key)
) STRICT, WITHOUT ROWID)",
                               fmt::arg("columns", column_definitions(dso.structure))));
}

// Whether the init table and the active one are small, and have the same definition.
bool can_swap_by_copying(SqliteConnection& warehouse, const Dso& dso) {
  return warehouse.integer(dso.sql(R"(
           SELECT (SELECT count(*) FROM (
                     SELECT 1 FROM {active} UNION ALL SELECT 1 FROM {init} LIMIT ?2 + 1)) <= ?2
             AND count(DISTINCT substr(sql, instr(sql, '('))) = 1
           FROM sqlite_schema WHERE name IN (?1, ?1 || '_init'))"),
                           {dso.name, max_rows_to_copy}) != 0;
}

// Deletes the active rows that have an image `going` in the request's log, and writes those
// `coming`.
void apply_images(SqliteConnection& warehouse, const Dso& dso, std::int64_t request,
                  std::string_view going, std::string_view coming) {
  warehouse.execute(dso.sql(R"(
    DELETE FROM {active}
    WHERE ({key}) IN (SELECT {key} FROM {log} WHERE request = ? AND image = '{going}'))",
                            fmt::arg("going", going), fmt::arg("key", join(dso.key()))),
                    {request});
  warehouse.execute(
      fmt::format("REPLACE INTO {0} ({1}) SELECT {1} FROM {2} WHERE request = ? AND image IN ({3})",
                  dso.table(), stored_columns(dso.structure), dso.table("_log"), coming),
      {request});
}

// Earlier loads have left rows in the pages that they freed, so those are used once and freed
// again. The text of a failure may quote a value.
void wipe_traces(SqliteConnection& warehouse) {
  warehouse.run_script(
      fmt::format(R"(
    PRAGMA secure_delete = ON;
    CREATE TABLE ehsx_wipe AS
      WITH RECURSIVE page (number) AS (SELECT 0 UNION ALL SELECT number + 1 FROM page WHERE number < {free_pages})
      SELECT zeroblob({page_size}) FROM page;
    DROP TABLE ehsx_wipe;
    UPDATE ehsx_request SET failure = 'its cause was erased when a field left the warehouse'
    WHERE failure NOT NULL)",
                  fmt::arg("free_pages", warehouse.integer("PRAGMA freelist_count")),
                  fmt::arg("page_size", warehouse.integer("PRAGMA page_size"))));
}

}  // namespace

std::string Dso::table(std::string_view suffix) const {
  return sql_name(name + std::string(suffix));
}

std::vector<std::string> Dso::key() const {
  if (is_of_root) return {"root_key"};
  return {"root_key", "node_key"};
}

std::vector<Dso> read_dsos(SqliteConnection& warehouse) {
  std::vector<Dso> dsos;
  Query row = warehouse.query(R"(
    SELECT source, structure, fields, shape, is_of_root, position, name
    FROM ehsx_target ORDER BY source COLLATE NOCASE)");
  while (row.next()) {
    dsos.push_back({std::string(row.text(0)),
                    structure_from(row.text(1)),
                    list_from(row.text(2)),
                    std::string(row.text(3)),
                    row.integer(4) != 0,
                    {std::string(row.text(5))},
                    std::string(row.text(6))});
  }
  return dsos;
}

void write_dso(SqliteConnection& warehouse, const Dso& dso) {
  warehouse.execute("REPLACE INTO ehsx_target VALUES (?, ?, ?, ?, ?, ?, ?)",
                    {dso.source, structure_text(dso.structure), list_text(dso.fields), dso.shape,
                     dso.is_of_root, dso.position.token, dso.name});
}

const Dso* find_dso(const std::vector<Dso>& dsos, std::string_view source) {
  const auto is_before = [](const std::string& a, const std::string& b) {
    return sqlite3_stricmp(a.c_str(), b.c_str()) < 0;
  };
  const std::string wanted(source);
  const auto found = std::ranges::lower_bound(dsos, wanted, is_before, &Dso::source);
  return found == dsos.end() || is_before(wanted, found->source) ? nullptr : &*found;
}

const DataSource& loaded_source(const Workspace& workspace, const std::string& name) {
  if (const DataSource* source = workspace.catalog().find(name)) return *source;
  fail(ErrorCode::NotFound,
       "the warehouse has {}, but the catalog no longer does; declare it again, or: {}", name,
       command("warehouse drop", {name}));
}

void wipe_what_leaves(SqliteConnection& warehouse, const std::string& source,
                      const Structure& staying) {
  if (warehouse.integer("PRAGMA secure_delete") != 1) wipe_traces(warehouse);
  warehouse.execute(
      R"(
    UPDATE ehsx_intervention SET old_value = NULL, new_value = NULL
    WHERE source = ? AND field NOT IN (SELECT atom FROM json_each(?)))",
      {source, list_text({std::from_range, std::views::transform(staying, &Field::name)})});
}

std::vector<std::string> common_fields(const Structure& before, const Structure& now) {
  std::vector<std::string> names;
  for (const Field& field : std::span(now).subspan(1)) {
    const auto same = std::ranges::find(before, field.name, &Field::name);
    if (same != before.end() && same->type == field.type) names.push_back(field.name);
  }
  return names;
}

void keeping_indexes(SqliteConnection& warehouse, const std::string& table,
                     const std::function<void()>& replace) {
  std::vector<std::pair<std::string, std::string>> indexes;
  Query row = warehouse.query(R"(
    SELECT name, sql FROM sqlite_schema
    WHERE type = 'index' AND tbl_name = ? AND sql NOT NULL AND name NOT GLOB 'ehsx_*')",
                              {table});
  while (row.next()) indexes.emplace_back(row.text(0), row.text(1));
  for (const auto& [name, sql] : indexes) warehouse.run_script("DROP INDEX " + sql_name(name));
  replace();
  for (const auto& [name, sql] : indexes) {
    try {
      warehouse.run_script(sql);
    } catch (const Error& error) {
      fail(error.code(), "{}; drop this index of yours first: {}", error.what(), sql);
    }
  }
}

std::string missing_table(SqliteConnection& warehouse, const Dso& dso) {
  for (const char* suffix : {"", "_log", "_staged"}) {
    std::string table = dso.name + suffix;
    // Unlike a query of sqlite_schema, this is as quick with many tables as with few.
    if (sqlite3_table_column_metadata(warehouse.handle(), "main", table.c_str(), nullptr, nullptr,
                                      nullptr, nullptr, nullptr, nullptr) == SQLITE_ERROR)
      return table;
  }
  return {};
}

// Wide rows are better off in a rowid table.
void create_row_table(SqliteConnection& warehouse, const Dso& dso, std::string_view suffix) {
  warehouse.run_script(fmt::format(
      "CREATE TABLE IF NOT EXISTS {} (\n  {},\n  PRIMARY KEY ({})\n) STRICT{}", dso.table(suffix),
      column_definitions(dso.structure), join(dso.key()), dso.is_of_root ? "" : ", WITHOUT ROWID"));
}

void create_tables(SqliteConnection& warehouse, const Dso& dso) {
  create_row_table(warehouse, dso);
  create_log_and_staged_table(warehouse, dso);
}

void reshape_tables(SqliteConnection& warehouse, const Dso& before, const Dso& dso) {
  keeping_indexes(warehouse, dso.name + "_log", [&] {
    warehouse.run_script(dso.sql("DROP TABLE {staged}; ALTER TABLE {log} RENAME TO ehsx_swapped"));
    create_log_and_staged_table(warehouse, dso);
    const std::string columns =
        join(common_fields(before.structure, dso.structure), ", ", sql_name);
    warehouse.run_script(dso.sql(R"(
      INSERT INTO {log} (request, image, {columns})
      SELECT request, image, {columns} FROM ehsx_swapped;
      DROP TABLE ehsx_swapped)",
                                 fmt::arg("columns", columns)));
  });
}

void prepare_init(SqliteConnection& warehouse, const Dso& dso) {
  drop_init(warehouse, dso);
  create_row_table(warehouse, dso, "_init");
}

void swap_init(SqliteConnection& warehouse, const Dso& dso) {
  create_row_table(warehouse, dso, "_init");  // a first init replaced nothing

  if (can_swap_by_copying(warehouse, dso)) {
    return warehouse.run_script(dso.sql(R"(
      CREATE TEMP TABLE ehsx_swapped AS SELECT * FROM {active};
      DELETE FROM {active};
      INSERT INTO {active} SELECT * FROM {init};
      DELETE FROM {init};
      INSERT INTO {init} SELECT * FROM ehsx_swapped;
      DROP TABLE ehsx_swapped)"));
  }
  keeping_indexes(warehouse, dso.name, [&] {
    warehouse.run_script(dso.sql(R"(
      ALTER TABLE {active} RENAME TO ehsx_swapped;
      ALTER TABLE {init} RENAME TO {active};
      ALTER TABLE ehsx_swapped RENAME TO {init})"));
  });
}

void drop_init(SqliteConnection& warehouse, const Dso& dso) {
  warehouse.run_script("DROP TABLE IF EXISTS " + dso.table("_init"));
}

void drop_tables(SqliteConnection& warehouse, const Dso& dso) {
  for (const std::string_view suffix : table_suffixes)
    warehouse.run_script("DROP TABLE IF EXISTS " + dso.table(suffix));
}

void activate_rows(SqliteConnection& warehouse, const Dso& dso, std::int64_t request) {
  const std::vector<Value> loaded{request, dso.source};
  const std::string versions = "FROM ehsx_version AS v INDEXED BY ehsx_version_by_taker";
  const std::string are_loaded = "v.taken_by = ?1 AND v.source = ?2 AND v.loads";
  if (warehouse.integer(fmt::format("SELECT 1 {} WHERE {} LIMIT 1", versions, are_loaded),
                        loaded) == 0)
    return;

  // Logs each row of one side that the other side lacks, or has with other values. The sides are
  // the active table, "a", and the staged rows, "s".
  const auto log = [&](std::string_view own, std::string_view other, std::string_view if_alone,
                       std::string_view if_changed) {
    const auto table_of = [&](std::string_view side) {
      return side == "a" ? dso.table() + " AS a ON a.root_key = v.root_key"
                         : dso.table("_staged") +
                               " AS s ON s.request = v.request AND s.root_key = v.root_key";
    };
    const std::string insert =
        dso.sql(R"(
      INSERT INTO {log}
      SELECT ?1, iif({other}.root_key IS NULL, '{if_alone}', '{if_changed}'), {own_columns}
      {versions} CROSS JOIN {own_table} LEFT JOIN {other_table} AND a.node_key = s.node_key
      WHERE {are_loaded} AND ({active_columns}) IS NOT ({staged_columns}))",
                fmt::arg("other", other), fmt::arg("if_alone", if_alone),
                fmt::arg("if_changed", if_changed),
                fmt::arg("own_columns", stored_columns(dso.structure, fmt::format("{}.", own))),
                fmt::arg("versions", versions), fmt::arg("own_table", table_of(own)),
                fmt::arg("other_table", table_of(other)), fmt::arg("are_loaded", are_loaded),
                fmt::arg("active_columns", stored_columns(dso.structure, "a.")),
                fmt::arg("staged_columns", stored_columns(dso.structure, "s.")));
    warehouse.execute(insert, loaded);
  };
  log("a", "s", "reverse", "before");
  log("s", "a", "new", "after");
  apply_images(warehouse, dso, request, "reverse", "'new', 'after'");
}

void restore_rows(SqliteConnection& warehouse, const Dso& dso, std::int64_t request) {
  apply_images(warehouse, dso, request, "new", "'before', 'reverse'");
  warehouse.execute(fmt::format("DELETE FROM {} WHERE request = ?", dso.table("_log")), {request});
}

}  // namespace ehsx
