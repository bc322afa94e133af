// The DataSources, message types and roles of an ehsx.toml.
#pragma once

#include <map>
#include <string>

#include "ehsx/data_source.hpp"
#include "ehsx/role.hpp"
#include "ehsx/store.hpp"

namespace ehsx {

class Settings;

struct Declared {
  // A fault is an Error that names the line.
  Declared(const Settings& settings, const Store& store);

  // The standard DataSources, one for each custom node, and the declared ones.
  Catalog catalog;
  std::map<std::string, Role> roles;
};

// With a row for each row of `node`, and all its fields.
DataSource source_of_node(std::string name, std::string title, const std::string& node);

// That of the catalog. A custom node's has the node's name.
std::string source_name_of(const Node& node);

}  // namespace ehsx
