#include <algorithm>

#include "app/arguments.hpp"
#include "app/following.hpp"
#include "app/outcomes.hpp"
#include "app/views/warehouse.hpp"
#include "base/fail.hpp"

namespace ehsx::app {
namespace {

const std::vector<std::string> modes{"abort", "scan", "red", "green"};  // in the order of OnError
constexpr std::size_t max_faults_told = 5;

class Load : public Command {
  Description describe() override {
    return {
        .name = "load",
        .summary = "Check and load the warehouse: an init the first time, and then deltas",
        .parameters = {{"SOURCE", &sources_, "",
                        "To load beside those it has; by default DS01 to DS13 and custom nodes"},
                       {"--on-error", &on_error_, "",
                        "By default green: hold bad incidents, and report the rest", modes},
                       at_least(0, {"--max-errors", &options_.max_errors, "N",
                                    "With more, nothing is loaded"}),
                       {"--init", &options_.init, "", "Replace everything in the warehouse"},
                       follow_parameter(follow_)},
        .examples = {"ehsx load", "ehsx load --on-error scan",
                     "ehsx load DS01 DS12 --on-error red --max-errors 100"}};
  }

  Exit run(const Context& context) override {
    options_.on_error = named<OnError>(modes, on_error_, "mode");
    if (!follow_) return tell_load(context, load(context), "no changes");
    if (options_.init || options_.on_error == OnError::Scan)
      fail(ErrorCode::Usage, "--follow goes with neither --init nor --on-error scan");
    follow_store(context.folder, followed_job(context, [&](const Context& following) {
                   const LoadReport report = load(following);
                   const bool found = !report.requests.empty() || !report.reloaded.empty();
                   if (found) tell_load(following, report, "");
                   return found;
                 }));
    return Exit::Done;
  }

  LoadReport load(const Context& context) const {
    const Workspace workspace(context.folder);
    LoadOptions options = options_;
    for (const DataSource& source : sources_named(workspace.catalog(), sources_))
      options.sources.push_back(source.name);
    std::optional<Progress> progress(std::in_place);
    options.progress = [&](const DataSource& source, std::size_t rows, double done) {
      progress->show(source.name, rows, "row", done);
    };
    std::vector<std::string> first_faults;
    options.on_fault = [&](const Fault& fault) {
      if (options.on_error == OnError::Scan)
        return print_line(context.json ? json_text(fault_json(fault)) : to_string(fault));
      if (first_faults.size() < max_faults_told) first_faults.push_back(to_string(fault));
    };
    LoadReport report = Warehouse(workspace).load(options);
    progress.reset();
    if (!context.json) std::ranges::for_each(first_faults, note);
    return report;
  }

  std::vector<std::string> sources_;
  std::string on_error_ = "green";
  LoadOptions options_;
  bool follow_ = false;
};

const Registration<Load> load_commands;

}  // namespace
}  // namespace ehsx::app
