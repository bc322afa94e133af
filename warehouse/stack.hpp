// Staging, and the error stack.
//
// Whatever a request brings of an incident becomes its newest version in that DataSource. Then all
// open versions of the incident are checked together: either all of them load, or all of them stay.
// The incidents to look at are in the temporary table `ehsx_touched`, and the view `ehsx_good` has
// those of them without a fault. All of this needs a transaction.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "warehouse/checks.hpp"
#include "warehouse/table_rows.hpp"

namespace ehsx {

using MakeChecks = std::function<Checks(SqliteConnection&, FaultSink)>;

void touch_nothing(SqliteConnection& warehouse);
bool has_touched(SqliteConnection& warehouse);
void touch(SqliteConnection& warehouse, Key root_key);
// Those that are held, and perhaps those that were dropped.
void touch_held(SqliteConnection& warehouse, bool dropped_too);
// Those that have an edit in a DSO which `request` replaces. Returns them.
std::vector<Key> touch_edited(SqliteConnection& warehouse, std::int64_t request);
void untouch_faulty(SqliteConnection& warehouse);
// Returns the held and dropped incidents that are not touched so far. Their faults will not count
// as errors of this request, and the dropped ones stay so while they have any.
std::vector<Key> mark_held_already(SqliteConnection& warehouse);
void end_edits(SqliteConnection& warehouse, const Dso& dso, std::int64_t request);

// Makes versions of what a request brings for one DSO, and touches their incidents.
class Stager {
 public:
  Stager(SqliteConnection& warehouse, const Dso& dso, std::int64_t request);

  void add(const Package& package);
  // An incident that has no rows, unless add() brings some.
  void add_incident(Key root_key, const std::string& incident_id);

 private:
  SqliteConnection& warehouse_;
  const Dso& dso_;
  std::int64_t request_;
  RowInserter inserter_;
};

// Makes versions of the touched incidents in the DSO's init table, and takes them out of it. No
// older version stays open.
void stage_from_init(SqliteConnection& warehouse, const Dso& dso, std::int64_t request);

// Replaces the faults of the touched incidents. Each also goes to `sink`, if there is one.
void check_touched(SqliteConnection& warehouse, const MakeChecks& make_checks,
                   const FaultSink& sink);

// Decides on the touched incidents, and counts the outcome in `request`.
void settle(SqliteConnection& warehouse, LoadRequest& request, const MakeChecks& make_checks,
            const FaultSink& sink);

// Gives the holds of the touched incidents their newest IDs.
void name_holds(SqliteConnection& warehouse);
std::int64_t count_held(SqliteConnection& warehouse);

// As it was before `request`, but for the faults.
void restore_stack(SqliteConnection& warehouse, std::int64_t request);

// Those that went straight through `request`, which no rollback needs.
void forget_loaded_versions(SqliteConnection& warehouse, const Dso& dso, std::int64_t request);
// Those that were taken by requests up to `last`.
void forget_ended_versions(SqliteConnection& warehouse, const Dso& dso, std::int64_t last);
void forget_ended_holds(SqliteConnection& warehouse, std::int64_t last);

// "FROM ... AS t" for the open versions' rows of the incident that `root_key` stands for in SQL, or
// with "touched", of those. Its one argument is the DataSource.
std::string open_rows(const Dso& dso, const std::string& root_key);

}  // namespace ehsx
