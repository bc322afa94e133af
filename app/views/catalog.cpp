#include "app/views/catalog.hpp"

#include <cmath>

namespace ehsx::app {
namespace {

Json field_json(const SourceInfo::Entry& entry) {
  const Field& field = entry.field;
  return {
      {"name", field.name},     {"type", type_name(field.type)}, {"selectable", entry.selectable},
      {"hidden", entry.hidden}, {"personal", field.personal},    {"codes", or_null(field.codes)},
      {"about", field.about}};
}

Json keys_json(const std::optional<CheckReport::Keys>& keys) {
  return keys ? Json{{"count", keys->count}, {"first", keys->first}} : Json();
}

Json steps_json(const CheckReport::Steps& steps) {
  return {{"base_tables", steps.base_tables},
          {"reads", steps.reads},
          {"keys_after_delta", keys_json(steps.after_delta)},
          {"keys_after_filter", keys_json(steps.after_filter)},
          {"statements", array_of(steps.statements, [](const CheckReport::Statement& each) {
             return Json{{"sql", each.sql}, {"plan", each.plan}, {"runs", each.runs}};
           })}};
}

Json explanation_json(const CheckReport::Explanation& found) {
  const auto reason_json = [](const CheckReport::Explanation::Reason& reason) {
    return Json{{"subject", reason.subject}, {"holds", reason.holds}, {"why", reason.why}};
  };
  return {{"delivered", found.rows > 0},
          {"verdict", found.verdict},
          {"rows", found.rows},
          {"deletions", found.deletions},
          {"changes", array_of(found.changes, reason_json)},
          {"conditions", array_of(found.conditions, reason_json)}};
}

}  // namespace

std::vector<const DataSource*> search(const Catalog& catalog, const std::string& text) {
  if (const DataSource* named = catalog.find(text)) return {named};
  const bool is_whole = text == "all" || text.find_first_of("*+") != std::string::npos;
  return catalog.without_faults().search(is_whole ? text : "*" + text + "*");
}

Json source_json(const DataSource& source, const Model& model) {
  const SourceInfo info = describe(source, model);
  const auto& type = source.message_type;
  return {{"name", source.name},
          {"title", source.title},
          {"kind", to_string(source.kind)},
          {"node", or_null(source.node)},
          {"delta", source.has_deltas()},
          {"full_only_because", or_null(info.full_only_because)},
          {"message_type",
           type ? Json{{"name", type->name}, {"fields", type->fields}, {"active", type->active}}
                : Json()},
          {"key", info.key},
          {"base_tables", info.base_tables},
          {"selection_fields", source.selectable ? Json(*source.selectable) : Json()},
          {"fields", array_of(info.fields, field_json)}};
}

Json check_json(const DataSource& source, const CheckReport& report) {
  std::size_t number = 0;
  const auto call_json = [&](const CheckReport::Call& call) {
    return Json{{"call", ++number},
                {"rows", call.rows},
                {"deletions", call.deletions},
                {"milliseconds", std::round(call.time.count() * 1e5) / 100}};
  };
  const auto check_of = [](const AuthorisationCheck& check) {
    return Json{{"object", check.object},
                {"value", check.value},
                {"passed", check.passed},
                {"reason", check.reason}};
  };
  return {
      {"source", source.name},
      {"packages", array_of(report.calls, [](const CheckReport::Call& call) { return call.rows; })},
      {"complete", report.complete},
      {"total_rows", report.total_rows ? Json(*report.total_rows) : Json()},
      {"calls", array_of(report.calls, call_json)},
      {"waiting_request", or_null(report.waiting_request)},
      {"authorisation", array_of(report.authorisation, check_of)},
      {"steps", report.steps ? steps_json(*report.steps) : Json()},
      {"explanation", report.explanation ? explanation_json(*report.explanation) : Json()}};
}

}  // namespace ehsx::app
