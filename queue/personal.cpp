#include "queue/personal.hpp"

#include <algorithm>

#include "base/fail.hpp"

namespace ehsx {

Structure structure_now(const Workspace& workspace, const std::string& name) {
  const DataSource* const source = known_source(workspace, name);
  if (source == nullptr) return {};
  return attempt([&] { return source->structure(workspace.store().model()); })
      .value_or(Structure());
}

const DataSource* known_source(const Workspace& workspace, const std::string& name) {
  return attempt([&] { return workspace.catalog().find(name); })
      .value_or(Catalog::standard().find(name));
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
