#include "app/listing.hpp"
#include "app/views/warehouse.hpp"
#include "base/fail.hpp"

namespace ehsx::app {
namespace {

using enum Verification::Cause;

class Verify : public Command {
  Description describe() override {
    return {.name = "verify",
            .summary = "Compare the warehouse with the source, row by row",
            .parameters = {{"--repair", &repair_, "", "Reload the incidents that are wrong"}},
            .examples = {"ehsx verify", "ehsx verify --repair"}};
  }

  Exit run(const Context& context) override {
    const Verification found = Warehouse(Workspace(context.folder)).verify(repair_);
    if (found.repair) mark_done();
    if (context.json) {
      print_json(verification_json(found));
    } else {
      tell(found);
    }
    return found.is_clean() ? Exit::Done : Exit::SomeHeld;
  }

  static void tell(const Verification& found) {
    const Json json = verification_json(found);
    print_table(json["incidents"], {"incident_id:INCIDENT", "cause", "detail"});
    print_table(json["tables"], {"table", "cause"});
    std::vector<std::string> counts;
    for (const Verification::Cause cause : {Wrong, Pending, Held, Edited, Dropped}) {
      if (found.count(cause) > 0 || cause == Wrong)
        counts.push_back(fmt::format("{} {}", found.count(cause), to_string(cause)));
    }
    note(fmt::format("{} compared: {}", counted(found.rows, "row"),
                     json["equal"] ? "the warehouse equals the source" : join(counts)));
    for (const Verification::Orphans& each : found.orphans) {
      warn(
          fmt::format("table {} has {}: no DataSource delivers a row whose incident or parent "
                      "does not exist",
                      shown(each.table), counted(each.rows, "orphan")));
    }
    if (!found.init_needed.empty())
      return warn(InitNeeded(found.init_needed, "ehsx load --init").what());
    if (found.repair) {
      note(fmt::format("request {} (repair): {} reloaded, {} held", found.repair->number,
                       counted(found.repair->loaded, "incident"), found.repair->newly_held));
    } else if (found.count(Wrong) > 0) {
      note("reload what is wrong with: ehsx verify --repair");
    } else if (found.count(Pending) > 0) {
      note("load what is pending with: ehsx load");
    }
  }

  bool repair_ = false;
};

const Registration<Verify> verify_commands;

}  // namespace
}  // namespace ehsx::app
