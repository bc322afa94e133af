#include "app/listing.hpp"
#include "app/views/json.hpp"
#include "bo/fail.hpp"
#include "ehsx/extension.hpp"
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
    const ExtensionReport report = apply_extension(context.folder, dry_run_);
    if (!context.json) tell(report);
    // The DataSources may need the new fields, so they can be checked only now.
    if (!dry_run_) {
      const Workspace workspace(context.folder);
      static_cast<void>(workspace.catalog());
      static_cast<void>(Queue(workspace));
      static_cast<void>(Warehouse(workspace));
    }
    if (!context.json && !dry_run_) note("the store has all that ehsx.toml declares");
    if (context.json) {
      print_json({{"added", report.added},
                  {"changed", report.changed},
                  {"removed", report.removed},
                  {"kept", report.kept},
                  {"dry_run", dry_run_}});
    }
    return Exit::Done;
  }

  void tell(const ExtensionReport& report) const {
    const auto list = [&](std::string_view done, const std::vector<std::string>& names) {
      if (!names.empty())
        note(fmt::format("{}{}: {}", dry_run_ ? "would be " : "", done, join(names)));
    };
    list("added", report.added);
    list("changed", report.changed);
    list("removed", report.removed);
    list("kept with their data, though no longer declared", report.kept);
  }

  bool dry_run_ = false;
};

const Registration<Apply> apply_commands;

}  // namespace
}  // namespace ehsx::app
