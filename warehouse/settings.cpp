#include "warehouse/settings.hpp"

#include <algorithm>

#include "base/clock.hpp"
#include "base/fail.hpp"
#include "base/settings.hpp"
#include "extractors/plan.hpp"
#include "warehouse/table_names.hpp"
#include "warehouse/table_rows.hpp"
#include "warehouse/warehouse_file.hpp"

namespace ehsx {
namespace {

// With the source's name as the catalog spells it.
std::string personal_field(const Workspace& workspace, const std::string& given) {
  const std::size_t dot = given.find('.');
  if (dot == std::string::npos)
    fail(ErrorCode::Usage, "write {} with its DataSource, as in DS12.name", shown(given));
  const DataSource& source = workspace.catalog().at(given.substr(0, dot));
  check_sources(workspace.store().model(), {source}, {given});
  return source.name + given.substr(dot);
}

void check_list(const Model& model, const std::string& list) {
  const auto uses_it = [&](const Node& node) {
    return std::ranges::contains(node.fields, list, &Field::codes);
  };
  if (list != "location" && std::ranges::none_of(model.nodes(), uses_it)) {
    fail(ErrorCode::Usage, "no field has the code list {}; see '{}'", shown(list),
         command("sources"));
  }
}

// Against empty tables: the rule's own, and the master data.
void check_rule(const SqlRule& rule, const Structure& structure) {
  if (!rule.field.empty() && !std::ranges::contains(structure, rule.field, &Field::name)) {
    fail(ErrorCode::Usage, "{} is loaded with no field {}", rule.source, shown(rule.field));
  }
  const auto warehouse = empty_warehouse();
  warehouse->run_script(fmt::format("CREATE TABLE ehsx_rows ({})", column_definitions(structure)));
  static_cast<void>(RawStatement(*warehouse, rule.select(structure, "FROM ehsx_rows AS t")));
}

}  // namespace

std::string SqlRule::select(const Structure& structure, const std::string& from) const {
  // Amounts and instants are text, and compare rightly only under their collations.
  const std::string columns = join(std::span(structure).subspan(1), ", ", [](const Field& each) {
    return fmt::format("t.{0}{1} AS {0}", sql_name(each.name),
                       each.type == Type::Decimal     ? " COLLATE decimal"
                       : each.type == Type::Timestamp ? " COLLATE instant"
                                                      : "");
  });
  return fmt::format(
      "SELECT root_key, node_key, incident_id, {} FROM (SELECT {} {}) AS {} WHERE NOT ({}\n)",
      field.empty() ? "NULL" : sql_name(field), columns, from, sql_name(table_name(source)),
      condition);
}

WarehouseSettings::WarehouseSettings(const Workspace& workspace) {
  const Settings settings(workspace.folder());
  const toml::table& section = settings.section("warehouse", {"open_lists", "personal", "history"});
  open_lists = settings.texts_at(section, "open_lists");
  for (const std::string& list : open_lists)
    settings.located(*section.get("open_lists"),
                     [&] { check_list(workspace.store().model(), list); });
  for (const std::string& field : settings.texts_at(section, "personal")) {
    personal.push_back(settings.located(*section.get("personal"),
                                        [&] { return personal_field(workspace, field); }));
  }
  if (const toml::node* value = section.get("history")) {
    history = settings.located(*value, [&] { return parse_duration(settings.text_of(*value)); });
  }
  for (const auto& [name, value] : settings.entries("rule")) {
    const toml::table& table = settings.table_of(*value, {"source", "require", "field", "message"});
    if (!table.contains("source") || !table.contains("require"))
      settings.refuse(table, "a rule needs source and require");
    const DataSource& source = *settings.located(*table.get("source"), [&] {
      return &workspace.catalog().at(settings.text_at(table, "source"));
    });
    if (!source.has_deltas())
      settings.refuse(*table.get("source"), "rules are for the rows of incidents");
    SqlRule& rule = rules.emplace_back(
        SqlRule{source.name, settings.text_at(table, "require"), settings.text_at(table, "field")});
    rule.reason = fmt::format(
        "{}{}: {}", SqlRule::reason_start, name,
        table.contains("message") ? settings.text_at(table, "message") : rule.condition);
    const Structure structure = structure_of(workspace.store().model(), source);
    settings.located(*table.get("require"), [&] { check_rule(rule, structure); });
  }
}

std::vector<std::string> WarehouseSettings::fields_of(
    const std::vector<DataSource>& sources) const {
  std::vector<std::string> fields{"*"};
  for (const std::string& field : personal) {
    if (std::ranges::contains(sources, field.substr(0, field.find('.')), &DataSource::name))
      fields.push_back(field);
  }
  return fields;
}

Structure WarehouseSettings::structure_of(const Model& model, const DataSource& source) const {
  return *Plan(source, model, {.fields = fields_for(model, source, fields_of({source}))}).structure;
}

}  // namespace ehsx
