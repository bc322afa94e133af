#include "warehouse/target.hpp"

#include <algorithm>

#include "bo/fail.hpp"
#include "bo/json_list.hpp"
#include "bo/structure_text.hpp"
#include "bo/text.hpp"
#include "warehouse/table_rows.hpp"

namespace ehsx {
namespace {

// Wide rows are better off in a rowid table.
void create_row_table(Database& warehouse, const Target& target, std::string_view suffix) {
  warehouse.run_script(
      fmt::format("CREATE TABLE IF NOT EXISTS {} (\n  {},\n  PRIMARY KEY ({})\n) STRICT{}",
                  target.table(suffix), column_definitions(target.structure), join(target.key()),
                  target.is_of_root ? "" : ", WITHOUT ROWID"));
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

}  // namespace

std::string Target::table(std::string_view suffix) const {
  return sql_name(table_name(source).append(suffix));
}

std::vector<std::string> Target::key() const {
  if (is_of_root) return {"root_key"};
  return {"root_key", "node_key"};
}

std::vector<Target> read_targets(Database& warehouse) {
  std::vector<Target> targets;
  Query row = warehouse.query(
      "SELECT source, structure, fields, shape, is_of_root, position FROM ehsx_target ORDER BY "
      "source");
  while (row.next()) {
    targets.push_back({std::string(row.text(0)),
                       structure_from(row.text(1)),
                       list_from(row.text(2)),
                       std::string(row.text(3)),
                       row.integer(4) != 0,
                       {std::string(row.text(5))}});
  }
  return targets;
}

void write_target(Database& warehouse, const Target& target) {
  warehouse.execute("REPLACE INTO ehsx_target VALUES (?, ?, ?, ?, ?, ?)",
                    {target.source, structure_text(target.structure), list_text(target.fields),
                     target.shape, target.is_of_root, target.position.token});
}

const Target* find_target(const std::vector<Target>& targets, std::string_view source) {
  const auto found = std::ranges::find(targets, table_name(source),
                                       [](const Target& each) { return table_name(each.source); });
  return found == targets.end() ? nullptr : &*found;
}

std::string table_name(std::string_view source) { return in_small_letters(source); }

// An empty table of that name is what a first init leaves when it fails or is rolled back.
void require_free_name(Database& warehouse, const std::string& source) {
  const std::string name = table_name(source);
  bool is_taken = name == "cube" || name == "location" || name == "hours_worked" ||
                  name == "code_text" || name.starts_with("ehsx_") || name.starts_with("sqlite_") ||
                  name.ends_with("_log") || name.ends_with("_staged") || name.ends_with("_init");
  if (!is_taken &&
      warehouse.integer("SELECT count(*) FROM sqlite_schema WHERE name = ? COLLATE NOCASE",
                        {name}) > 0) {
    is_taken =
        warehouse.integer(fmt::format("SELECT EXISTS (SELECT 1 FROM {})", sql_name(name))) != 0;
  }
  if (is_taken) {
    fail(ErrorCode::Conflict,
         "the warehouse cannot have a table {} for {}; load it under another name, with like = "
         "\"{}\"",
         name, source, source);
  }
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
  warehouse.run_script("PRAGMA secure_delete = ON");
  warehouse.execute(
      "UPDATE ehsx_intervention SET old_value = NULL, new_value = NULL"
      " WHERE source = ? AND field NOT IN (SELECT atom FROM json_each(?))",
      {source, list_text(names)});
}

void create_active_table(Database& warehouse, const Target& target) {
  create_row_table(warehouse, target, "");
}

void prepare_init(Database& warehouse, const Target& target, bool is_reshaped) {
  drop_init(warehouse, target);
  create_row_table(warehouse, target, "_init");
  create_active_table(warehouse, target);
  if (!is_reshaped) return;
  warehouse.run_script(fmt::format(
      "DROP TABLE IF EXISTS {0}; DROP TABLE IF EXISTS {1};"
      "CREATE TABLE {0} (\n  request INTEGER,\n  image TEXT,\n  {2},\n  PRIMARY KEY (request, "
      "root_key, node_key, image)\n) STRICT, WITHOUT ROWID;"
      "CREATE TABLE {1} (\n  request INTEGER,\n  {2},\n  PRIMARY KEY (request, root_key, "
      "node_key)\n) STRICT, WITHOUT ROWID",
      target.table("_log"), target.table("_staged"), column_definitions(target.structure)));
}

// The indexes that users have added stay with the active rows.
void swap_init(Database& warehouse, const Target& target) {
  create_row_table(warehouse, target, "_init");  // a first init replaced nothing
  const std::string own_indexes =
      " FROM sqlite_schema WHERE type = 'index' AND sql NOT NULL AND tbl_name = ?";
  const std::vector<Value> table{table_name(target.source)};
  const std::vector<std::string> indexes = warehouse.texts("SELECT sql" + own_indexes, table);
  for (const std::string& name : warehouse.texts("SELECT name" + own_indexes, table))
    warehouse.run_script("DROP INDEX " + sql_name(name));
  warehouse.run_script(
      fmt::format("ALTER TABLE {0} RENAME TO ehsx_swapped; ALTER TABLE {1} RENAME TO {0}; ALTER "
                  "TABLE ehsx_swapped RENAME TO {1}",
                  target.table(), target.table("_init")));
  for (const std::string& index : indexes) {
    try {
      warehouse.run_script(index);
    } catch (const Error& error) {
      fail(error.code(), "{}; drop this index of yours first: {}", error.what(), index);
    }
  }
}

void drop_init(Database& warehouse, const Target& target) {
  warehouse.run_script("DROP TABLE IF EXISTS " + target.table("_init"));
}

void drop_tables(Database& warehouse, const Target& target) {
  for (const char* suffix : {"", "_log", "_staged", "_init"})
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
