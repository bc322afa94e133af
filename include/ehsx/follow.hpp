// Doing a job again whenever there is something new for it.
#pragma once

#include <chrono>
#include <filesystem>
#include <functional>
#include <string>

#include "ehsx/error.hpp"

namespace ehsx {

struct FollowedJob {
  // A delta, a load or an import. Returns whether it found anything to do.
  std::function<bool()> run;
  // Told of each retryable Error, and of the pause after which the job is tried again.
  std::function<void(const Error&, std::chrono::seconds)> on_failure;
};

// Each runs the job at once, then after every change, and once a minute whatever happens. They
// return when interrupt() is called. An Error that is not retryable ends them.
void follow_store(const std::filesystem::path& workspace, const FollowedJob& job);
// For a URL that an import takes. A run that finds nothing is followed by a pause of 50 times its
// length, so that a busy database, or one that cannot tell of changes, is not read all the time.
void follow_database(const std::string& url, const FollowedJob& job);

}  // namespace ehsx
