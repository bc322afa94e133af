#include "warehouse/target.hpp"

#include <sqlite3.h>

#include <algorithm>

#include "bo/fail.hpp"
#include "bo/json_list.hpp"
#include "bo/structure_text.hpp"
#include "bo/text.hpp"
#include "warehouse/table_names.hpp"
#include "warehouse/table_rows.hpp"

namespace ehsx {
namespace {

// A rename makes SQLite read its whole schema again. Up to this many rows, copying is quicker.
constexpr std::int64_t most_rows_to_copy = 2000;

// Wide rows are better off in a rowid table.
void create_row_table(Database& warehouse, const Target& target, std::string_view suffix) {
  warehouse.run_script(
      fmt::format("CREATE TABLE IF NOT EXISTS {} (\n  {},\n  PRIMARY KEY ({})\n) STRICT{}",
                  target.table(suffix), column_definitions(target.structure), join(target.key()),
                  target.is_of_root ? "" : ", WITHOUT ROWID"));
}

void create_log_and_staged_table(Database& warehouse, const Target& target) {
  warehouse.run_script(fmt::format(R"(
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
                                   fmt::arg("log", target.table("_log")),
                                   fmt::arg("staged", target.table("_staged")),
                                   fmt::arg("columns", column_definitions(target.structure))));
}

// Whether the init table and the active one are small, and have the same definition.
bool can_swap_by_copying(Database& warehouse, const Target& target) {
  return warehouse.integer(fmt::format(R"(
           SELECT (SELECT count(*) FROM (
                     SELECT 1 FROM {active} UNION ALL SELECT 1 FROM {init} LIMIT ?2 + 1)) <= ?2
             AND count(DISTINCT substr(sql, instr(sql, '('))) = 1
           FROM sqlite_schema WHERE name IN (?1, ?1 || '_init'))",
                                       fmt::arg("active", target.table()),
                                       fmt::arg("init", target.table("_init"))),
                           {target.name, most_rows_to_copy}) != 0;
}

// Deletes the active rows that have an image `going` in the request's log, and writes those
// `coming`.
void apply_images(Database& warehouse, const Target& target, std::int64_t request,
                  std::string_view going, std::string_view coming) {
  warehouse.execute(fmt::format("DELETE FROM {0} WHERE ({3}) IN (SELECT {3} FROM {1} WHERE request "
                                "= ? AND image = '{2}')",
                                target.table(), target.table("_log"), going, join(target.key())),
                    {request});
  warehouse.execute(
      fmt::format("REPLACE INTO {0} ({1}) SELECT {1} FROM {2} WHERE request = ? AND image IN ({3})",
                  target.table(), stored_columns(target.structure), target.table("_log"), coming),
      {request});
}

// Earlier loads have left rows in the pages that they freed, so those are used once and freed
// again. The text of a failure may quote a value.
void wipe_traces(Database& warehouse) {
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

std::string Target::table(std::string_view suffix) const {
  return sql_name(name + std::string(suffix));
}

std::vector<std::string> Target::key() const {
  if (is_of_root) return {"root_key"};
  return {"root_key", "node_key"};
}

std::vector<Target> read_targets(Database& warehouse) {
  std::vector<Target> targets;
  Query row = warehouse.query(R"(
    SELECT source, structure, fields, shape, is_of_root, position, name
    FROM ehsx_target ORDER BY source COLLATE NOCASE)");
  while (row.next()) {
    targets.push_back({std::string(row.text(0)),
                       structure_from(row.text(1)),
                       list_from(row.text(2)),
                       std::string(row.text(3)),
                       row.integer(4) != 0,
                       {std::string(row.text(5))},
                       std::string(row.text(6))});
  }
  return targets;
}

void write_target(Database& warehouse, const Target& target) {
  warehouse.execute("REPLACE INTO ehsx_target VALUES (?, ?, ?, ?, ?, ?, ?)",
                    {target.source, structure_text(target.structure), list_text(target.fields),
                     target.shape, target.is_of_root, target.position.token, target.name});
}

const Target* find_target(const std::vector<Target>& targets, std::string_view source) {
  const auto is_before = [](const std::string& a, const std::string& b) {
    return sqlite3_stricmp(a.c_str(), b.c_str()) < 0;
  };
  const std::string wanted(source);
  const auto found = std::ranges::lower_bound(targets, wanted, is_before, &Target::source);
  return found == targets.end() || is_before(wanted, found->source) ? nullptr : &*found;
}

const DataSource& loaded_source(const Workspace& workspace, const std::string& name) {
  if (const DataSource* source = workspace.catalog().find(name)) return *source;
  fail(ErrorCode::NotFound,
       "the warehouse has {0}, but the catalog no longer does; declare it again, or: ehsx "
       "warehouse drop {0}",
       name);
}

void wipe_what_leaves(Database& warehouse, const std::string& source, const Structure& staying) {
  std::vector<std::string> names;
  for (const Field& field : staying) names.push_back(field.name);
  if (warehouse.integer("PRAGMA secure_delete") != 1) wipe_traces(warehouse);
  warehouse.execute(
      "UPDATE ehsx_intervention SET old_value = NULL, new_value = NULL"
      " WHERE source = ? AND field NOT IN (SELECT atom FROM json_each(?))",
      {source, list_text(names)});
}

std::vector<std::string> common_fields(const Structure& before, const Structure& now) {
  std::vector<std::string> names;
  for (const Field& field : std::span(now).subspan(1)) {
    const auto same = std::ranges::find(before, field.name, &Field::name);
    if (same != before.end() && same->type == field.type) names.push_back(field.name);
  }
  return names;
}

void keeping_indexes(Database& warehouse, const std::string& table,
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

std::string missing_table(Database& warehouse, const Target& target) {
  for (const char* suffix : {"", "_log", "_staged"}) {
    std::string table = target.name + suffix;
    // Unlike a query of sqlite_schema, this is as quick with many tables as with few.
    if (sqlite3_table_column_metadata(warehouse.handle(), "main", table.c_str(), nullptr, nullptr,
                                      nullptr, nullptr, nullptr, nullptr) == SQLITE_ERROR)
      return table;
  }
  return {};
}

void create_active_table(Database& warehouse, const Target& target) {
  create_row_table(warehouse, target, "");
}

void create_tables(Database& warehouse, const Target& target) {
  create_active_table(warehouse, target);
  create_log_and_staged_table(warehouse, target);
}

void reshape_tables(Database& warehouse, const Target& before, const Target& target) {
  keeping_indexes(warehouse, target.name + "_log", [&] {
    const std::string log = target.table("_log");
    warehouse.run_script(
        fmt::format("DROP TABLE {staged}; ALTER TABLE {log} RENAME TO ehsx_swapped",
                    fmt::arg("log", log), fmt::arg("staged", target.table("_staged"))));
    create_log_and_staged_table(warehouse, target);
    const std::string columns =
        join(common_fields(before.structure, target.structure), ", ", sql_name);
    warehouse.run_script(fmt::format(R"(
      INSERT INTO {log} (request, image, {columns})
      SELECT request, image, {columns} FROM ehsx_swapped;
      DROP TABLE ehsx_swapped)",
                                     fmt::arg("log", log), fmt::arg("columns", columns)));
  });
}

void prepare_init(Database& warehouse, const Target& target) {
  drop_init(warehouse, target);
  create_row_table(warehouse, target, "_init");
}

void swap_init(Database& warehouse, const Target& target) {
  create_row_table(warehouse, target, "_init");  // a first init replaced nothing
  const auto run = [&](std::string_view script) {
    warehouse.run_script(fmt::format(fmt::runtime(script), fmt::arg("active", target.table()),
                                     fmt::arg("init", target.table("_init"))));
  };
  if (can_swap_by_copying(warehouse, target)) {
    return run(R"(
      CREATE TEMP TABLE ehsx_swapped AS SELECT * FROM {active};
      DELETE FROM {active};
      INSERT INTO {active} SELECT * FROM {init};
      DELETE FROM {init};
      INSERT INTO {init} SELECT * FROM ehsx_swapped;
      DROP TABLE ehsx_swapped)");
  }
  keeping_indexes(warehouse, target.name, [&] {
    run(R"(
      ALTER TABLE {active} RENAME TO ehsx_swapped;
      ALTER TABLE {init} RENAME TO {active};
      ALTER TABLE ehsx_swapped RENAME TO {init})");
  });
}

void drop_init(Database& warehouse, const Target& target) {
  warehouse.run_script("DROP TABLE IF EXISTS " + target.table("_init"));
}

void drop_tables(Database& warehouse, const Target& target) {
  for (const std::string_view suffix : table_suffixes)
    warehouse.run_script("DROP TABLE IF EXISTS " + target.table(suffix));
}

void activate_rows(Database& warehouse, const Target& target, std::int64_t request) {
  const std::vector<Value> loaded{request, target.source};
  const std::string versions = "FROM ehsx_version AS v INDEXED BY ehsx_version_by_taker";
  const std::string are_loaded = "v.taken_by = ?1 AND v.source = ?2 AND v.loads";
  if (warehouse.integer(fmt::format("SELECT 1 {} WHERE {} LIMIT 1", versions, are_loaded),
                        loaded) == 0)
    return;

  // Each row of one side that the other side lacks, or has with other values.
  const auto log = [&](std::string_view own, std::string_view other, std::string_view if_alone,
                       std::string_view if_changed) {
    const auto table_of = [&](std::string_view side) {
      return side == "a" ? target.table() + " AS a ON a.root_key = v.root_key"
                         : target.table("_staged") +
                               " AS s ON s.request = v.request AND s.root_key = v.root_key";
    };
    warehouse.execute(
        fmt::format("INSERT INTO {0} SELECT ?1, iif({1}.root_key IS NULL, '{2}', '{3}'), {4} {5} "
                    "CROSS JOIN {6}"
                    " LEFT JOIN {7} AND a.node_key = s.node_key WHERE {8} AND ({9}) IS NOT ({10})",
                    target.table("_log"), other, if_alone, if_changed,
                    stored_columns(target.structure, fmt::format("{}.", own)), versions,
                    table_of(own), table_of(other), are_loaded,
                    stored_columns(target.structure, "a."), stored_columns(target.structure, "s.")),
        loaded);
  };
  log("a", "s", "reverse", "before");
  log("s", "a", "new", "after");
  apply_images(warehouse, target, request, "reverse", "'new', 'after'");
}

void restore_rows(Database& warehouse, const Target& target, std::int64_t request) {
  apply_images(warehouse, target, request, "new", "'before', 'reverse'");
  warehouse.execute(fmt::format("DELETE FROM {} WHERE request = ?", target.table("_log")),
                    {request});
}

}  // namespace ehsx
