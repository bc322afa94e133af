// Staging, and the error stack.
//
// Whatever a request brings of an incident becomes its newest version in that DataSource. Then all
// open versions of the incident are checked together: either all of them load, or all of them stay.
// The incidents to look at are in the temporary table `ehsx_touched`. All of this needs a
// transaction.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "warehouse/checks.hpp"
#include "warehouse/table_rows.hpp"

namespace ehsx {

using MakeChecks = std::function<Checks(Database&, FaultSink)>;

void touch_nothing(Database& warehouse);
bool has_touched(Database& warehouse);
void touch(Database& warehouse, Key root_key);
// Those that are held, and perhaps those that were dropped.
void touch_held(Database& warehouse, bool dropped_too);
// Those that have an edit in a DSO which `request` replaces. Returns them.
std::vector<Key> touch_edited(Database& warehouse, std::int64_t request);
void untouch_faulty(Database& warehouse);
// Returns the held and dropped incidents that are not touched so far. Their faults will not count
// as errors of this request, and the dropped ones stay so while they have any.
std::vector<Key> mark_held_already(Database& warehouse);
void end_edits(Database& warehouse, const Target& target, std::int64_t request);

// Makes versions of what a request brings for one target, and touches their incidents.
class Stager {
 public:
  Stager(Database& warehouse, const Target& target, std::int64_t request);

  void add(const Package& package);
  // An incident that has no rows, unless add() brings some.
  void add_incident(Key root_key, const std::string& incident_id);

 private:
  Database& warehouse_;
  const Target& target_;
  std::int64_t request_;
  RowInserter inserter_;
};

// Makes versions of the touched incidents in the target's init table, and takes them out of it. No
// older version stays open.
void stage_from_init(Database& warehouse, const Target& target, std::int64_t request);

// Replaces the faults of the touched incidents. Each also goes to `sink`, if there is one.
void check_touched(Database& warehouse, const MakeChecks& make_checks, const FaultSink& sink);

// Decides on the touched incidents, and counts the outcome in `request`.
void settle(Database& warehouse, LoadRequest& request, const MakeChecks& make_checks,
            const FaultSink& sink);

// Gives the holds of the touched incidents their newest IDs.
void name_holds(Database& warehouse);
std::int64_t count_held(Database& warehouse);

// As it was before `request`, but for the faults.
void restore_stack(Database& warehouse, std::int64_t request);

// Those that went straight through `request`, which no rollback needs.
void forget_loaded_versions(Database& warehouse, const Target& target, std::int64_t request);
// Those that were taken by requests up to `last`.
void forget_ended_versions(Database& warehouse, const Target& target, std::int64_t last);
void forget_ended_holds(Database& warehouse, std::int64_t last);

// "FROM ... AS t" for the open versions' rows of the incident that `root_key` stands for in SQL, or
// with "touched", of those. Its one argument is the DataSource.
std::string open_rows(const Target& target, const std::string& root_key);

}  // namespace ehsx
