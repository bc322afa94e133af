#include "ehsx/import.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "app/arguments.hpp"
#include "app/change_list.hpp"
#include "app/command.hpp"
#include "app/following.hpp"
#include "app/import_outcome.hpp"
#include "base/fail.hpp"
#include "base/text.hpp"
#include "ehsx/extension.hpp"

namespace ehsx::app {
namespace {

SnapshotSpan span_of(const std::string& from, const std::string& to) {
  return {from == "oldest" ? std::nullopt : date_given("--from", from), date_given("--to", to),
          from == "oldest"};
}

bool found_changes(const ImportReport& report) {
  return report.added + report.edited + report.gone + report.master_rows > 0;
}

class Import : public Command {
  Description describe() override {
    return {
        .name = "import",
        .summary =
            "Bring CSV files, workbooks or a database into the store, writing only what differs",
        .parameters =
            {mandatory(
                 {"FILE", &files_, "", "The files of one export, a folder, or a database's URL"}),
             {"--profile", &options_.profile, "P",
              "A TOML file, or a shipped one such as cer or osha-ita"},
             {"--sheet", &options_.sheets, "NAME", "A workbook's sheet; by default all that fit"},
             {"--snapshot", &options_.snapshot, "",
              "Also delete the source's incidents that are not in the files"},
             {"--from", &from_, "DATE|oldest", "A snapshot deletes nothing from before this"},
             {"--to", &to_, "DATE", "Nor anything from after this"},
             {"--full", &options_.full, "", "Read all of a database, and compare every incident"},
             {"--dry-run", &options_.dry_run, "", "Show what would change, and change nothing"},
             {"--source", &options_.source, "NAME",
              "Who owns the incidents; by default the profile's name"},
             {"--id-prefix", &options_.id_prefix, "TEXT", "Put this before every incident_id"},
             {"--encoding", &options_.spelling.encoding, "E",
              "If it is not UTF-8, such as windows-1252 or utf-16"},
             one_of("--dates", &options_.spelling.dates, "How to read 01/02/2024",
                    {"day-first", "month-first"}),
             one_of("--decimal-mark", &options_.spelling.decimal_mark, "How to read 1.234",
                    {"point", "comma"}),
             {"--time-zone", &options_.spelling.time_zone, "ZONE",
              "Of times without an offset, such as Europe/Berlin"},
             {"--rejects", &rejects_, "FILE", "List bad rows there, and import the rest"},
             {"--overwrite", &options_.overwrite, "",
              "Revert what was corrected, moved or deleted in the store"},
             {"--allow-mass-delete", &options_.allow_mass_delete, "",
              "Let a snapshot delete a large share, or the oldest incidents"},
             {"--allow-reused-ids", &options_.allow_reused_ids, "",
              "Let the files give stored incidents other dates and texts"},
             {"--allow-superseded", &options_.allow_superseded, "",
              "Take a file again after a later one"},
             follow_parameter(follow_)},
        .examples = {"ehsx import incident.csv person.csv injury.csv",
                     "ehsx import week12.csv --profile plant.toml --snapshot --dry-run",
                     "ehsx import register.xlsx --profile register.toml --sheet 2026",
                     "ehsx import exports/",
                     "ehsx import 'odbc:DSN=safety;UID=reader' --profile vendor.toml"}};
  }

  Exit run(const Context& context) override {
    options_.user = login_name();
    options_.rejects = rejects_;
    options_.span = span_of(from_, to_);
    const auto stands_alone = [](const std::string& name) {
      return names_a_database(name) || is_a_folder(name);
    };
    if (files_.size() > 1 && std::ranges::any_of(files_, stands_alone))
      fail(ErrorCode::Usage, "a folder or a database is imported by itself. Put a URL in quotes");
    if (follow_ && (!names_a_database(files_[0]) || options_.dry_run))
      fail(ErrorCode::Usage, "--follow is for a database, and not for a dry run");
    if (!options_.dry_run) {
      const ExtensionReport declared = declare_fields_of(options_.profile, context.folder);
      if (!declared.added.empty() && !context.json)
        note("added to ehsx.toml and the store: " + join(declared.added));
    }
    if (follow_) return follow(context);
    const Store store(context.folder);
    if (is_a_folder(files_[0])) return import_folder(store, context);
    const ImportReport report =
        import_one(store, {files_.begin(), files_.end()}, options_, context);
    if (context.json) print_json(import_json(report));
    return exit_of(report);
  }

  // A run that changes nothing is told of only if it has other complaints than the one before.
  Exit follow(const Context& context) const {
    std::tuple<std::size_t, std::size_t, std::vector<std::string>> told;
    follow_database(
        files_[0], followed_job(context, [&](const Context& following) {
          const ImportReport report =
              import_one(Store(following.folder), {files_[0]}, options_, following);
          const std::tuple complaints{report.rejected_rows, report.conflict_count, report.warnings};
          if (std::exchange(told, complaints) != complaints || found_changes(report))
            following.json ? print_json(import_json(report)) : tell_of_import(report, rejects_);
          return found_changes(report);
        }));
    return Exit::Done;
  }

  static bool is_a_folder(const std::string& name) {
    std::error_code unreadable;
    return std::filesystem::is_directory(name, unreadable);
  }

  static Exit exit_of(const ImportReport& report) {
    return report.conflict_count + report.rejected_rows > 0 ? Exit::SomeHeld : Exit::Done;
  }

  ImportReport import_one(const Store& store, const std::vector<std::filesystem::path>& files,
                          ImportOptions options, const Context& context) const {
    ChangeList preview(false);
    if (options.dry_run && !context.json)
      options.preview = [&](const ChangeDocument& each) { preview.add(each); };
    ImportReport report = [&] {
      Progress progress;
      options.progress = [&](std::size_t rows, double done) {
        progress.show("import", rows, "row", done);
      };
      return names_a_database(files[0]) ? import_database(store, files[0], options)
                                        : import_files(store, files, options);
    }();
    if (!options.dry_run) mark_done();
    preview.finish();
    if (!context.json && !context.follows) tell_of_import(report, rejects_);
    return report;
  }

  // An export that fails holds back the later ones of its kind, and no others.
  Exit import_folder(const Store& store, const Context& context) const {
    FolderPlan plan = plan_folder_import(store, files_[0], options_);
    if (!rejects_.empty() && plan.steps.size() > 1)
      fail(ErrorCode::Usage,
           "several exports are new, and each would write over the last one's --rejects; import "
           "them by name");
    Json reports = Json::array();
    Exit exit = Exit::Done;
    std::vector<std::string> failed;
    for (const auto& [files, options, kind] : plan.steps) {
      const std::string names =
          join(files, ", ", [](const auto& file) { return file.filename().string(); });

      if (std::ranges::contains(failed, kind)) {
        plan.left_out.push_back(names + " waits for the export before it");
        continue;
      }
      if (!context.json) print_line(names + ':');
      flush_output();
      const auto report = attempt([&] { return import_one(store, files, options, context); });
      throw_if_interrupted();
      if (!report) {
        failed.push_back(kind);
        plan.left_out.emplace_back(report.error().what());
        continue;
      }
      exit = std::max(exit, exit_of(*report));
      reports.push_back(import_json(*report));
    }
    if (reports.empty() && !plan.left_out.empty())
      fail(ErrorCode::BadInput, "{}", join(plan.left_out, "\n"));
    const std::vector<std::string> older(plan.older.begin(), plan.older.end());
    if (context.json)
      print_json({{"imports", reports}, {"left_out", plan.left_out}, {"older", older}});
    for (const std::string& cause : plan.left_out) warn(cause);
    if (!older.empty())
      warn(
          "these are older than a file like them that was imported; to take one, import it by "
          "name: " +
          join(older));
    if (reports.empty() && !context.json) print("nothing is new\n");
    return plan.left_out.empty() ? exit : Exit::SomeHeld;
  }

  std::vector<std::string> files_;
  std::string rejects_;
  std::string from_;
  std::string to_;
  ImportOptions options_;
  bool follow_ = false;
};

const Registration<Import> import_commands;

}  // namespace
}  // namespace ehsx::app
