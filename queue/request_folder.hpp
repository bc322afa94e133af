// One request in an --out folder: written out of sight, then shown whole.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>

#include "bo/files.hpp"
#include "ehsx/workspace.hpp"

namespace ehsx {

// What a manifest says beyond the Receipt.
struct Label {
  std::optional<std::string> id;  // a full run has neither this
  std::optional<std::string> subscriber;
  std::string format;
};

// Unless it was published, it vanishes with this object.
class RequestFolder {
 public:
  explicit RequestFolder(const std::filesystem::path& out);

  std::filesystem::path path_of(std::int64_t number) const;
  // Of the requests that are in the --out folder; 0 if there is none.
  std::int64_t highest_number() const;
  // The format in which the request with this number and ID is there already, if it is.
  std::optional<std::string> delivered_as(std::int64_t number, const std::string& id) const;

  File create(const std::string& file_name) const;
  // Adds the manifest, and moves the folder into place. Returns false if its number is taken.
  bool publish(const Receipt& receipt, const Label& label) const;

 private:
  std::filesystem::path out_;
  StagingFolder staging_;
  std::filesystem::path draft_;
};

}  // namespace ehsx
