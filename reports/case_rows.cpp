#include "reports/case_rows.hpp"

#include <fmt/args.h>
#include <sqlite3.h>

#include <algorithm>
#include <array>
#include <map>

#include "extractors/sources/osha_days.hpp"

namespace ehsx {
namespace {

void worker_group_function(sqlite3_context* call, int /*count*/, sqlite3_value** arguments) {
  const bool is_stated = sqlite3_value_type(arguments[1]) != SQLITE_NULL;
  const WorkerGroup group =
      worker_group(text_of(arguments[0]),
                   is_stated ? std::optional(sqlite3_value_int(arguments[1]) != 0) : std::nullopt);
  const std::string_view name = worker_group_names.at(static_cast<std::size_t>(group));
  sqlite3_result_text(call, name.data(), static_cast<int>(name.size()), SQLITE_STATIC);
}

using OpenCases = std::map<std::pair<Key, Key>, DayCounts>;

void days_by_today_function(sqlite3_context* call, int /*count*/, sqlite3_value** arguments) {
  const auto& cases = *static_cast<const OpenCases*>(sqlite3_user_data(call));
  const auto found =
      cases.find({sqlite3_value_int64(arguments[0]), sqlite3_value_int64(arguments[1])});
  if (found == cases.end()) return;
  const DayCounts& days = found->second;
  sqlite3_result_int64(call, sqlite3_value_int(arguments[2]) != 0 ? days.away : days.restricted);
}

template <class T>
std::optional<T> cell_as(const Query& row, int column, Type type) {
  const Value value = row.value(column, type).value_or(Value());
  return is_null(value) ? std::nullopt : std::optional(std::get<T>(value));
}

// Of one case. An absence without an end lasts until the next one begins, or else until today.
DayCounts days_until_today(const Frame& frame, Key root_key, Key person,
                           std::optional<Date> event) {
  std::vector<Absence> absences;
  Query row = frame.warehouse().query(R"(
    SELECT kind = 'away', first_day, last_day, days FROM ds04
    WHERE root_key = ? AND parent_key = ? AND kind IN ('away', 'restricted'))",
                                      {root_key, person});
  while (row.next()) {
    const Absence absence{row.integer(0) != 0, cell_as<Date>(row, 1, Type::Date),
                          cell_as<Date>(row, 2, Type::Date),
                          cell_as<std::int64_t>(row, 3, Type::Integer)};
    if (!is_contradictory(absence, event)) absences.push_back(absence);
  }
  std::ranges::sort(absences, {}, &Absence::first_day);
  for (Absence& absence : absences) {
    if (!absence.still_lasts()) continue;
    const auto next =
        std::ranges::upper_bound(absences, absence.first_day, {}, &Absence::first_day);
    const Date end = next == absences.end()
                         ? frame.today()
                         : std::min(frame.today(), *next->first_day - std::chrono::days{1});
    absence.last_day = std::max(*absence.first_day, end);
  }
  return count_days(absences, event);
}

OpenCases open_cases(const Frame& frame) {
  OpenCases cases;
  if (!frame.has("DS04")) return cases;
  Query row = frame.warehouse().query(R"(
    SELECT root_key, node_key, occurred_on, outcome = 'H' FROM ds12
    WHERE days_open AND outcome IN ('H', 'I'))");
  while (row.next()) {
    throw_if_interrupted();
    cases[{row.integer(0), row.integer(1)}] = with_a_day(
        days_until_today(frame, row.integer(0), row.integer(1), cell_as<Date>(row, 2, Type::Date)),
        row.integer(3) != 0);
  }
  return cases;
}

constexpr const char* contradiction_sql = R"(coalesce(t.contradiction, CASE
  WHEN t.outcome = 'G' AND i.fatality_count = 0 THEN 'a death, in an incident that counts none'
  WHEN t.outcome <> 'unclassified' AND i.category IN ('near_miss', 'observation')
    THEN 'a case, in a near miss or an observation' END))";
constexpr const char* unclassified_death_sql = R"((t.outcome = 'unclassified' AND EXISTS (
  SELECT 1 FROM ds02 AS p WHERE p.root_key = t.root_key AND p.node_key = t.node_key
    AND (p.fatality OR p.outcome = 'death'))))";
constexpr const char* injured_person_sql = R"(role IS NOT 'witness'
  AND (role = 'injured' OR treatment <> 'none' OR recordable NOT NULL OR NOT work_related))";

// By how much the incident's `count` exceeds its persons for whom `condition` holds, or who have
// that `outcome` in DS12. Nobody knows whose the others are, so they go with the own workers.
std::string only_counted_sql(const Frame& frame, std::string_view count, std::string_view condition,
                             std::string_view outcome) {
  std::string persons =
      fmt::format("FROM ds12 WHERE root_key = i.root_key AND outcome {}", outcome);
  if (frame.has("DS02")) {
    persons = fmt::format(R"(FROM ds02 AS p WHERE root_key = i.root_key
      AND ({} OR EXISTS (SELECT 1 {} AND node_key = p.node_key)))",
                          condition, persons);
  }
  return fmt::format("iif({0} > 0, max({0} - (SELECT count(*) {1}), 0), 0)", count, persons);
}

}  // namespace

void prepare_cases(const Frame& frame) {
  constexpr int flags = SQLITE_UTF8 | SQLITE_DETERMINISTIC;
  sqlite3* const warehouse = frame.warehouse().handle();
  sqlite3_create_function(warehouse, "worker_group", 2, flags, nullptr, worker_group_function,
                          nullptr, nullptr);
  sqlite3_create_function_v2(warehouse, "days_by_today", 3, flags, new OpenCases(open_cases(frame)),
                             days_by_today_function, nullptr, nullptr,
                             [](void* cases) { delete static_cast<OpenCases*>(cases); });
}

bool is_chosen(const Frame& frame, WorkerGroup group) {
  const Workers workers = frame.options().workers;
  return workers == Workers::All ||
         group == (workers == Workers::Own ? WorkerGroup::Own : WorkerGroup::Contractors);
}

std::string is_chosen_sql(const Frame& frame, std::string_view group) {
  const Workers workers = frame.options().workers;
  if (workers == Workers::All) return "TRUE";
  return fmt::format("{} = '{}'", group, workers == Workers::Own ? "own" : "contractors");
}

std::string known_codes_sql(const std::string& list) {
  return join(understood_codes(list), ", ", sql_text);
}

std::string report_sql(const Frame& frame, std::string_view text, SqlPieces more) {
  const bool needs_incident = frame.options().by_reported_date;
  const std::string case_date = needs_incident ? frame.date() : "t.occurred_on";
  const SqlPieces shared{
      {"date", frame.date()},
      {"covered", frame.covers("t.location_id", frame.date())},
      {"incident_covered", frame.covers("location_id", frame.date())},
      {"case_date", case_date},
      {"case_covered", frame.covers("t.location_id", case_date)},
      {"case_incident", needs_incident ? "LEFT JOIN ds01 AS i USING (root_key)" : ""},
      {"chosen", is_chosen_sql(frame, "t.workers")},
      {"days_away", "coalesce(days_by_today(t.root_key, t.node_key, TRUE), t.days_away)"},
      {"days_restricted",
       "coalesce(days_by_today(t.root_key, t.node_key, FALSE), t.days_restricted)"},
      {"contradiction", contradiction_sql},
      {"is_dead", frame.has("DS02") ? unclassified_death_sql : "FALSE"},
      {"is_private",
       fmt::format("(h.nature IN ({}) OR h.body_part = {})", join(private_natures, ", ", sql_text),
                   sql_text(private_body_part))},
      {"dead",
       only_counted_sql(frame, "i.fatality_count", "fatality OR outcome = 'death'", "= 'G'")},
      {"injured", only_counted_sql(frame, "i.injured_count", injured_person_sql, "NOT NULL")}};
  more.append_range(shared);
  fmt::dynamic_format_arg_store<fmt::format_context> pieces;
  for (const auto& [name, piece] : more) pieces.push_back(fmt::arg(name, piece));
  return fmt::vformat(text, pieces);
}

void count_only_counted(const Frame& frame, Missing& missing) {
  Query sums = frame.warehouse().query(report_sql(frame, R"(
    SELECT sum({dead}), sum({injured}) FROM ds01 AS i
    WHERE status IS NOT 'void' AND {incident_covered})"));
  sums.next();
  missing.deaths_only_counted = sums.integer(0);
  missing.injured_only_counted = sums.integer(1);
}

void note_cases(const Frame& frame, Report& report) {
  Missing& missing = report.missing;
  const std::array left_out{&missing.own_cases, &missing.contractors_cases, &missing.others_cases};
  constexpr std::array whose{"own workers", "contractors", "visitors or the public"};
  const std::string select = report_sql(frame, R"(
    SELECT workers, outcome = 'unclassified', days_open, {is_dead}
    FROM ds12 AS t {case_incident} WHERE {case_covered})");
  std::array<std::int64_t, worker_group_names.size()> cases{};
  std::array<std::int64_t, worker_group_names.size()> unclassified{};
  for (Query row = frame.warehouse().query(select); row.next();) {
    const auto group = named<std::size_t>(worker_group_names, row.text(0), "group of workers");
    ++(row.integer(1) != 0 ? unclassified : cases).at(group);
    if (!is_chosen(frame, static_cast<WorkerGroup>(group))) continue;
    missing.unclassified_cases += row.integer(1);
    missing.open_cases += row.integer(2);
    missing.unclassified_deaths += row.integer(3);
  }
  std::vector<std::string> others;
  for (std::size_t group = 0; group < left_out.size(); ++group) {
    if (is_chosen(frame, static_cast<WorkerGroup>(group))) continue;
    *left_out.at(group) = cases.at(group);
    others.push_back(fmt::format("{} of {}", counted(cases.at(group), "case"), whose.at(group)));
    if (unclassified.at(group) > 0)
      others.back() += fmt::format(" (and {} unclassified)", unclassified.at(group));
  }
  constexpr std::array counted_ones{
      "own workers, who are employees, temporary workers, those of unknown type, and whoever is "
      "supervised day to day",
      "contractors, and whoever else works here but is not supervised day to day", "everyone"};
  report.notes.insert(
      report.notes.begin(),
      fmt::format("Counted: {}. Left out: {}.",
                  counted_ones.at(static_cast<std::size_t>(frame.options().workers)),
                  others.empty() ? "nobody" : join(others, ", and ")));
}

std::int64_t count_contradictions(const Frame& frame) {
  const std::optional<Role>& role = frame.options().role;
  if (!frame.has("DS12") || (role && !role->may_use("DS12"))) return 0;
  return frame.warehouse().integer(report_sql(frame, R"(
    SELECT count({contradiction}) FROM ds12 AS t LEFT JOIN ds01 AS i USING (root_key)
    WHERE {chosen} AND {covered})"));
}

}  // namespace ehsx
