#include "queue/personal.hpp"

#include <algorithm>

#include "ehsx/error.hpp"

namespace ehsx {

const DataSource* known_source(const Workspace& workspace, const std::string& name) {
  try {
    return workspace.catalog().find(name);
  } catch (const Error&) {
    return Catalog::standard().find(name);
  }
}

bool PersonalFields::has(const std::string& source, std::string_view field) {
  const auto [entry, is_new] = structures_.try_emplace(source);
  if (const DataSource* known = is_new ? known_source(workspace_, source) : nullptr)
    entry->second = known->structure(workspace_.store().model());
  return std::ranges::any_of(entry->second,
                             [&](const Field& now) { return now.personal && now.name == field; });
}

Structure PersonalFields::marked(const std::string& source, Structure stored) {
  for (Field& field : stored) field.personal = field.personal || has(source, field.name);
  return stored;
}

}  // namespace ehsx
