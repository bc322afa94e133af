#include "app/listing.hpp"
#include "app/sheet.hpp"
#include "app/views/warehouse.hpp"
#include "bo/fail.hpp"
#include "bo/spelling.hpp"

namespace ehsx::app {
namespace {

const std::vector<std::string> periods{"all", "year", "quarter",
                                       "month"};  // in the order of Period

// A year stands for its first month or, as an end, for its last.
std::optional<Date> month_given(std::string_view option, const std::string& text, bool is_end) {
  if (text.empty()) return std::nullopt;
  if (const auto day = parse_value(Type::Date, text + (text.size() > 4 ? "-01"
                                                       : is_end        ? "-12-01"
                                                                       : "-01-01")))
    return std::get<Date>(*day);
  fail(ErrorCode::Usage, "{}: {} is neither a year nor a month such as 2024-03", option,
       shown(text));
}

// A table that fits a terminal: the hierarchy by indenting, rates with two decimals, and a dash for
// none.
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
    if (has_levels)
      cells.push_back(
          std::string(2 * static_cast<std::size_t>(std::get<std::int64_t>(row[2])), ' ') +
          to_string(row[1]));
    for (std::size_t i = first; i < row.size(); ++i) {
      const std::string& name = report.columns[i].name;
      const double* const real = name == "quantity" ? nullptr : std::get_if<double>(&row[i]);
      cells.push_back(is_null(row[i])   ? "-"
                      : real != nullptr ? fmt::format("{:.{}f}", *real, name == "hours" ? 0 : 2)
                                        : to_string(row[i]));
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
    return {
        .name = "report",
        .summary = "Rates, OSHA logs, releases, costs and overdue actions, from the warehouse",
        .parameters =
            {{"REPORT", &name_, "", "By default rates", report_names()},
             {"--year", &year_, "YEAR", "Only this year"},
             {"--from", &from_, "MONTH", "A year, or a month such as 2024-03"},
             {"--to", &to_, "MONTH", "Up to and including this one"},
             {"--by", &by_, "", "The period of a row; by default year", periods},
             {"--date",
              &date_,
              "",
              "By which an incident counts; by default occurred",
              {"occurred", "reported"}},
             {"--location", &options_.location, "ID", "Only this one, with all below it"},
             {.name = "--depth",
              .target = &depth_,
              .value_name = "N",
              .help = "Levels of locations to show; 0 is the total alone",
              .least = 0},
             {"--group", &options_.group, "", "Of cases; by default type", {"type", "body_part"}},
             {"--as-of", &as_of_, "DATE", "Of actions; by default today"},
             {"--names", &options_.names, "", "In osha300 and actions, if they were loaded"},
             {"--format", &format_, "", "A workbook rather than a table", {"xlsx"}},
             {"--out", &out_, "FILE", "Where the workbook goes"}},
        .examples = {"ehsx report rates --by quarter --year 2024",
                     "ehsx report osha300 --year 2024 --location OHIO --out log.xlsx",
                     "ehsx report releases --date reported --depth 2"}};
  }

  Exit run(const Context& context) override {
    if (!year_.empty() && !(from_ + to_).empty())
      fail(ErrorCode::Usage, "give --year, or --from and --to");
    require_workbook_name(out_);
    options_.from =
        year_.empty() ? month_given("--from", from_, false) : month_given("--year", year_, false);
    options_.to =
        year_.empty() ? month_given("--to", to_, true) : month_given("--year", year_, true);
    options_.by = named<Period>(periods, by_, "period");
    options_.by_reported_date = date_ == "reported";
    if (depth_) options_.depth = static_cast<std::size_t>(*depth_);
    if (!as_of_.empty()) options_.as_of = std::get<Date>(convert({"--as-of", Type::Date}, as_of_));

    const Report report = make_report(Workspace(context.folder), name_, options_);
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
  std::string year_;
  std::string from_;
  std::string to_;
  std::string by_ = "year";
  std::string date_;
  std::optional<std::int64_t> depth_;
  std::string as_of_;
  std::string format_;
  std::string out_;
  ReportOptions options_;
};

const Registration<ReportCommand> registration;

}  // namespace
}  // namespace ehsx::app
