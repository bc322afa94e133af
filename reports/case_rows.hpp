// The rows of DS12 as reports take them: of the chosen workers, with their days up to the day of
// the report. The pieces of SQL here call such a row `t`, and its incident `i`.
#pragma once

#include <string>
#include <string_view>

#include "extractors/sources/osha_cases.hpp"
#include "reports/frame.hpp"

namespace ehsx {

// Adds the SQL functions days_by_today(root_key, node_key, away), which is NULL unless the case's
// days are open, and worker_group(employment_type, supervised_day_to_day).
void prepare_cases(const Frame& frame);

bool is_chosen(const Frame& frame, WorkerGroup group);

// Puts the pieces that reports share into `text`, and `more` for their names:
//
//   {date}                          by which the incident counts
//   {covered}, {incident_covered}   whether the report covers the row `t`, or the incident `i`
//   {case_date}, {case_covered}     the same for a case; {case_incident} joins `i` if they need it
//   {chosen}                        whether the case is of the chosen workers
//   {days_away}, {days_restricted}  up to the day of the report
//   {contradiction}                 in words; NULL if there is none
//   {is_dead}                       whether the person of an unclassified case has died
//   {is_private}                    whether the injury `h` is on OSHA's list of privacy cases
//   {dead}, {injured}               how many more the incident counts than it has persons for
using SqlPieces = std::vector<std::pair<const char*, std::string>>;
std::string report_sql(const Frame& frame, std::string_view text, SqlPieces more = {});
// Whether `group`, which is SQL for one of worker_group_names, is of the chosen workers.
std::string is_chosen_sql(const Frame& frame, std::string_view group);
// The codes of `list` that ehsx understands, between commas.
std::string known_codes_sql(const std::string& list);
// Sums up {dead} and {injured}, for a report that has no columns for them.
void count_only_counted(const Frame& frame, Missing& missing);

// Gives `report` its unclassified and open cases, and says whose cases it has and leaves out.
void note_cases(const Frame& frame, Report& report);
// Of the chosen workers, in any report. 0 if DS12 is not loaded, or not for the role to see.
std::int64_t count_contradictions(const Frame& frame);

}  // namespace ehsx
