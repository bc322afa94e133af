#include "warehouse/warehouse_file.hpp"

#include <sqlite3.h>

#include "base/fail.hpp"
#include "store/sqlite/functions.hpp"
#include "store/sqlite/instant_check.hpp"
#include "warehouse/copies.hpp"
#include "warehouse/cube.hpp"

namespace ehsx {
namespace {

constexpr FileFormat warehouse_format{.what = "an ehsx warehouse",
                                      .application_id = 0x45485357,
                                      .version = 2,
                                      .layout = "PRAGMA page_size = 16384"};

// A `version` is all that one request brought of one incident in one DataSource; its rows are in
// that DSO's staged table. It is open until it is `taken_by` a request, which either `loads` it
// or brings a newer one. An incident with open versions has a `hold`.
// What a request ended is marked rather than deleted, so that a rollback can bring it back.
constexpr const char* tables = R"(
CREATE TABLE ehsx_target (
  source TEXT PRIMARY KEY,
  structure TEXT NOT NULL,
  fields TEXT NOT NULL,
  shape TEXT NOT NULL,
  is_of_root INTEGER NOT NULL,
  position TEXT NOT NULL
) STRICT;
CREATE TABLE ehsx_dropped (source TEXT PRIMARY KEY) STRICT;
CREATE TABLE ehsx_copy (source TEXT PRIMARY KEY, structure TEXT NOT NULL, digest INTEGER NOT NULL) STRICT;
CREATE TABLE ehsx_request (
  number INTEGER PRIMARY KEY,
  kind TEXT NOT NULL,
  status TEXT NOT NULL,
  time TEXT NOT NULL,
  queue_request INTEGER,
  queue_id TEXT,
  refers_to TEXT NOT NULL DEFAULT '[]',
  loaded INTEGER NOT NULL DEFAULT 0,
  newly_held INTEGER NOT NULL DEFAULT 0,
  cleared INTEGER NOT NULL DEFAULT 0,
  errors INTEGER NOT NULL DEFAULT 0,
  failure TEXT,
  can_be_undone INTEGER NOT NULL DEFAULT 1
) STRICT;
CREATE INDEX ehsx_request_by_status ON ehsx_request (status, can_be_undone);
CREATE TABLE ehsx_part (
  request INTEGER,
  source TEXT,
  rows INTEGER NOT NULL,
  deletions INTEGER NOT NULL,
  position_before TEXT,
  shape_before TEXT,
  PRIMARY KEY (request, source)
) STRICT, WITHOUT ROWID;
CREATE TABLE ehsx_version (
  request INTEGER,
  source TEXT,
  root_key INTEGER,
  incident_id TEXT NOT NULL,
  taken_by INTEGER NOT NULL DEFAULT 0,
  loads INTEGER NOT NULL DEFAULT 0,
  PRIMARY KEY (request, source, root_key)
) STRICT, WITHOUT ROWID;
CREATE INDEX ehsx_version_by_taker ON ehsx_version (taken_by, source, root_key);
CREATE TABLE ehsx_hold (
  ended_by INTEGER NOT NULL DEFAULT 0,
  root_key INTEGER,
  since INTEGER NOT NULL,
  incident_id TEXT NOT NULL,
  dropped INTEGER NOT NULL DEFAULT 0,
  PRIMARY KEY (ended_by, root_key)
) STRICT, WITHOUT ROWID;
CREATE INDEX ehsx_hold_by_id ON ehsx_hold (incident_id);
CREATE TABLE ehsx_fault (
  root_key INTEGER NOT NULL,
  source TEXT NOT NULL,
  node_key INTEGER NOT NULL,
  field TEXT NOT NULL,
  value ANY,
  personal INTEGER NOT NULL,
  reason TEXT NOT NULL
) STRICT;
CREATE INDEX ehsx_fault_by_incident ON ehsx_fault (root_key);
CREATE TABLE ehsx_intervention (
  time TEXT NOT NULL,
  user TEXT NOT NULL,
  root_key INTEGER NOT NULL,
  incident_id TEXT NOT NULL,
  source TEXT NOT NULL,
  request INTEGER NOT NULL,
  node_key INTEGER,
  field TEXT NOT NULL DEFAULT '',
  old_value ANY,
  new_value ANY,
  personal INTEGER NOT NULL DEFAULT 0,
  ended_by INTEGER NOT NULL DEFAULT 0
) STRICT;
)";

// What format 2 adds. A `name` is that of the table. A part `replaces` its DSO if it is an init. A
// failed or undone request is `made_up_for` by the next load that succeeds.
constexpr const char* since_format_2 = R"(
ALTER TABLE ehsx_target ADD name TEXT NOT NULL DEFAULT '';
UPDATE ehsx_target SET name = lower(source);
CREATE INDEX ehsx_target_by_name ON ehsx_target (name);
ALTER TABLE ehsx_copy ADD name TEXT NOT NULL DEFAULT '';
UPDATE ehsx_copy SET name = CASE source
  WHEN 'MD01' THEN 'location' WHEN 'MD02' THEN 'hours_worked' WHEN 'MD03' THEN 'code_text'
  ELSE lower(source) END;
ALTER TABLE ehsx_part ADD replaces INTEGER NOT NULL DEFAULT 0;
UPDATE ehsx_part SET replaces = 1
WHERE request IN (SELECT number FROM ehsx_request WHERE kind = 'init');
ALTER TABLE ehsx_request ADD made_up_for INTEGER NOT NULL DEFAULT 0;
UPDATE ehsx_request SET made_up_for = 1
WHERE status IN ('failed', 'rolled back')
  AND number < (SELECT max(number) FROM ehsx_request WHERE kind IN ('init', 'delta'));
CREATE TABLE IF NOT EXISTS ehsx_left_out (
  source TEXT,
  root_key INTEGER,
  incident_id TEXT,
  message TEXT
) STRICT;
DELETE FROM ehsx_left_out WHERE source NOT IN (SELECT source FROM ehsx_target);
ALTER TABLE ehsx_left_out ADD since INTEGER NOT NULL DEFAULT 0;
ALTER TABLE ehsx_left_out ADD ended_by INTEGER NOT NULL DEFAULT 0;
CREATE INDEX ehsx_left_out_by_end ON ehsx_left_out (ended_by, root_key);
PRAGMA user_version = 2;
)";

// As plain text, "07.5Z" would come before "07Z".
int compare_instants(void* /*unused*/, int a_size, const void* a, int b_size, const void* b) {
  const auto without_zone = [](const void* start, int size) {
    const std::string_view text(static_cast<const char*>(start), static_cast<std::size_t>(size));
    return text.ends_with('Z') ? text.substr(0, text.size() - 1) : text;
  };
  return without_zone(a, a_size).compare(without_zone(b, b_size));
}

void add_warehouse_functions(SqliteConnection& database) {
  add_decimal_functions(database);
  sqlite3_create_collation(database.handle(), "instant", SQLITE_UTF8, nullptr, compare_instants);
}

void create_tables_in(SqliteConnection& database) {
  database.run_script(tables);
  database.run_script(since_format_2);
  create_cube(database);
  create_master_copies(database);
}

// The checks on a DSO's columns are for other writers, and a rename must leave their views alone.
void prepare_to_write(SqliteConnection& database) {
  add_warehouse_functions(database);
  database.run_script(R"(
    PRAGMA ignore_check_constraints = ON;
    PRAGMA legacy_alter_table = ON;
    PRAGMA cache_size = -32768;
    PRAGMA secure_delete = FAST)");
}

// Of today's format.
std::unique_ptr<SqliteConnection> open_file(const std::filesystem::path& file, Access access) {
  auto database = std::make_unique<SqliteConnection>(file, access);
  if (database->require(warehouse_format) == warehouse_format.version) return database;
  SqliteConnection writer(file, Access::Write);
  prepare_to_write(writer);
  writer.write([&] {
    // Another process may have been quicker.
    if (writer.require(warehouse_format) != 1) return;
    writer.run_script(since_format_2);
    widen_instant_checks(writer);
  });
  return database;
}

}  // namespace

std::filesystem::path warehouse_path(const std::filesystem::path& workspace) {
  return workspace / "warehouse.db";
}

bool has_warehouse(const std::filesystem::path& workspace) {
  std::error_code unreadable;
  return std::filesystem::exists(warehouse_path(workspace), unreadable) || unreadable;
}

std::unique_ptr<SqliteConnection> empty_warehouse() {
  auto database = std::make_unique<SqliteConnection>("", Access::Write);
  add_warehouse_functions(*database);
  database->execute("BEGIN");
  create_tables_in(*database);
  return database;
}

std::unique_ptr<SqliteConnection> read_warehouse(const std::filesystem::path& workspace) {
  if (!has_warehouse(workspace)) return empty_warehouse();
  auto database = open_file(warehouse_path(workspace), Access::Read);
  add_warehouse_functions(*database);
  // A snapshot begins with its first read.
  database->run_script("BEGIN; SELECT count(*) FROM ehsx_target");
  return database;
}

void write_warehouse(const std::filesystem::path& workspace,
                     const std::function<void(SqliteConnection&)>& work) {
  const std::filesystem::path file = warehouse_path(workspace);
  if (has_warehouse(workspace)) {
    const auto database = open_file(file, Access::Write);
    prepare_to_write(*database);
    return database->write([&] { work(*database); });
  }
  // A first load goes straight into the new file, and not through its WAL.
  const bool is_made =
      SqliteConnection::create(file, warehouse_format, [&](SqliteConnection& database) {
        prepare_to_write(database);
        create_tables_in(database);
        work(database);
      });
  if (!is_made) fail(ErrorCode::Busy, "{} was made by another program meanwhile", file.string());
}

}  // namespace ehsx
