// The profile of files that speak the model's own language.

#include "base/text.hpp"
#include "import/profile.hpp"
#include "store/schema.hpp"

namespace ehsx {
namespace {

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
    const bool is_needed = is_master && field.index < table.key_count && field.default_text.empty();
    rule.mappings.push_back({&field, column(field.name, !is_needed)});
    if (field.name == "employment_type") part.columns.back().names.emplace_back("worker_type");
  }
  if (is_master) {
    part.master_data.push_back(rule);
  } else {
    part.rule = rule;
  }
  return part;
}

}  // namespace

const Node* table_named_by(const Model& model, const Input& input) {
  const std::filesystem::path& file = input.file.empty() ? input.path : input.file;
  for (const std::wstring& name : {loose_name(input.name), loose_name(file.stem().string())}) {
    for (const Node* table : model.tables()) {
      if (name == loose_name(table->name) || name == loose_name(table->source)) return table;
    }
  }
  return nullptr;
}

Profile plain_profile(const Model& model, const std::vector<Input>& inputs) {
  Profile profile{.name = "csv", .is_plain = true};
  for (const Input& input : inputs) {
    if (const Node* const table = table_named_by(model, input))
      profile.parts.push_back(plain_part(input.path, *table));
  }
  return profile;
}

}  // namespace ehsx
