// One request in an --out folder: written out of sight, then shown whole.
#pragma once

#include <filesystem>

#include "bo/files.hpp"
#include "ehsx/workspace.hpp"
#include "queue/subscriptions.hpp"

namespace ehsx {

// Unless it was published, it vanishes with this object.
class RequestFolder {
 public:
  explicit RequestFolder(const std::filesystem::path& out);

  File create(const std::string& file_name) const;

  // Numbers the request, adds its manifest and moves it into place. Notes both in `receipt`.
  void publish(const Delivery& delivery, Subscriptions& queue, Receipt& receipt,
               const std::function<void()>& at_the_last_moment) const;

 private:
  std::filesystem::path out_;
  StagingFolder staging_;
  std::filesystem::path draft_;
};

}  // namespace ehsx
