// The DataSources, message types and roles of an ehsx.toml.
#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "base/settings.hpp"
#include "ehsx/data_source.hpp"
#include "ehsx/role.hpp"
#include "ehsx/store.hpp"

namespace ehsx {

// A faulty definition is an Error that names its line, but only for whoever uses it. Not
// thread-safe.
class Declared {
 public:
  // If `connection` is given, tables and queries are checked against what that sees.
  Declared(const std::filesystem::path& workspace, const Store& store,
           StoreReader* connection = nullptr);

  // The standard DataSources, one for each custom node, and the declared ones.
  const Catalog& catalog() const { return catalog_; }
  const Role& role(const std::string& name);
  // The message of each faulty definition.
  std::vector<std::string> faults();

 private:
  const Settings settings_;
  const Store store_;
  Catalog catalog_;
  std::vector<std::string> faults_;
  std::map<std::string, Role> roles_;  // those that were asked for, and are sound
};

}  // namespace ehsx
