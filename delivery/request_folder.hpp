// One request in an --out folder: written out of sight, then shown whole.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "base/files.hpp"
#include "ehsx/workspace.hpp"

namespace ehsx {

// What manifest.json says beyond the Receipt.
struct Manifest {
  std::string id;  // a full run has neither this nor a subscriber
  std::string subscriber;
  std::string format;
  std::string workspace_id;
  Timestamp extracted_at;
  std::vector<std::string> sources;  // only once it is read

  // It is empty if `folder` is not a request of ours.
  static Manifest read(const std::filesystem::path& folder);
};

std::filesystem::path request_path(const std::filesystem::path& out, std::int64_t number);
// The numbers of the folders in `out`, ascending; none if it is missing.
std::vector<std::int64_t> requests_in(const std::filesystem::path& out);

// Unless it was published, it vanishes with this object.
class RequestFolder {
 public:
  explicit RequestFolder(const std::filesystem::path& out);

  File create(const std::string& file_name) const;
  // Adds the manifest, and moves the folder into place. Returns false if its number is taken.
  bool publish(const Receipt& receipt, const Manifest& manifest) const;

 private:
  std::filesystem::path out_;
  StagingFolder staging_;
  std::filesystem::path draft_;
};

}  // namespace ehsx
