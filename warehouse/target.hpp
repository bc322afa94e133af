// A DSO: the tables of one DataSource.
//
//   ds01           the active rows, for reporting
//   ds01_log       how each request changed them: new, before, after and reverse images
//   ds01_staged    rows that wait, for activation or on the error stack
//   ds01_init      an init before its activation; afterwards, the rows that it replaced
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "bo/database.hpp"
#include "ehsx/workspace.hpp"

namespace ehsx {

struct Target {
  std::string source;
  Structure structure;
  std::vector<std::string> fields;  // as its subscription has them
  std::string shape;
  bool is_of_root = false;  // it has one row an incident
  Position position;        // that its requests have reached
  std::string name;         // of its active table

  // For SQL.
  std::string table(std::string_view suffix = {}) const;
  // What SQLite keeps its rows by.
  std::vector<std::string> key() const;
};

// In the order of their names.
std::vector<Target> read_targets(Database& warehouse);
void write_target(Database& warehouse, const Target& target);
// `targets` are in that order.
const Target* find_target(const std::vector<Target>& targets, std::string_view source);

// An Error, with a remedy, if the catalog no longer has it.
const DataSource& loaded_source(const Workspace& workspace, const std::string& name);

// Before fields of `source` leave the warehouse, all but those `staying`. They may be personal, so
// their values go from the history of edits, and whatever is deleted from now on is overwritten.
void wipe_what_leaves(Database& warehouse, const std::string& source,
                      const Structure& staying = {});

// The stored fields that both have, with the same type.
std::vector<std::string> common_fields(const Structure& before, const Structure& now);
// Runs `replace`, after which another table has the name `table`, and gives that one the indexes
// which users have added.
void keeping_indexes(Database& warehouse, const std::string& table,
                     const std::function<void()>& replace);

// The name of one that the user has dropped; empty if there is none.
std::string missing_table(Database& warehouse, const Target& target);
// The active table, or also the log and the staged table, unless they are there.
void create_active_table(Database& warehouse, const Target& target);
void create_tables(Database& warehouse, const Target& target);
// Gives the log and the staged table the fields of `target`. The log keeps its rows.
void reshape_tables(Database& warehouse, const Target& before, const Target& target);
// An empty init table.
void prepare_init(Database& warehouse, const Target& target);
// The init table and the active one change places.
void swap_init(Database& warehouse, const Target& target);
void drop_init(Database& warehouse, const Target& target);
void drop_tables(Database& warehouse, const Target& target);

// Overwrites the active rows of each incident whose version `request` loads, and logs that.
void activate_rows(Database& warehouse, const Target& target, std::int64_t request);
// The reverse, from the log.
void restore_rows(Database& warehouse, const Target& target, std::int64_t request);

}  // namespace ehsx
