#include "app/arguments.hpp"
#include "app/listing.hpp"
#include "app/sheet.hpp"
#include "app/views/warehouse.hpp"
#include "base/fail.hpp"

namespace ehsx::app {
namespace {

// Rates with two decimals, and a dash for none.
std::string figure_text(const std::string& column, const Value& value) {
  const bool is_rate = column != "quantity" && column != "hours";
  const double* const real = std::get_if<double>(&value);
  if (real != nullptr && is_rate) return fmt::format("{:.2f}", *real);
  if (real != nullptr && column == "hours") return fmt::format("{:.15g}", *real);
  return is_null(value) ? "-" : to_string(value);
}

// Past any real tree's depth, a number takes the place of ever longer lines.
std::string indent_for(std::int64_t level) {
  constexpr std::int64_t deepest_indent = 20;
  const std::string spaces(2 * static_cast<std::size_t>(std::min(level, deepest_indent)), ' ');
  return level > deepest_indent ? fmt::format("{}({}) ", spaces, level) : spaces;
}

// The hierarchy is shown by indenting.
void print_report(const Report& report) {
  const bool has_levels = report.columns.size() > 2 && report.columns[2].name == "level";
  std::vector<std::string> header;
  const std::size_t first = has_levels ? 3 : 0;
  if (has_levels) header.emplace_back("location");
  for (const Field& column : std::span(report.columns).subspan(first))
    header.push_back(column.name);
  Table table(header);
  for (const std::vector<Value>& row : report.rows) {
    std::vector<std::string> cells;
    if (has_levels) cells.push_back(indent_for(std::get<std::int64_t>(row[2])) + to_string(row[1]));
    for (std::size_t i = first; i < row.size(); ++i) {
      cells.push_back(figure_text(report.columns[i].name, row[i]));
    }
    table.add(std::move(cells));
  }
  print_line(report.title);
  print_line("");
  table.finish();
  if (!report.notes.empty()) print_line("");
  for (const std::string& line : report.notes) print_line(line);
}

class ReportCommand : public Command {
  Description describe() override {
    return {.name = "report",
            .summary =
                "Rates, OSHA logs, releases, costs, overdue actions and doubts, from the warehouse",
            .parameters =
                std::vector<Parameter>{{"REPORT", &name_, "", "By default rates", report_names()}} +
                arguments_.parameters() +
                std::vector<Parameter>{
                    one_of("--format", &format_, "A workbook rather than a table", {"xlsx"}),
                    {"--out", &out_, "FILE", "Where the workbook goes"}},
            .examples = {"ehsx report rates --by quarter --year 2024",
                         "ehsx report osha300 --year 2024 --location OHIO --out log.xlsx",
                         "ehsx report releases --date reported --depth 2"}};
  }

  Exit run(const Context& context) override {
    require_workbook_name(out_);
    const ReportOptions options = arguments_.options(name_);
    const Report report = make_report(Workspace(context.folder), name_, options);
    if (!format_.empty() || !out_.empty()) {
      write_sheet(sheet_of(report), out_);
    } else if (context.json) {
      print_json(report_json(report));
    } else {
      print_report(report);
    }
    return Exit::Done;
  }

  std::string name_ = "rates";
  ReportArguments arguments_;
  std::string format_;
  std::string out_;
};

const Registration<ReportCommand> report_commands;

}  // namespace
}  // namespace ehsx::app
