// Reports with a row for each case or action.
#include <set>

#include "bo/clock.hpp"
#include "bo/fail.hpp"
#include "warehouse/reports/frame.hpp"
#include "warehouse/reports/kinds.hpp"
#include "warehouse/target.hpp"

namespace ehsx {
namespace {

// `select` gives root key and date, and then the report's columns.
void list_rows(const Frame& frame, Report& report, const std::string& select,
               Arguments arguments = {}) {
  std::set<Key> undated;
  for (Query row = frame.warehouse().query(select, arguments); row.next();) {
    throw_if_interrupted();
    if (row.is_null(1)) undated.insert(row.integer(0));
    std::vector<Value>& values = report.rows.emplace_back();
    for (const Field& column : report.columns)
      values.push_back(
          row.value(static_cast<int>(values.size()) + 2, column.type).value_or(Value()));
  }
  report.missing.incidents_without_date = std::ssize(undated);
}

// The personal `field` of the rows `t`, as SQL; NULL unless names were asked for, and an Error
// unless the role may have them.
std::string name_in(const Workspace& workspace, const Frame& frame, const std::string& source,
                    const std::string& field) {
  if (!frame.options().names) return "NULL";
  IncidentExtractor(workspace.store(),
                    {.fields = {field}, .threads = 1, .role = frame.options().role})
      .structure(workspace.catalog().at(source));
  if (frame.warehouse().integer("SELECT count(*) FROM pragma_table_info(?) WHERE name = ?",
                                {table_name(source), field}) == 0) {
    fail(
        ErrorCode::Usage,
        R"(names were not loaded; write personal = ["{}.{}"] under [warehouse] in ehsx.toml, and run: ehsx load --init)",
        source, field);
  }
  return "t." + field;
}

}  // namespace

Report osha300_report(const Workspace& workspace, const ReportOptions& options) {
  const Frame frame(workspace, options, {"DS01", "DS12"});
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
  // An incident's title may well give away who a privacy case is. And one that is held or was
  // edited may be a privacy case by now, without its loaded row saying so.
  const std::string_view is_in_doubt =
      "t.root_key IN (SELECT root_key FROM ehsx_hold WHERE ended_by = 0 UNION ALL SELECT root_key "
      "FROM ehsx_intervention"
      " WHERE ended_by = 0 AND field IN ('body_part', 'nature', 'privacy_case'))";
  list_rows(frame, report,
            fmt::format(
                "SELECT t.root_key, {0}, t.location_id, t.incident_id || '/' || "
                "t.node_key,"
                " iif(privacy_case, 'privacy case', iif({2}, NULL, {1})), job_title, "
                "t.occurred_on, i.place,"
                " nullif(substr(coalesce(', ' || nature, '') || coalesce(', ' || body_part, '') ||"
                " iif(privacy_case OR {2}, '', coalesce(': ' || i.title, '')), 3), ''),"
                " outcome, days_away, days_restricted, days_open, case_type"
                " FROM ds12 AS t LEFT JOIN ds01 AS i USING (root_key) WHERE {3} ORDER BY "
                "t.location_id, {0} "
                "NULLS LAST, t.root_key, t.node_key",
                frame.date(), name_in(workspace, frame, "DS12", "name"), is_in_doubt,
                frame.covers("t.location_id", frame.date())));
  for (const std::vector<Value>& row : report.rows)
    report.missing.unclassified_cases += row[7] == Value("unclassified") ? 1 : 0;
  report.notes = {
      "The outcome is column G (death), H (days away), I (restriction or transfer) or J (other). "
      "Unclassified cases are listed, and belong to none of these yet."};
  return frame.finish(std::move(report));
}

Report actions_report(const Workspace& workspace, const ReportOptions& options) {
  const Frame frame(workspace, options, {"DS01", "DS10"});
  const Date as_of = options.as_of.value_or(std::chrono::floor<std::chrono::days>(now()));
  Report report{"Actions overdue on " + to_string(as_of),
                {{"location_id"},
                 {"incident_id"},
                 {"action", Type::Integer},
                 {"due_on", Type::Date},
                 {"days_overdue", Type::Integer},
                 {"owner"},
                 {"description"}}};
  list_rows(
      frame, report,
      fmt::format(
          "SELECT t.root_key, {0}, t.location_id, t.incident_id, t.node_key, due_on,"
          " CAST(julianday(?1) - julianday(due_on) AS INTEGER), {1}, t.description FROM ds10 AS t "
          "JOIN ds01 AS i USING (root_key)"
          " WHERE due_on < ?1 AND (done_on IS NULL OR done_on > ?1) AND i.status IS NOT 'void' AND "
          "{2} "
          "ORDER BY due_on, t.root_key, t.node_key",
          frame.date(), name_in(workspace, frame, "DS10", "owner"),
          frame.covers("t.location_id", frame.date())),
      {as_of});
  report.missing.incidents_without_date = 0;
  const std::int64_t undue = frame.warehouse().integer(
      "SELECT count(*) FROM ds10 JOIN ds01 AS i USING (root_key)"
      " WHERE due_on IS NULL AND done_on IS NULL AND i.status IS NOT 'void'");
  if (undue > 0)
    report.notes = {fmt::format("Missing: {} with no due date, at any location.",
                                counted(undue, "open action"))};
  return frame.finish(std::move(report));
}

}  // namespace ehsx
