// A DSO: the tables of one DataSource.
//
//   ds01           the active rows, for reporting
//   ds01_log       how each request changed them: new, before, after and reverse images
//   ds01_staged    rows that wait, for activation or on the error stack
//   ds01_init      an init before its activation; afterwards, the rows that it replaced
#pragma once

#include <fmt/core.h>

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "db/sqlite/connection.hpp"
#include "ehsx/workspace.hpp"

namespace ehsx {

struct Dso {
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
  // Puts its tables into `text` for {active}, {log}, {staged} and {init}, and `more` for their
  // names.
  std::string sql(std::string_view text, const auto&... more) const {
    return fmt::format(fmt::runtime(text), fmt::arg("active", table()),
                       fmt::arg("log", table("_log")), fmt::arg("staged", table("_staged")),
                       fmt::arg("init", table("_init")), more...);
  }
};

// In the order of their names.
std::vector<Dso> read_dsos(SqliteConnection& warehouse);
void write_dso(SqliteConnection& warehouse, const Dso& dso);
// `dsos` are in that order.
const Dso* find_dso(const std::vector<Dso>& dsos, std::string_view source);

// An Error, with a remedy, if the catalog no longer has it.
const DataSource& loaded_source(const Workspace& workspace, const std::string& name);

// Before fields of `source` leave the warehouse, all but those `staying`. They may be personal, so
// their values go from the history of edits, and whatever is deleted from now on is overwritten.
void wipe_what_leaves(SqliteConnection& warehouse, const std::string& source,
                      const Structure& staying = {});

// The stored fields that both have, with the same type.
std::vector<std::string> common_fields(const Structure& before, const Structure& now);
// Runs `replace`, after which another table has the name `table`, and gives that one the indexes
// which users have added.
void keeping_indexes(SqliteConnection& warehouse, const std::string& table,
                     const std::function<void()>& replace);

// The name of one that the user has dropped; empty if there is none.
std::string missing_table(SqliteConnection& warehouse, const Dso& dso);
// The active or the init table, unless it is there.
void create_row_table(SqliteConnection& warehouse, const Dso& dso, std::string_view suffix = {});
// The active table, the log and the staged table, unless they are there.
void create_tables(SqliteConnection& warehouse, const Dso& dso);
// Gives the log and the staged table the fields of `dso`. The log keeps its rows.
void reshape_tables(SqliteConnection& warehouse, const Dso& before, const Dso& dso);
// An empty init table.
void prepare_init(SqliteConnection& warehouse, const Dso& dso);
// The init table and the active one change places.
void swap_init(SqliteConnection& warehouse, const Dso& dso);
void drop_init(SqliteConnection& warehouse, const Dso& dso);
void drop_tables(SqliteConnection& warehouse, const Dso& dso);

// Overwrites the active rows of each incident whose version `request` loads, and logs that.
void activate_rows(SqliteConnection& warehouse, const Dso& dso, std::int64_t request);
// The reverse, from the log.
void restore_rows(SqliteConnection& warehouse, const Dso& dso, std::int64_t request);

}  // namespace ehsx
