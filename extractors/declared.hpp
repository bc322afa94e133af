// The DataSources, message types and roles of an ehsx.toml.
#pragma once

#include <map>
#include <string>

#include "ehsx/data_source.hpp"
#include "ehsx/role.hpp"
#include "ehsx/store.hpp"

namespace ehsx {

class Settings;

class Declared {
 public:
  // A fault is an Error that names the line.
  Declared(const Settings& settings, const Store& store);

  // The standard DataSources, one for each custom node, and the declared ones.
  Catalog catalog;
  std::map<std::string, Role> roles;
};

}  // namespace ehsx
