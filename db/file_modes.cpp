#include "db/file_modes.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>

#include "base/fail.hpp"
#include "db/sqlite/wal.hpp"
#include "ehsx/permissions.hpp"

namespace ehsx {
namespace {

namespace fs = std::filesystem;
using fs::perms;

bool has_any(perms all, perms some) { return (all & some) != perms::none; }

perms private_mode(const fs::path& workspace) {
  const perms folder = status(workspace).permissions();
  const perms group =
      has_any(folder, perms::set_gid) ? perms::group_read | perms::group_write : perms::none;
  return perms::owner_read | perms::owner_write | (folder & group);
}

std::vector<fs::path> own_files(const fs::path& workspace) {
  std::vector<fs::path> files{workspace / "store.toml", workspace / "queue.lock"};
  for (const char* name : {"incidents.db", "queue.db", "warehouse.db", "changes.index"}) {
    files.push_back(workspace / name);
    for (const fs::path& each : side_files_of(workspace / name)) files.push_back(each);
  }
  return files;
}

}  // namespace

void make_private(const fs::path& draft, const fs::path& workspace) {
  // Some file systems, such as FAT, have the same permissions for all files.
  std::error_code unsupported;
  permissions(draft, private_mode(workspace), unsupported);
}

File open_private(const fs::path& file, int open_flags) {
  if (const int made = ::open(file.c_str(), O_RDONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
      made >= 0) {
    ::close(made);
    make_private(file, absolute(file).parent_path());
  } else if (errno != EEXIST) {
    fail_io("make", file);
  }
  return {file, open_flags};
}

ClosedFiles close_to_others(const fs::path& workspace) {
  ClosedFiles result;
  for (const fs::path& file : own_files(workspace)) {
    std::error_code failure;
    const perms mode = status(file, failure).permissions();
    if (failure || !has_any(mode, perms::others_all)) continue;
    // A group that can write to the file may be at work in it.
    const perms group = has_any(mode, perms::group_write) ? perms::group_all : perms::none;
    permissions(file, mode & (private_mode(workspace) | group), failure);
    (failure ? result.left_open : result.closed).push_back(file.filename());
  }
  return result;
}

}  // namespace ehsx
