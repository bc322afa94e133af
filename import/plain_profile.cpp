// The profile of files that speak the model's own language.
#include <algorithm>
#include <array>

#include "bo/schema.hpp"
#include "bo/text.hpp"
#include "import/profile.hpp"

namespace ehsx {
namespace {

// The files of a full extract. DS12 is computed, so nothing in it can be imported.
constexpr std::array<std::pair<std::string_view, std::string_view>, 12> extracts{
    {{"DS01", "incident"},
     {"DS02", "person"},
     {"DS03", "injury"},
     {"DS04", "absence"},
     {"DS05", "release"},
     {"DS06", "asset"},
     {"DS07", "investigation"},
     {"DS08", "cause"},
     {"DS09", "violation"},
     {"DS10", "action"},
     {"DS11", "cost"},
     {"DS13", "attribute"}}};

Part plain_part(const std::filesystem::path& file, const Node& table) {
  Part part{.only_file = file};
  const auto column = [&](const std::string& name, bool optional) {
    part.columns.push_back({{name}, optional});
    return Formula{.columns = {part.columns.size() - 1}};
  };
  const bool is_master = table.is_master;
  if (!is_master) part.incident_id = column("incident_id", false);
  Rule rule{.node = &table};
  for (const Field& field : table.fields) {
    if (!is_master && (field.index == root_key_index || field.is(incident_id_field()))) continue;
    rule.mappings.push_back(
        {&field, column(field.name, !is_master || field.index >= table.key_count)});
  }
  if (is_master) {
    part.master_data.push_back(rule);
  } else {
    part.rule = rule;
  }
  return part;
}

}  // namespace

const Node* table_named_by(const Model& model, const std::filesystem::path& file) {
  const std::wstring stem = loose_name(file.stem().string());
  for (const auto& [source, node] : extracts) {
    if (stem == loose_name(source)) return model.find(node);
  }
  for (const auto* tables : {&model.nodes(), &model.master_data()}) {
    for (const Node& table : *tables) {
      if (stem == loose_name(table.name)) return &table;
    }
  }
  return nullptr;
}

Profile plain_profile(const Model& model, const std::vector<std::filesystem::path>& files) {
  Profile profile{.name = "csv", .is_plain = true};
  for (const auto& file : files)
    profile.parts.push_back(plain_part(file, *table_named_by(model, file)));
  return profile;
}

}  // namespace ehsx
