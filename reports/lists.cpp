// Reports with a row for each case or action.
#include "base/fail.hpp"
#include "reports/case_rows.hpp"
#include "reports/kinds.hpp"
#include "warehouse/table_names.hpp"

namespace ehsx {
namespace {

constexpr const char* withheld_name = "withheld";

// The personal `field` of the rows `t`, as SQL; NULL unless names were asked for, and an Error
// unless the role may have them.
std::string name_in(const Frame& frame, const std::string& source, const std::string& field) {
  if (!frame.options().names) return "NULL";
  IncidentExtractor(frame.workspace().store(),
                    {.fields = {field}, .threads = 1, .role = frame.options().role})
      .structure(frame.workspace().catalog().at(source));
  if (frame.warehouse().integer("SELECT count(*) FROM pragma_table_info(?) WHERE name = ?",
                                {table_name(source), field}) == 0) {
    fail(
        ErrorCode::Usage,
        R"(names were not loaded; write personal = ["{}.{}"] under [warehouse] in ehsx.toml, and run: {})",
        source, field, command("load"));
  }
  return "t." + field;
}

// A WITH clause for whom the log must shield. `guarded` has the persons who are a privacy case, and
// those who may be one since an injury has a code that ehsx does not know. It looks at the injuries
// themselves, which an edit may have changed after DS12 was worked out. `unsettled` has the
// incidents that may be a privacy case by now, without their loaded rows saying so.
std::string privacy_sql(const Frame& frame) {
  const auto if_loaded = [&](std::string_view source, const char* sql) {
    return frame.has(source) ? sql : "";
  };
  return report_sql(frame, R"(
    WITH listed AS (
      SELECT t.root_key FROM ds12 AS t LEFT JOIN ds01 AS i USING (root_key) WHERE {covered}
    ), harm AS (
      SELECT root_key, node_key, privacy_case, nature, body_part FROM ds12 WHERE root_key IN listed
      {other_injuries}
    ), guarded AS MATERIALIZED (
      SELECT root_key, node_key, max(is_private) AS is_private
      FROM (SELECT *, (privacy_case OR {is_private}) IS TRUE AS is_private FROM harm AS h) AS h
      WHERE is_private
        OR ((nature NOT IN ({natures}) OR body_part NOT IN ({body_parts})) {unless_judged})
      GROUP BY root_key, node_key
    ), unsettled AS (
      SELECT root_key FROM ehsx_hold WHERE ended_by = 0
      UNION ALL SELECT root_key FROM ehsx_intervention
      WHERE ended_by = 0 AND field IN ('body_part', 'nature', 'privacy_case')
    ))",
                    {{"other_injuries", if_loaded("DS03", R"(
        UNION ALL SELECT root_key, parent_key, FALSE, nature, body_part FROM ds03
        WHERE root_key IN listed)")},
                     {"natures", known_codes_sql("nature")},
                     {"body_parts", known_codes_sql("body_part")},
                     {"unless_judged", if_loaded("DS02", R"(
        AND NOT EXISTS (SELECT 1 FROM ds02 WHERE root_key = h.root_key AND node_key = h.node_key
                          AND privacy_case NOT NULL))")}});
}

}  // namespace

Report osha300_report(Frame& frame) {
  prepare_cases(frame);
  Report report{"OSHA 300 log",
                {{"location_id"},
                 {"case_number"},
                 {"name"},
                 {"job_title"},
                 {"occurred_on", Type::Date},
                 {"place"},
                 {"description"},
                 {"outcome"},
                 {"days_away", Type::Integer},
                 {"days_restricted", Type::Integer},
                 {"days_open", Type::Boolean},
                 {"case_type"}}};
  // An incident's title may well give away who a privacy case is, also in another person's row.
  const std::string select =
      report_sql(frame, R"({with}
    SELECT t.root_key, {date}, t.location_id, t.incident_id || '/' || t.node_key,
      CASE WHEN g.is_private THEN 'privacy case'
           WHEN g.root_key NOT NULL THEN {doubt}
           WHEN t.root_key NOT IN unsettled THEN {name} END,
      job_title, t.occurred_on, i.place,
      CASE WHEN g.is_private IS NOT TRUE THEN nullif(substr(
             coalesce(', ' || nature, '') || coalesce(', ' || body_part, '') ||
             iif(t.root_key IN unsettled OR t.root_key IN (SELECT root_key FROM guarded),
                 '', coalesce(': ' || i.title, '')), 3), '')
           WHEN case_type = 'injury' THEN 'injury'
           WHEN case_type NOT NULL THEN 'illness'
           ELSE 'injury or illness' END,
      outcome, {days_away}, {days_restricted}, days_open, case_type
    FROM ds12 AS t LEFT JOIN ds01 AS i USING (root_key)
      LEFT JOIN guarded AS g ON g.root_key = t.root_key AND g.node_key = t.node_key
    WHERE {chosen} AND {covered}
    ORDER BY t.location_id, {date} NULLS LAST, t.root_key, t.node_key)",
                 {{"with", privacy_sql(frame)},
                  {"doubt", frame.options().names ? sql_text(withheld_name) : "NULL"},
                  {"name", name_in(frame, "DS12", "name")}});
  frame.list_rows(report, select);
  const std::int64_t withheld =
      std::ranges::count(report.rows, Value(withheld_name), [](const auto& row) { return row[2]; });
  report.notes = {
      "The outcome is column G (death), H (days away), I (restriction or transfer) or J (other). "
      "Unclassified cases are listed, and belong to none of these yet."};
  if (withheld > 0) {
    report.notes.push_back(fmt::format(
        "Withheld: {}, where an injury has a code that may stand for a privacy case. Set the "
        "person's privacy_case to true or false at the source.",
        counted(withheld, "name")));
  }
  note_cases(frame, report);
  count_only_counted(frame, report.missing);
  return report;
}

Report actions_report(Frame& frame) {
  const Date as_of = frame.today();
  Report report{"Actions overdue on " + to_string(as_of),
                {{"location_id"},
                 {"incident_id"},
                 {"action", Type::Integer},
                 {"due_on", Type::Date},
                 {"days_overdue", Type::Integer},
                 {"owner"},
                 {"description"}}};
  const std::string select = report_sql(frame, R"(
    SELECT t.root_key, {date}, t.location_id, t.incident_id, t.node_key, due_on,
      CAST(julianday(?1) - julianday(due_on) AS INTEGER), {owner}, t.description
    FROM ds10 AS t JOIN ds01 AS i USING (root_key)
    WHERE due_on < ?1 AND (done_on IS NULL OR done_on > ?1) AND i.status IS NOT 'void' AND {covered}
    ORDER BY due_on, t.root_key, t.node_key)",
                                        {{"owner", name_in(frame, "DS10", "owner")}});
  frame.list_rows(report, select, {as_of});
  report.missing.incidents_without_date = 0;
  const std::int64_t undue = frame.warehouse().integer(R"(
    SELECT count(*) FROM ds10 JOIN ds01 AS i USING (root_key)
    WHERE due_on IS NULL AND done_on IS NULL AND i.status IS NOT 'void')");
  if (undue > 0)
    report.notes = {fmt::format("Missing: {} with no due date, at any location.",
                                counted(undue, "open action"))};
  return report;
}

}  // namespace ehsx
