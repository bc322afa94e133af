// Several DataSources with one field list.
#include <algorithm>
#include <set>

#include "base/fail.hpp"
#include "base/text.hpp"
#include "ehsx/queue.hpp"

namespace ehsx {
namespace {

// The field of `source` that `name` asks for, as "title" or "DS01.title".
std::optional<Field> field_of(const Model& model, const DataSource& source, std::string_view name) {
  if (const std::size_t dot = name.find('.'); dot != std::string_view::npos) {
    if (fold_case(name.substr(0, dot)) != fold_case(source.name)) return std::nullopt;
    name.remove_prefix(dot + 1);
  }
  if (name == "*") return Field{"*"};
  const Structure all = source.structure(model);
  const auto found = std::ranges::find(all, name, &Field::name);
  return found == all.end() ? std::nullopt : std::optional(*found);
}

void check_field(const Model& model, const std::string& name,
                 const std::vector<DataSource>& sources) {
  std::vector<std::string> meanings;
  bool personal = false;
  for (const DataSource& source : sources) {
    const auto field = field_of(model, source, name);
    if (field) meanings.push_back(source.name + "." + field->name);
    personal = personal || (field && field->personal);
  }
  if (meanings.empty()) {
    fail(ErrorCode::Usage, "there is no field {}: {}", shown(name),
         join(sources, "; ", [&](auto& source) {
           return source.name + " has " + names_of(source.structure(model));
         }));
  }
  if (personal && meanings.size() > 1) {
    fail(ErrorCode::Usage, "{} may be a personal field; say which you mean: {}", shown(name),
         join(meanings));
  }
}

}  // namespace

void check_sources(const Model& model, const std::vector<DataSource>& sources,
                   const std::vector<std::string>& fields) {
  if (sources.empty()) fail(ErrorCode::Usage, "name at least one DataSource");
  std::set<std::string> names;
  for (const DataSource& source : sources) {
    if (!names.insert(source.name).second) fail(ErrorCode::Usage, "{} is named twice", source.name);
  }
  for (const std::string& field : fields) check_field(model, field, sources);
}

std::vector<std::string> fields_for(const Model& model, const DataSource& source,
                                    const std::vector<std::string>& names) {
  std::vector<std::string> own;
  for (const std::string& name : names) {
    if (const auto field = field_of(model, source, name)) own.push_back(field->name);
  }
  if (own.empty())
    own.emplace_back(names.empty() ? "*" : source.has_deltas() ? "incident_id" : "record_mode");
  return own;
}

}  // namespace ehsx
