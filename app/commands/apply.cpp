#include "app/listing.hpp"
#include "app/views/json.hpp"
#include "base/fail.hpp"
#include "ehsx/extension.hpp"
#include "ehsx/permissions.hpp"
#include "ehsx/queue.hpp"
#include "ehsx/warehouse.hpp"

namespace ehsx::app {
namespace {

class Apply : public Command {
  Description describe() override {
    return {
        .name = "apply",
        .summary = "Add the fields and nodes of ehsx.toml or of a new release, and check that file",
        .parameters = {{"--dry-run", &dry_run_, "", "Only say what would change"}},
        .examples = {"ehsx apply --dry-run", "ehsx apply"}};
  }

  Exit run(const Context& context) override {
    const ExtensionReport report =
        Workspace::apply(context.folder, dry_run_, [](const Workspace& workspace) {
          static_cast<void>(Queue(workspace));
          static_cast<void>(Warehouse(workspace));
        });
    const ClosedFiles files = dry_run_ ? ClosedFiles() : close_to_others(context.folder);
    if (!dry_run_) mark_done();
    if (!context.json) tell(report, files);
    if (!files.left_open.empty())
      warn(fmt::format("every user can still open {}; their owner can close them with: ehsx apply",
                       join(files.left_open)));
    if (!context.json && !dry_run_) note("the store has all that ehsx.toml declares");
    if (context.json) {
      print_json({{"added", report.added},
                  {"changed", report.changed},
                  {"removed", report.removed},
                  {"kept", report.kept},
                  {"closed", files.closed},
                  {"dry_run", dry_run_}});
    }
    return Exit::Done;
  }

  void tell(const ExtensionReport& report, const ClosedFiles& files) const {
    const auto list = [&](std::string_view done, const std::vector<std::string>& names) {
      if (!names.empty())
        note(fmt::format("{}{}: {}", dry_run_ ? "would be " : "", done, join(names)));
    };
    list("added", report.added);
    list("changed", report.changed);
    list("removed", report.removed);
    list("kept with their data, though no longer declared", report.kept);
    list("closed to other users", files.closed);
  }

  bool dry_run_ = false;
};

const Registration<Apply> apply_commands;

}  // namespace
}  // namespace ehsx::app
