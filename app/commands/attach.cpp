#include "ehsx/attach.hpp"

#include "app/arguments.hpp"
#include "app/listing.hpp"
#include "app/views/json.hpp"
#include "bo/fail.hpp"

namespace ehsx::app {
namespace {

class Attach : public Command {
  Description describe() override {
    return {
        .name = "attach",
        .summary = "Use a database that you have as the store; by itself, show the DDL for deltas",
        .parameters = {{"DATABASE", &database_, "",
                        "A SQLite file or a postgresql:// URL, to draft store.toml for"},
                       {"--root", &root_, "TABLE", "The table that has a row for each incident"},
                       {"--install", &install_, "",
                        "Add the log and the triggers that deltas need"},
                       {"--remove", &remove_, "", "Take the log and the triggers away again"},
                       {"--dry-run", &dry_run_, "", "Only show the DDL"}},
        .examples = {"ehsx -C plant attach postgresql://ehs@db/safety --root event",
                     "ehsx -C plant attach", "ehsx -C plant attach --install",
                     "ehsx -C plant attach --remove"}};
  }

  Exit run(const Context& context) override {
    if (database_.empty() != root_.empty())
      fail(ErrorCode::Usage, "DATABASE and --root TABLE go together");
    if (remove_ && (install_ || !database_.empty()))
      fail(ErrorCode::Usage, "--remove stands alone");
    if (dry_run_ && !database_.empty())
      fail(ErrorCode::Usage, "a draft changes nothing in the database; leave out --dry-run");
    if (!database_.empty()) {
      const std::string file = draft_attachment(context.folder, database_, root_);
      if (!context.json) note("drafted " + file);
      warn_of_password(database_);
    }
    const AttachPlan plan =
        remove_ ? plan_detachment(context.folder) : plan_attachment(context.folder);
    const bool acts = (install_ || remove_) && !dry_run_;
    if (!context.json) show(plan);
    if (acts) carry_out(context.folder, plan);
    if (context.json) {
      print_json({{"tables", array_of(plan.tables, table_json)},
                  {"ddl", plan.ddl},
                  {"advice", plan.advice},
                  {"done", acts}});
    } else {
      note(outcome_of(plan, acts));
    }
    return Exit::Done;
  }

  static Json table_json(const AttachPlan::Table& table) {
    return {{"table", table.name},
            {"node", table.node},
            {"fields", table.fields},
            {"custom_fields", table.custom_fields}};
  }

  bool only_drafts() const { return !database_.empty() && !install_; }

  void show(const AttachPlan& plan) const {
    if (only_drafts()) {
      print_table(array_of(plan.tables, table_json),
                  {"table", "node", "fields", "custom_fields:CUSTOM"});
    } else {
      print(plan.ddl);
    }
    flush_output();
    for (const std::string& line : plan.advice) warn(line);
  }

  std::string_view outcome_of(const AttachPlan& plan, bool acted) const {
    if (only_drafts())
      return "check that file. Full runs work now; 'ehsx attach' shows what deltas need";
    if (plan.ddl.empty())
      return remove_ ? "the database has nothing of ehsx"
                     : "capture is installed, and fits store.toml";
    if (!acted)
      return remove_ ? "nothing was changed"
                     : "nothing was changed; to run this DDL: ehsx attach --install";
    return remove_ ? "removed; the database has nothing of ehsx any more"
                   : "installed; each subscriber begins with an init";
  }

  std::string database_;
  std::string root_;
  bool install_ = false;
  bool remove_ = false;
  bool dry_run_ = false;
};

const Registration<Attach> attach_commands;

}  // namespace
}  // namespace ehsx::app
