// One [role.NAME] of an ehsx.toml.
#pragma once

#include <string>
#include <vector>

#include "base/toml_reader.hpp"
#include "ehsx/data_source.hpp"
#include "ehsx/role.hpp"
#include "ehsx/store.hpp"

namespace ehsx {

// What the names in a role are checked against.
struct RoleContext {
  const Store& store;
  std::vector<const DataSource*> sources;
  std::vector<std::string> faulty_sources;  // whose fields are not known
};

// A misspelt name would quietly grant nothing, so it is an Error that names the line.
Role declared_role(const TomlReader& file, const std::string& name, const toml::node& definition,
                   const RoleContext& context);

}  // namespace ehsx
