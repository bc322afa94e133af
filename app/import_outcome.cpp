#include "app/import_outcome.hpp"

#include <array>
#include <nlohmann/json.hpp>
#include <ranges>

#include "app/views/json.hpp"
#include "base/fail.hpp"
#include "base/text.hpp"
#include "base/value_text.hpp"

namespace ehsx::app {
namespace {

constexpr std::size_t max_shown = 20;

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

}  // namespace

Json import_json(const ImportReport& report) {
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
            {"warnings", report.warnings},
            {"notes", report.notes},
            {"read_changes_only", report.read_changes_only},
            {"missed", report.missed}};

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

void tell_of_import(const ImportReport& report, const std::string& rejects) {
  for (const std::string& each : report.notes | std::views::take(max_shown))
    note(printable(each, each.size() + 1));
  if (report.notes.size() > max_shown) note("there are more notes, which --json lists");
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
  if (report.read_changes_only) summary += "; only the changes were read";
  print(summary + '\n');
}

}  // namespace ehsx::app
