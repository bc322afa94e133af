// Which fields are personal now. What was stored before a field was marked so does not know of it.
#pragma once

#include <map>
#include <string>

#include "ehsx/workspace.hpp"

namespace ehsx {

// Null if only the program that subscribed knows it. It also works while ehsx.toml is faulty.
const DataSource* known_source(const Workspace& workspace, const std::string& name);

// Empty if that is unknown, or while the store cannot be reached.
Structure structure_now(const Workspace& workspace, const std::string& name);

class PersonalFields {
 public:
  explicit PersonalFields(const Workspace& workspace) : workspace_(workspace) {}

  bool has(const std::string& source, std::string_view field);
  Structure marked(const std::string& source, Structure stored);

 private:
  const Workspace& workspace_;
  std::map<std::string, Structure> structures_;
};

}  // namespace ehsx
