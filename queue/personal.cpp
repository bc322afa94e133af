#include "queue/personal.hpp"

#include <algorithm>

#include "ehsx/error.hpp"

namespace ehsx {

Structure structure_now(const Workspace& workspace, const std::string& name) {
  try {
    const DataSource* const source = known_source(workspace, name);
    return source == nullptr ? Structure() : source->structure(workspace.store().model());
  } catch (const Error&) {
    return {};
  }
}

const DataSource* known_source(const Workspace& workspace, const std::string& name) {
  try {
    return workspace.catalog().find(name);
  } catch (const Error&) {
    return Catalog::standard().find(name);
  }
}

bool PersonalFields::has(const std::string& source, std::string_view field) {
  const auto [entry, is_new] = structures_.try_emplace(source);
  if (is_new) entry->second = structure_now(workspace_, source);
  return std::ranges::any_of(entry->second,
                             [&](const Field& now) { return now.personal && now.name == field; });
}

Structure PersonalFields::marked(const std::string& source, Structure stored) {
  for (Field& field : stored) field.personal = field.personal || has(source, field.name);
  return stored;
}

}  // namespace ehsx
