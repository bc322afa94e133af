// A DataSource as OData sees it.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "ehsx/workspace.hpp"

namespace ehsx::odata {

struct EntitySet {
  // An Error if `role` may not read the DataSource, or if OData cannot describe it.
  EntitySet(const DataSource& of, const Model& model, const std::optional<Role>& role);

  const DataSource* source;
  Structure properties;  // all its fields but record_mode, the personal ones too
  std::vector<std::string> key;
  bool tracks_changes;  // for this role
};

// Those that `role` may read.
std::vector<EntitySet> entity_sets(const Workspace& workspace, const std::optional<Role>& role);

// An Error unless `role` may have the fields that `select` names.
void check_select(const EntitySet& set, const Model& model, const std::vector<std::string>& select,
                  const std::optional<Role>& role);

// Without "Edm.".
std::string_view edm_type(Type type);

}  // namespace ehsx::odata
