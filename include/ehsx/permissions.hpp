// Who may open the files of a workspace; see docs/operations.md.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace ehsx {

struct ClosedFiles {
  std::vector<std::string> closed;
  std::vector<std::string> left_open;  // they belong to another user, or the disk is read-only
};

// Closes those of ehsx's files in `workspace` that every user can open. A file that only a group
// can open was meant so, and stays as it is.
ClosedFiles close_to_others(const std::filesystem::path& workspace);

}  // namespace ehsx
