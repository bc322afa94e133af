#include "warehouse/stack.hpp"

#include "base/fail.hpp"

namespace ehsx {
namespace {

void supersede(SqliteConnection& warehouse, std::int64_t request) {
  warehouse.execute(R"(
    UPDATE ehsx_version SET taken_by = ?1
    WHERE taken_by = 0 AND request < ?1
      AND (source, root_key) IN (SELECT source, root_key FROM ehsx_version WHERE request = ?1))",
                    {request});
  // An init decides by itself on the edits in the DSOs that it replaces.
  warehouse.execute(R"(
    UPDATE ehsx_intervention AS i SET ended_by = ?1
    WHERE ended_by = 0
      AND source IN (SELECT source FROM ehsx_part WHERE request = ?1 AND NOT replaces)
      AND EXISTS (SELECT 1 FROM ehsx_version
                  WHERE request = ?1 AND source = i.source AND root_key = i.root_key))",
                    {request});
}

void forget_versions(SqliteConnection& warehouse, const Dso& dso, std::string_view condition,
                     std::int64_t request) {
  const std::vector<Value> arguments{request, dso.source};
  if (warehouse.integer(
          fmt::format("SELECT 1 FROM ehsx_version WHERE {} AND source = ?2 LIMIT 1", condition),
          arguments) == 0)
    return;
  warehouse.execute(fmt::format(R"(
    DELETE FROM {}
    WHERE (request, root_key) IN (
      SELECT request, root_key FROM ehsx_version WHERE {} AND source = ?2))",
                                dso.table("_staged"), condition),
                    arguments);
  warehouse.execute(fmt::format("DELETE FROM ehsx_version WHERE {} AND source = ?2", condition),
                    arguments);
}

}  // namespace

void touch_nothing(SqliteConnection& warehouse) {
  warehouse.run_script(R"(
    CREATE TEMP TABLE IF NOT EXISTS ehsx_touched (root_key INTEGER PRIMARY KEY);
    CREATE TEMP TABLE IF NOT EXISTS ehsx_held_already (root_key INTEGER PRIMARY KEY);
    CREATE TEMP VIEW IF NOT EXISTS ehsx_good AS SELECT root_key FROM ehsx_touched AS t
      WHERE NOT EXISTS (SELECT 1 FROM ehsx_fault WHERE root_key = t.root_key);
    DELETE FROM ehsx_touched;
    DELETE FROM ehsx_held_already)");
}

bool has_touched(SqliteConnection& warehouse) {
  return warehouse.integer("SELECT 1 FROM ehsx_touched LIMIT 1") != 0;
}

void touch(SqliteConnection& warehouse, Key root_key) {
  warehouse.execute("INSERT OR IGNORE INTO ehsx_touched VALUES (?)", {root_key});
}

void touch_held(SqliteConnection& warehouse, bool dropped_too) {
  warehouse.execute(R"(
    INSERT OR IGNORE INTO ehsx_touched SELECT root_key FROM ehsx_hold
    WHERE ended_by = 0 AND dropped <= ?)",
                    {dropped_too});
}

std::vector<Key> touch_edited(SqliteConnection& warehouse, std::int64_t request) {
  std::vector<Key> edited = warehouse.integers(R"(
    SELECT DISTINCT root_key FROM ehsx_intervention
    WHERE ended_by = 0 AND source IN (SELECT source FROM ehsx_part WHERE request = ? AND replaces))",
                                               {request});
  for (const Key root_key : edited) touch(warehouse, root_key);
  return edited;
}

void untouch_faulty(SqliteConnection& warehouse) {
  warehouse.execute("DELETE FROM ehsx_touched WHERE root_key IN (SELECT root_key FROM ehsx_fault)");
}

std::vector<Key> mark_held_already(SqliteConnection& warehouse) {
  return warehouse.integers(R"(
    INSERT INTO ehsx_held_already
    SELECT root_key FROM ehsx_hold WHERE ended_by = 0 AND root_key NOT IN ehsx_touched
    RETURNING root_key)");
}

void end_edits(SqliteConnection& warehouse, const Dso& dso, std::int64_t request) {
  warehouse.execute("UPDATE ehsx_intervention SET ended_by = ? WHERE ended_by = 0 AND source = ?",
                    {request, dso.source});
}

Stager::Stager(SqliteConnection& warehouse, const Dso& dso, std::int64_t request)
    : warehouse_(warehouse),
      dso_(dso),
      request_(request),
      inserter_(warehouse, dso.table("_staged"), dso.structure, fmt::format("{}, ", request)) {}

void Stager::add(const Package& package) {
  inserter_.add(package);
  const Column& root_keys = package.columns()[Package::root_key];
  for (std::size_t row = 0; row < package.size(); ++row) {
    if (row > 0 && root_keys.get<Key>(row) == root_keys.get<Key>(row - 1)) continue;
    add_incident(root_keys.get<Key>(row),
                 std::string(package.columns()[Package::incident_id].get<std::string_view>(row)));
  }
}

void Stager::add_incident(Key root_key, const std::string& incident_id) {
  static const std::string sql =
      "REPLACE INTO ehsx_version (request, source, root_key, incident_id) VALUES (?, ?, ?, ?)";
  warehouse_.execute(sql, {request_, dso_.source, root_key, incident_id});
  touch(warehouse_, root_key);
}

void stage_from_init(SqliteConnection& warehouse, const Dso& dso, std::int64_t request) {
  const std::vector<Value> arguments{request, dso.source};
  warehouse.execute("UPDATE ehsx_version SET taken_by = ?1 WHERE taken_by = 0 AND source = ?2",
                    arguments);
  warehouse.execute(dso.sql(R"(
    INSERT INTO ehsx_version (request, source, root_key, incident_id)
    SELECT ?1, ?2, root_key, incident_id FROM {init} WHERE root_key IN ehsx_touched GROUP BY root_key)"),
                    arguments);
  warehouse.execute(
      dso.sql("INSERT INTO {staged} SELECT ?, * FROM {init} WHERE root_key IN ehsx_touched"),
      {request});
  warehouse.execute(dso.sql("DELETE FROM {init} WHERE root_key IN ehsx_touched"));
}

std::string open_rows(const Dso& dso, const std::string& root_key) {
  return fmt::format(R"(
    FROM ehsx_version AS v INDEXED BY ehsx_version_by_taker
    CROSS JOIN {} AS t ON t.request = v.request AND t.root_key = v.root_key
    WHERE v.taken_by = 0 AND v.source = ? AND v.root_key {})",
                     dso.table("_staged"),
                     root_key == "touched" ? "IN ehsx_touched" : "= " + root_key);
}

void check_touched(SqliteConnection& warehouse, const MakeChecks& make_checks,
                   const FaultSink& sink) {
  warehouse.execute("DELETE FROM ehsx_fault WHERE root_key IN ehsx_touched");
  Checks checks = make_checks(warehouse, [&](const Fault& fault) {
    warehouse.execute("INSERT INTO ehsx_fault VALUES (?, ?, ?, ?, ?, ?, ?)",
                      {fault.root_key, fault.source, fault.node_key, fault.field, fault.value,
                       fault.personal, fault.reason});
    if (sink) sink(fault);
  });
  for (const Dso& dso : read_dsos(warehouse)) {
    const std::string from = open_rows(dso, "touched");
    if (warehouse.integer("SELECT 1 FROM ehsx_version WHERE taken_by = 0 AND source = ? LIMIT 1",
                          {dso.source}) == 0)
      continue;
    read_rows(warehouse, dso.source, dso.structure, from, {dso.source},
              [&](const Package& rows) { checks.check_rows(dso, rows); });
    checks.check_table(dso, from, {dso.source});
  }
}

void settle(SqliteConnection& warehouse, LoadRequest& request, const MakeChecks& make_checks,
            const FaultSink& sink) {
  const std::vector<Value> number{request.number};
  supersede(warehouse, request.number);
  check_touched(warehouse, make_checks, sink);
  request.errors = warehouse.integer(R"(
    SELECT count(*) FROM ehsx_fault
    WHERE root_key IN ehsx_touched AND root_key NOT IN ehsx_held_already)");

  request.loaded = warehouse.integer("SELECT count(*) FROM ehsx_good");
  request.cleared = warehouse.execute(R"(
    UPDATE ehsx_hold SET ended_by = ? WHERE ended_by = 0 AND NOT dropped AND root_key IN ehsx_good)",
                                      number);
  // A dropped incident that has changed and is still bad is held anew.
  warehouse.execute(R"(
    UPDATE ehsx_hold SET ended_by = ?
    WHERE ended_by = 0 AND dropped AND root_key IN ehsx_touched
      AND (root_key NOT IN ehsx_held_already OR root_key IN ehsx_good))",
                    number);
  warehouse.execute(R"(
    UPDATE ehsx_version SET taken_by = ?, loads = 1
    WHERE taken_by = 0 AND source IN (SELECT source FROM ehsx_target) AND root_key IN ehsx_good)",
                    number);
  request.newly_held = warehouse.execute(R"(
    INSERT OR IGNORE INTO ehsx_hold (root_key, since, incident_id)
    SELECT root_key, ?, '' FROM ehsx_touched WHERE root_key IN (SELECT root_key FROM ehsx_fault))",
                                         number);
  name_holds(warehouse);
}

void name_holds(SqliteConnection& warehouse) {
  warehouse.execute(R"(
    UPDATE ehsx_hold AS h SET incident_id = coalesce((
      SELECT incident_id FROM ehsx_version
      WHERE taken_by = 0 AND source IN (SELECT source FROM ehsx_target) AND root_key = h.root_key
      ORDER BY request DESC LIMIT 1), incident_id)
    WHERE ended_by = 0 AND root_key IN ehsx_touched)");
}

std::int64_t count_held(SqliteConnection& warehouse) {
  return warehouse.integer(R"(
    SELECT count(*) FROM (
      SELECT root_key FROM ehsx_hold WHERE ended_by = 0 AND NOT dropped
      UNION SELECT root_key FROM ehsx_left_out WHERE ended_by = 0))");
}

void restore_stack(SqliteConnection& warehouse, std::int64_t request) {
  for (const char* step : {"DELETE FROM ehsx_version WHERE request = ?",
                           "UPDATE ehsx_version SET taken_by = 0, loads = 0 WHERE taken_by = ?",
                           "DELETE FROM ehsx_hold WHERE since = ?",
                           "UPDATE ehsx_hold SET ended_by = 0 WHERE ended_by = ?",
                           "DELETE FROM ehsx_left_out WHERE since = ?",
                           "UPDATE ehsx_left_out SET ended_by = 0 WHERE ended_by = ?",
                           "UPDATE ehsx_intervention SET ended_by = 0 WHERE ended_by = ?",
                           "UPDATE ehsx_intervention SET ended_by = ?1 WHERE request = ?1"}) {
    warehouse.execute(step, {request});
  }
  warehouse.execute("DELETE FROM ehsx_fault");
}

void forget_loaded_versions(SqliteConnection& warehouse, const Dso& dso, std::int64_t request) {
  forget_versions(warehouse, dso, "request = ?1 AND taken_by = ?1", request);
}

void forget_ended_versions(SqliteConnection& warehouse, const Dso& dso, std::int64_t last) {
  forget_versions(warehouse, dso, "taken_by BETWEEN 1 AND ?1", last);
}

void forget_ended_holds(SqliteConnection& warehouse, std::int64_t last) {
  warehouse.execute("DELETE FROM ehsx_hold WHERE ended_by BETWEEN 1 AND ?", {last});
  warehouse.execute("DELETE FROM ehsx_left_out WHERE ended_by BETWEEN 1 AND ?", {last});
}

}  // namespace ehsx
