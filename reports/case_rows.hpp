// The rows of DS12 as reports take them: of the chosen workers, with their days up to the day of
// the report. The pieces of SQL here call such a row `t`, and its incident `i`.
#pragma once

#include <string>
#include <string_view>

#include "extractors/sources/osha_cases.hpp"
#include "reports/frame.hpp"

namespace ehsx {

inline constexpr std::string_view days_away_sql =
    "coalesce(days_by_today(t.root_key, t.node_key, TRUE), t.days_away)";
inline constexpr std::string_view days_restricted_sql =
    "coalesce(days_by_today(t.root_key, t.node_key, FALSE), t.days_restricted)";

// In words; NULL if there is none.
inline constexpr std::string_view contradiction_sql = R"(coalesce(t.contradiction, CASE
  WHEN t.outcome = 'G' AND i.fatality_count = 0 THEN 'a death, in an incident that counts none'
  WHEN t.outcome <> 'unclassified' AND i.category IN ('near_miss', 'observation')
    THEN 'a case, in a near miss or an observation' END))";

// Adds the SQL functions days_by_today(root_key, node_key, away), which is NULL unless the case's
// days are open, and worker_group(employment_type, supervised_day_to_day).
void prepare_cases(const Frame& frame);

bool is_chosen(const Frame& frame, WorkerGroup group);
// The same as a condition on `group`, which is SQL for one of worker_group_names.
std::string is_chosen_sql(const Frame& frame, std::string_view group = "t.workers");

// How many more dead and injured an incident counts than it has persons for. Nobody knows whose
// they are, so they go with the own workers.
std::string deaths_only_counted_sql(const Frame& frame);
std::string injured_only_counted_sql(const Frame& frame);
// Whether the person of an unclassified case has died.
std::string is_unclassified_death_sql(const Frame& frame);
// The sums of those that are only counted, for a report that has no columns for them.
void count_only_counted(const Frame& frame, Missing& missing);

// Gives `report` its unclassified and open cases, and says whose cases it has and leaves out.
void note_cases(const Frame& frame, Report& report);
// Of the chosen workers, in any report. 0 if DS12 is not loaded, or not for the role to see.
std::int64_t count_contradictions(const Frame& frame);

}  // namespace ehsx
