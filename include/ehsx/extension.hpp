// Giving a store the custom fields and nodes that its ehsx.toml declares, and the standard ones
// that are newer than it is.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace ehsx {

// Each is a node, such as "permit", or a field, such as "incident.shift".
struct ExtensionReport {
  std::vector<std::string> added;
  std::vector<std::string> changed;
  std::vector<std::string> removed;  // no longer declared, and never used
  std::vector<std::string> kept;     // no longer declared, but they have data or a history
};

// All of it or nothing, and no data is lost. Stores and Workspaces that were opened before keep
// the model that they had.
ExtensionReport apply_extension(const std::filesystem::path& workspace, bool dry_run = false);

// Adds the fields and nodes that an import profile declares to ehsx.toml, unless it has them, and
// applies that.
ExtensionReport declare_fields_of(const std::filesystem::path& profile,
                                  const std::filesystem::path& workspace);

}  // namespace ehsx
