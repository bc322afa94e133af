// Reports that add up rows by location, period and something more.
#include <set>

#include "base/fail.hpp"
#include "reports/case_rows.hpp"
#include "reports/kinds.hpp"

namespace ehsx {
namespace {

// `sum` is NULL until something is added.
void add_to(Value& sum, const Value& more) {
  if (is_null(more)) return;
  if (is_null(sum)) {
    sum = more;
  } else if (auto* count = std::get_if<std::int64_t>(&sum)) {
    *count += std::get<std::int64_t>(more);
  } else if (auto* real = std::get_if<double>(&sum)) {
    *real += std::get<double>(more);
  } else {
    std::get<Decimal>(sum).units += std::get<Decimal>(more).units;
  }
}

// The sums of one cell, by the values that name each group.
using Groups = std::map<std::vector<Value>, std::vector<Value>>;

void add_to_group(Groups& groups, const std::vector<Value>& names, const std::vector<Value>& more) {
  std::vector<Value>& sum = groups.try_emplace(names, more.size()).first->second;
  for (std::size_t i = 0; i < more.size(); ++i) add_to(sum[i], more[i]);
}

// `select` gives root key, location and date, then `groups`, then `measures`.
Report add_up(Frame& frame, std::string title, const std::string& select, const Structure& groups,
              const Structure& measures) {
  Structure columns = groups;
  columns.insert(columns.end(), measures.begin(), measures.end());
  Report report = Frame::new_report(std::move(title), columns);
  std::map<Frame::Cell, Groups> sums;
  std::set<Key> undated;
  std::vector<Value> group(groups.size());
  std::vector<Value> values(measures.size());
  for (Query row = frame.warehouse().query(select); row.next();) {
    throw_if_interrupted();
    const Month month = month_of(row.text(2));
    const Frame::Site* const site = frame.site_of(row, 1);
    if (!month) undated.insert(row.integer(0));
    int column = 3;
    for (Value& value : group) value = row.value(column++);
    for (std::size_t i = 0; i < values.size(); ++i)
      values[i] = row.value(column++, measures[i].type).value_or(Value());
    add_to_group(sums[frame.cell_of(site, month)], group, values);
  }
  Frame::roll_up(sums, [](Groups& above, const Groups& below) {
    for (const auto& [names, sum] : below) add_to_group(above, names, sum);
  });
  for (const auto& [cell, by_group] : sums) {
    for (const auto& [names, sum] : by_group) {
      std::vector<Value>& row = report.rows.emplace_back(frame.new_row(cell));
      row.insert(row.end(), names.begin(), names.end());
      row.insert(row.end(), sum.begin(), sum.end());
    }
  }
  report.missing.incidents_without_date = std::ssize(undated);
  return report;
}

// Of the rows `t` of incidents that are not void. `columns` may have the pieces of report_sql().
std::string select_from(const Frame& frame, std::string_view table, const std::string& columns) {
  return report_sql(frame, R"(
    SELECT t.root_key, t.location_id, {date}, {columns} FROM {table} AS t JOIN ds01 AS i USING (root_key)
    WHERE i.status IS NOT 'void' AND {covered})",
                    {{"table", std::string(table)}, {"columns", report_sql(frame, columns)}});
}

Report add_up_cases(Frame& frame) {
  const ReportOptions& options = frame.options();
  if (options.group != "type" && options.group != "body_part")
    fail(ErrorCode::Usage, "cases are grouped by type or by body_part");
  const std::string group = (options.group == "type" ? "i." : "t.") + options.group;
  prepare_cases(frame);
  const std::string cases = select_from(frame, "ds12", group + R"(,
    outcome <> 'unclassified', outcome = 'unclassified', coalesce({days_away}, 0), coalesce({days_restricted}, 0), 0)");
  // Without DS02, only those who are a case can be told from the own workers.
  const std::string whose = fmt::format(
      "coalesce((SELECT {} WHERE root_key = t.root_key AND node_key = t.parent_key), 'own')",
      frame.has("DS02") ? "worker_group(employment_type, supervised_day_to_day) FROM ds02"
                        : "workers FROM ds12");
  const std::string select = fmt::format(
      "{} AND {} UNION ALL {} AND {}", cases, is_chosen_sql(frame, "t.workers"),
      select_from(frame, "ds03", group + ", 0, 0, 0, 0, 1"), is_chosen_sql(frame, whose));
  const Structure measures =
      counts_named({"cases", "unclassified", "days_away", "days_restricted", "injuries"});
  return add_up(frame, "Cases by " + options.group, select, {{options.group}}, measures);
}

}  // namespace

Report cases_without_notes(const Workspace& workspace, const ReportOptions& options) {
  Frame frame(workspace, options, {"DS01", "DS03", "DS12"});
  return add_up_cases(frame);
}

Report cases_report(Frame& frame) {
  Report report = add_up_cases(frame);
  note_cases(frame, report);
  count_only_counted(frame, report.missing);
  return report;
}

Report releases_report(Frame& frame) {
  Report report = add_up(
      frame, "Releases",
      select_from(frame, "ds05", "substance, unit, 1, quantity IS NULL, quantity"),
      {{"substance"}, {"unit"}},
      {{"releases", Type::Integer}, {"without_quantity", Type::Integer}, {"quantity", Type::Real}});
  // Adding leaves noise in the last digits.
  for (std::vector<Value>& row : report.rows) {
    if (const double* quantity = std::get_if<double>(&row.back()))
      row.back() = parse_value(Type::Real, fmt::format("{:.12g}", *quantity)).value_or(Value());
  }
  report.notes = {"Quantities are added only within a substance and a unit."};
  return report;
}

Report costs_report(Frame& frame) {
  Report report = add_up(
      frame, "Costs", select_from(frame, "ds11", "currency, t.type, 1, amount IS NULL, amount"),
      {{"currency"}, {"cost_type"}},
      {{"items", Type::Integer}, {"without_amount", Type::Integer}, {"amount", Type::Decimal}});
  report.notes = {"Amounts are added only within a currency."};
  return report;
}

}  // namespace ehsx
