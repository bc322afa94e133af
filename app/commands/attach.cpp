#include "ehsx/attach.hpp"

#include <array>

#include "app/arguments.hpp"
#include "app/listing.hpp"
#include "app/views/json.hpp"
#include "base/fail.hpp"
#include "ehsx/store.hpp"

namespace ehsx::app {
namespace {

std::vector<std::string> personal_custom_fields(const std::filesystem::path& workspace) {
  std::vector<std::string> paths;
  for (const Node& node : Store(workspace).model().nodes()) {
    const Node* const standard = Model::standard().find(node.name);
    for (const Field& field : node.fields) {
      if (field.personal && (standard == nullptr || standard->find(field.name) == nullptr))
        paths.push_back(node.is_root() ? field.name : field.path());
    }
  }
  return paths;
}

Json schema_change_json(const SchemaChange& change) {
  constexpr std::array kinds{"new", "renamed", "retyped", "gone"};
  return {{"change", kinds.at(static_cast<std::size_t>(change.kind))},
          {"table", change.table},
          {"column", or_null(change.column)},
          {"now", or_null(change.now)}};
}

class Attach : public Command {
  struct Result {
    std::string drafted;
    AttachUpdate update;
    std::vector<std::string> opened;
    std::vector<std::string> personal;
    AttachPlan plan;
  };

  Description describe() override {
    return {
        .name = "attach",
        .summary = "Use a database that you have as the store; by itself, show the DDL for deltas",
        .parameters = {{"DATABASE", &database_, "",
                        "A SQLite file or a postgresql:// URL, to draft store.toml for"},
                       {"--root", &root_, "TABLE", "The table that has a row for each incident"},
                       {"--update", &update_, "",
                        "Merge into store.toml what is new, renamed or gone in the database"},
                       {"--public", &public_, "FIELDS",
                        "Custom fields that are not personal: weather,permit.number,'asset.*'"},
                       {"--install", &install_, "",
                        "Add the log and the triggers that deltas need"},
                       {"--remove", &remove_, "", "Take the log and the triggers away again"},
                       {"--dry-run", &dry_run_, "", "Only show what would change"}},
        .examples = {"ehsx -C plant attach postgresql://ehs@db/safety --root event",
                     "ehsx -C plant attach", "ehsx -C plant attach --install",
                     "ehsx -C plant attach --public weather,shift",
                     "ehsx -C plant attach --update --install", "ehsx -C plant attach --remove"}};
  }

  // Every change comes before anything is printed, so that a closed output cannot stop one.
  Exit run(const Context& context) override {
    require_fitting_options();
    const std::filesystem::path& folder = context.folder;
    Result result;
    if (!database_.empty()) result.drafted = draft_attachment(folder, database_, root_);
    if (update_) result.update = update_attachment(folder, dry_run_);
    if (!public_.empty())
      result.opened = make_public(folder, names_in("--public", public_), dry_run_);
    // Until the file is updated, the mapping may not fit the database.
    if (!(update_ && dry_run_)) {
      result.plan = remove_ ? plan_detachment(folder) : plan_attachment(folder);
      if (edits_the_file()) result.personal = personal_custom_fields(folder);
    }
    if (acts()) carry_out(folder, result.plan);
    if (acts() || (edits_the_file() && !dry_run_)) mark_done();
    warn_of_password(database_);
    if (context.json) {
      print_json({{"tables", array_of(result.plan.tables, table_json)},
                  {"changes", array_of(result.update.changes, schema_change_json)},
                  {"unmapped", result.update.unmapped},
                  {"public", result.opened},
                  {"personal", result.personal},
                  {"ddl", result.plan.ddl},
                  {"advice", result.plan.advice},
                  {"done", acts()}});
    } else {
      show(result);
    }
    return Exit::Done;
  }

  void require_fitting_options() const {
    if (database_.empty() != root_.empty())
      fail(ErrorCode::Usage, "DATABASE and --root TABLE go together");
    if (remove_ && (install_ || edits_the_file())) fail(ErrorCode::Usage, "--remove stands alone");
    if (dry_run_ && !database_.empty())
      fail(ErrorCode::Usage, "a draft changes nothing in the database; leave out --dry-run");
    if (update_ && !database_.empty())
      fail(ErrorCode::Usage, "--update takes the database from store.toml; leave out DATABASE");
    if (update_ && dry_run_ && !public_.empty())
      fail(ErrorCode::Usage, "with --dry-run, try --update and --public one at a time");
  }

  static Json table_json(const AttachPlan::Table& table) {
    return {{"table", table.name},
            {"node", table.node},
            {"fields", table.fields},
            {"custom_fields", table.custom_fields}};
  }

  bool edits_the_file() const { return !database_.empty() || update_ || !public_.empty(); }
  bool acts() const { return (install_ || remove_) && !dry_run_; }

  void show(const Result& result) const {
    if (!result.drafted.empty()) note("drafted " + result.drafted);
    // With --install, standard output is the DDL alone.
    for (const SchemaChange& change : result.update.changes)
      (install_ ? note : print_line)(change.text());
    if (!result.drafted.empty() && !install_) {
      print_table(array_of(result.plan.tables, table_json),
                  {"table", "node", "fields", "custom_fields:CUSTOM"});
    }
    if (install_ || !edits_the_file()) print(result.plan.ddl);
    flush_output();
    if (!result.update.unmapped.empty()) {
      note("store.toml does not tell whether these are new, so they stay unmapped: " +
           join(result.update.unmapped));
    }
    if (!result.opened.empty())
      note((dry_run_ ? "would no longer be personal: " : "no longer personal: ") +
           join(result.opened));
    if (!result.personal.empty()) {
      note(
          fmt::format("personal, and so delivered only when named: {}. For those that are not: "
                      "ehsx attach --public FIELD,FIELD",
                      join(result.personal)));
    }
    for (const std::string& line : result.plan.advice) warn(line);
    note(outcome_of(result));
  }

  std::string_view outcome_of(const Result& result) const {
    if (!result.drafted.empty() && !install_)
      return "check that file. Full runs work now; 'ehsx attach' shows what deltas need";
    const bool is_changed = result.update.changes_the_file || !result.opened.empty();
    if (edits_the_file() && !acts()) {
      if (!is_changed) return "store.toml needs no change";
      if (dry_run_) return "nothing was changed";
      return result.plan.ddl.empty() ? "store.toml is updated; check it"
                                     : "store.toml is updated; check it. Deltas then need: ehsx "
                                       "attach --install";
    }
    if (result.plan.ddl.empty())
      return remove_ ? "the database has nothing of ehsx"
                     : "capture is installed, and fits store.toml";
    if (!acts())
      return remove_ ? "nothing was changed"
                     : "nothing was changed; to run this DDL: ehsx attach --install";
    if (remove_) return "removed; the database has nothing of ehsx any more";
    return result.plan.voids_positions ? "installed; each subscriber begins with an init"
                                       : "installed; only those who read what has changed need an "
                                         "init, as 'ehsx status' shows";
  }

  std::string database_;
  std::string root_;
  std::vector<std::string> public_;
  bool update_ = false;
  bool install_ = false;
  bool remove_ = false;
  bool dry_run_ = false;
};

const Registration<Attach> attach_commands;

}  // namespace
}  // namespace ehsx::app
