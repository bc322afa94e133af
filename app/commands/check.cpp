#include "app/arguments.hpp"
#include "app/listing.hpp"
#include "app/outcomes.hpp"
#include "app/views/catalog.hpp"
#include "base/fail.hpp"

namespace ehsx::app {
namespace {

void print_heading(std::string_view heading) { print(fmt::format("\n{}\n", heading)); }

void print_keys(std::string_view step, const std::optional<CheckReport::Keys>& keys) {
  if (!keys) return;
  print_line(fmt::format("  keys after the {}: {}{}{}{}", step, keys->count,
                         keys->count == 0 ? "" : " (", join_numbers(keys->first),
                         keys->count == 0                   ? ""
                         : keys->count > keys->first.size() ? ", ...)"
                                                            : ")"));
}

void print_steps(const CheckReport::Steps& steps) {
  print_heading("Steps");
  print_line("  base tables: " + join(steps.base_tables));
  for (const std::string& read : steps.reads) print_line("  " + read);
  print_keys("delta look-up", steps.after_delta);
  print_keys("filter", steps.after_filter);
  for (const CheckReport::Statement& statement : steps.statements) {
    print_line("");
    print_line(fmt::format("  {}x {}", statement.runs, statement.sql));
    for (const std::string& line : statement.plan) print_line("     " + line);
  }
}

void print_explanation(const std::string& incident, const CheckReport::Explanation& found) {
  print_line("");
  print_line(fmt::format("Incident {}: {}", shown(incident), found.verdict));
  for (const auto& [subject, holds, why] : found.changes) {
    print_line(fmt::format("  {:<8} {}; {}", holds ? "counts" : "ignored", subject, why));
  }
  for (const auto& [subject, holds, why] : found.conditions) {
    print_line(fmt::format("  {:<8} {}; {}", holds ? "met" : "not met", subject, why));
  }
}

void print_authorisation(const std::vector<AuthorisationCheck>& checks) {
  if (checks.empty()) return;
  print_heading("Authorisation");
  for (const AuthorisationCheck& check : checks) {
    print_line(fmt::format("  {:<8} {} {}: {}", check.passed ? "passed" : "REFUSED", check.object,
                           check.value, check.reason));
  }
}

std::string summary_of(const DataSource& source, const CheckReport& report) {
  std::size_t rows = 0;
  for (const CheckReport::Call& call : report.calls) rows += call.rows;
  const std::string got = fmt::format("{}: {} in {}", source.name, counted(rows, "row"),
                                      counted(report.calls.size(), "package"));
  if (report.complete) return got + "; that is all";
  if (report.total_rows)
    return fmt::format("{}; stopped early, of {} in all", got, counted(*report.total_rows, "row"));
  return got + "; stopped early, and there are more. Raise --calls, or add --count";
}

class Check : public Command {
  Description describe() override {
    return {.name = "check",
            .summary = "Try a DataSource, with no target and without changing anything",
            .parameters = arguments_.parameters(),
            .examples = {"ehsx check DS03 --records 500 --calls 4 --package 1",
                         "ehsx check DS01 --mode delta --subscriber dwh --explain INC-1004",
                         "ehsx check DS02 --role plant --debug"}};
  }

  Exit run(const Context& context) override {
    const Workspace workspace(context.folder);
    Trial trial = arguments_.trial(workspace);
    Json rows;
    trial.options.on_package = [&](std::size_t call, const Package& package) {
      if (call == trial.package) rows = rows_json(package, trial.options.extract.fields);
    };
    LeftOutTally left_out;
    trial.options.extract.on_left_out = left_out.listener();
    const DataSource& source = trial.source;
    const CheckReport report = workspace.check(source, trial.options, trial.subscriber);
    if (trial.package && rows.is_null() && !report.refusal()) {
      fail(ErrorCode::Usage, "there is no package {}; {}", *trial.package,
           summary_of(source, report));
    }
    Json json = check_json(source, report);
    if (context.json) {
      if (trial.package) json["rows"] = rows;
      print_json(json);
    } else {
      tell(trial, report, json["calls"], rows);
    }
    if (const auto refusal = report.refusal()) throw Error(*refusal);
    return left_out.exit();
  }

  static void tell(const Trial& trial, const CheckReport& report, const Json& calls,
                   const Json& rows) {
    print_table(calls, {"call", "rows", "deletions", "milliseconds:MS"});
    if (!report.refusal()) print_line(summary_of(trial.source, report));
    if (report.waiting_request) {
      print_line(fmt::format("A real delta would first deliver request {}, which is not confirmed.",
                             *report.waiting_request));
    }
    print_authorisation(report.authorisation);
    if (report.steps) print_steps(*report.steps);
    if (report.explanation) print_explanation(trial.options.explain, *report.explanation);
    if (rows.is_null()) return;
    print_heading(fmt::format("Package {}", trial.package.value_or(0)));
    print_rows(rows);
  }

  CheckArguments arguments_;
};

const Registration<Check> check_commands;

}  // namespace
}  // namespace ehsx::app
