#include "ehsx/import.hpp"

#include <array>
#include <nlohmann/json.hpp>
#include <ranges>

#include "app/arguments.hpp"
#include "app/change_list.hpp"
#include "app/command.hpp"
#include "app/views/json.hpp"
#include "base/fail.hpp"
#include "base/value_text.hpp"

namespace ehsx::app {
namespace {

constexpr std::size_t max_shown = 20;

Json json_of(const ImportReport& report) {
  Json json{{"import", or_null(report.number)},
            {"profile", report.profile},
            {"source", report.source},
            {"incidents", report.added + report.edited + report.unchanged},
            {"new", report.added},
            {"edited", report.edited},
            {"unchanged", report.unchanged},
            {"gone", report.gone},
            {"renumbered", report.renumbered},
            {"renumberings", objects_of(report.renumberings, "old", "new")},
            {"master_rows", report.master_rows},
            {"skipped_rows", report.skipped_rows},
            {"rejected_rows", report.rejected_rows},
            {"conflict_count", report.conflict_count},
            {"conflicts", Json::array()},
            {"warnings", report.warnings}};

  constexpr std::array kinds{"value", "kept", "deleted"};
  for (const Conflict& conflict : report.conflicts) {
    const bool is_master = conflict.field->node->is_master;
    json["conflicts"].push_back({{"kind", kinds.at(static_cast<std::size_t>(conflict.kind))},
                                 {"incident_id", is_master ? Json() : Json(conflict.incident_id)},
                                 {"node", conflict.field->node->name},
                                 {"node_key", conflict.node_key},
                                 {"field", conflict.field->name},
                                 {"stored", to_json(conflict.stored)},
                                 {"in_file", to_json(conflict.in_file)}});
    for (const Value& part : conflict.master_key)
      json["conflicts"].back()["key"].push_back(to_json(part));
  }
  return json;
}

std::string describe_conflict(const Conflict& conflict) {
  const Field& field = *conflict.field;
  const Node& node = *field.node;
  const auto value = [](const Value& each) {
    return is_null(each) ? "nothing" : shown(to_string(each));
  };
  const std::string place =
      "conflict in " + (node.is_master ? node.name + ' ' + join(conflict.master_key, " ", value)
                                       : shown(conflict.incident_id));
  const std::string row =
      node.is_root() ? "it" : fmt::format("{} {}", node.name, conflict.node_key);
  if (conflict.kind == Conflict::Kind::Kept)
    return fmt::format("{}: kept {}, which the file no longer has", place, row);
  if (conflict.kind == Conflict::Kind::Deleted)
    return fmt::format("{}: {} was deleted or moved in the store, and is not added again", place,
                       row);
  return fmt::format("{}, {}{}: kept {}", place, node.is_root() ? "" : row + ", ", field.name,
                     field.personal
                         ? "the stored value"
                         : value(conflict.stored) + "; the file has " + value(conflict.in_file));
}

SnapshotSpan span_of(const std::string& from, const std::string& to) {
  return {from == "oldest" ? std::nullopt : date_given("--from", from), date_given("--to", to),
          from == "oldest"};
}

void tell(const ImportReport& report, const std::string& rejects) {
  for (const std::string& warning : report.warnings | std::views::take(max_shown)) warn(warning);
  if (report.warnings.size() > max_shown) warn("there are more warnings, which --json lists");
  for (const auto& [old_id, new_id] : report.renumberings | std::views::take(max_shown))
    note(fmt::format("{} is now {}", shown(old_id), shown(new_id)));
  for (const Conflict& conflict : report.conflicts) warn(describe_conflict(conflict));
  if (report.conflict_count > 0) {
    warn(fmt::format("kept {} made in the store; --overwrite takes the file's values instead",
                     counted(report.conflict_count, "correction")));
  }
  if (report.rejected_rows > 0)
    warn(fmt::format("set aside {}; see {}", counted(report.rejected_rows, "bad row"), rejects));

  std::string summary = fmt::format(
      "{} of source {}: {}, {} new, {} edited, {} gone",
      report.number ? fmt::format("import {}", *report.number) : "dry run", report.source,
      counted(report.added + report.edited + report.unchanged, "incident"), grouped(report.added),
      grouped(report.edited), grouped(report.gone));
  if (report.renumbered > 0)
    summary += fmt::format("; {} of those edited got a new ID", grouped(report.renumbered));
  if (report.master_rows > 0)
    summary += fmt::format("; {} of master data", counted(report.master_rows, "row"));
  if (report.skipped_rows > 0)
    summary += fmt::format("; the profile skipped {}", counted(report.skipped_rows, "row"));
  print(summary + '\n');
}

class Import : public Command {
  Description describe() override {
    return {.name = "import",
            .summary = "Bring CSV exports into the store, writing only what differs",
            .parameters =
                {mandatory({"FILE", &files_, "", "The files of one export"}),
                 {"--profile", &options_.profile, "P",
                  "A TOML file, or a shipped one such as cer or osha-ita"},
                 {"--snapshot", &options_.snapshot, "",
                  "Also delete the source's incidents that are not in the files"},
                 {"--from", &from_, "DATE|oldest", "A snapshot deletes nothing from before this"},
                 {"--to", &to_, "DATE", "Nor anything from after this"},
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
                  "Take a file again after a later one"}},
            .examples = {"ehsx import incident.csv person.csv injury.csv",
                         "ehsx import week12.csv --profile plant.toml --snapshot --dry-run"}};
  }

  Exit run(const Context& context) override {
    options_.user = login_name();
    options_.rejects = rejects_;
    options_.span = span_of(from_, to_);
    ChangeList preview(false);
    if (options_.dry_run && !context.json)
      options_.preview = [&](const ChangeDocument& each) { preview.add(each); };
    const ImportReport report = [&] {
      Progress progress;
      options_.progress = [&](std::size_t rows, double done) {
        progress.show("import", rows, "row", done);
      };
      return import_files(Store(context.folder), {files_.begin(), files_.end()}, options_);
    }();
    if (!options_.dry_run) mark_done();
    preview.finish();
    if (context.json) {
      print_json(json_of(report));
    } else {
      tell(report, rejects_);
    }
    return report.conflict_count + report.rejected_rows > 0 ? Exit::SomeHeld : Exit::Done;
  }

  std::vector<std::string> files_;
  std::string rejects_;
  std::string from_;
  std::string to_;
  ImportOptions options_;
};

const Registration<Import> import_commands;

}  // namespace
}  // namespace ehsx::app
