// Who may open the files of a workspace: their owner, and nobody else. A group shares a workspace
// in the usual way, by the set-group-ID bit of its folder, and then gets the right to read and to
// write that it has on the folder. SQLite gives a WAL the permissions of its database.
#pragma once

#include <filesystem>

#include "base/files.hpp"

namespace ehsx {

// For a new file that is about to be moved into `workspace`.
void make_private(const std::filesystem::path& draft, const std::filesystem::path& workspace);

// Opens a file of a workspace, and makes it if it is missing.
File open_private(const std::filesystem::path& file, int open_flags);

}  // namespace ehsx
