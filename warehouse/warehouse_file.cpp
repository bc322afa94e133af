#include "warehouse/warehouse_file.hpp"

#include "bo/fail.hpp"
#include "bo/sql_functions.hpp"
#include "warehouse/copies.hpp"

namespace ehsx {
namespace {

constexpr FileFormat warehouse_format{.what = "an ehsx warehouse",
                                      .application_id = 0x45485357,
                                      .version = 1,
                                      .layout = "PRAGMA page_size = 16384"};

// A `version` is all that one request brought of one incident in one DataSource; its rows are in
// that target's staged table. It is open until it is `taken_by` a request, which either `loads` it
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
CREATE TABLE cube (
  location_id TEXT,
  month TEXT,
  type TEXT,
  body_part TEXT,
  currency TEXT,
  void INTEGER,
  cases INTEGER NOT NULL,
  unclassified INTEGER NOT NULL,
  days_away INTEGER NOT NULL,
  days_restricted INTEGER NOT NULL,
  injuries INTEGER NOT NULL,
  cost TEXT NOT NULL,
  PRIMARY KEY (location_id, month, type, body_part, currency, void)
) STRICT, WITHOUT ROWID;
)";

void create_tables_in(Database& database) {
  database.run_script(tables);
  create_master_copies(database);
}

// The checks on a DSO's columns are for other writers, and a rename must leave their views alone.
void prepare_to_write(Database& database) {
  add_decimal_functions(database);
  database.run_script(
      "PRAGMA ignore_check_constraints = ON; PRAGMA legacy_alter_table = ON; PRAGMA cache_size = "
      "-32768;"
      "PRAGMA secure_delete = FAST");
}

}  // namespace

std::filesystem::path warehouse_path(const std::filesystem::path& workspace) {
  return workspace / "warehouse.db";
}

bool has_warehouse(const std::filesystem::path& workspace) {
  std::error_code unreadable;
  return std::filesystem::exists(warehouse_path(workspace), unreadable) || unreadable;
}

std::unique_ptr<Database> empty_warehouse() {
  auto database = std::make_unique<Database>("", Access::Write);
  add_decimal_functions(*database);
  database->execute("BEGIN");
  create_tables_in(*database);
  return database;
}

std::unique_ptr<Database> read_warehouse(const std::filesystem::path& workspace) {
  if (!has_warehouse(workspace)) return empty_warehouse();
  auto database = std::make_unique<Database>(warehouse_path(workspace), Access::Read);
  add_decimal_functions(*database);
  database->execute("BEGIN");
  database->require(warehouse_format);
  return database;
}

void write_warehouse(const std::filesystem::path& workspace,
                     const std::function<void(Database&)>& work) {
  const std::filesystem::path file = warehouse_path(workspace);
  if (has_warehouse(workspace)) {
    Database database(file, Access::Write);
    database.require(warehouse_format);
    prepare_to_write(database);
    return database.write([&] { work(database); });
  }
  // A first load goes straight into the new file, and not through its WAL.
  const bool is_made = Database::create(file, warehouse_format, [&](Database& database) {
    prepare_to_write(database);
    create_tables_in(database);
    work(database);
  });
  if (!is_made) fail(ErrorCode::Busy, "{} was made by another program meanwhile", file.string());
}

}  // namespace ehsx
