#include "base/files.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstdio>
#include <cstdlib>

#include "base/fail.hpp"

namespace ehsx {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view staging_prefix = ".ehsx-unfinished-";

// Its owner holds a lock on a staging folder, so one that can be locked has been abandoned.
void remove_abandoned_folders(const fs::path& parent) {
  std::error_code gone;
  for (const fs::directory_entry& entry : fs::directory_iterator(parent, gone)) {
    if (!entry.path().filename().string().starts_with(staging_prefix)) continue;
    // An empty one may be so new that its owner has yet to lock it.
    const auto age = fs::file_time_type::clock::now() - entry.last_write_time(gone);
    if (gone || (fs::is_empty(entry.path(), gone) && age < std::chrono::minutes{1})) continue;
    const int folder = ::open(entry.path().c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (folder < 0) continue;
    if (::flock(folder, LOCK_EX | LOCK_NB) == 0) fs::remove_all(entry.path(), gone);
    ::close(folder);
  }
}

fs::path make_staging_folder(const fs::path& parent) {
  make_folder(parent);
  remove_abandoned_folders(parent);
  std::string pattern = parent / fmt::format("{}XXXXXX", staging_prefix);
  if (::mkdtemp(pattern.data()) == nullptr) fail_io("write in", parent);
  return pattern;
}

template <class Read>
std::size_t fill(std::span<char> bytes, const fs::path& path, Read read_some) {
  std::size_t filled = 0;
  while (filled < bytes.size()) {
    throw_if_interrupted();
    const ssize_t count = read_some(bytes.subspan(filled));
    if (count == 0) break;
    if (count < 0 && errno != EINTR) fail_io("read", path);
    if (count > 0) filled += static_cast<std::size_t>(count);
  }
  return filled;
}

struct flock one_byte(std::size_t index) {
  return {
      .l_type = F_WRLCK, .l_whence = SEEK_SET, .l_start = static_cast<off_t>(index), .l_len = 1};
}

}  // namespace

File::File(int descriptor, fs::path name) : descriptor_(descriptor), path_(std::move(name)) {
  if (descriptor_ < 0) fail_io("open", path_);
}

File::File(const fs::path& path, int open_flags)
    : File(::open(path.c_str(), open_flags | O_CLOEXEC, 0666), path) {}

File File::duplicate(int descriptor, const std::string& name) {
  return {::fcntl(descriptor, F_DUPFD_CLOEXEC, 0), name};
}

File File::temporary() {
  const char* const chosen = std::getenv("TMPDIR");
  std::string name = fs::path(chosen != nullptr ? chosen : "/var/tmp") / "ehsx-XXXXXX";
  File made(::mkostemp(name.data(), O_CLOEXEC), fs::path(name).parent_path());
  ::unlink(name.c_str());
  return made;
}

File::File(File&& other) noexcept
    : descriptor_(std::exchange(other.descriptor_, -1)), path_(std::move(other.path_)) {}

File::~File() {
  if (descriptor_ >= 0) ::close(descriptor_);
}

std::size_t File::read(std::span<char> bytes) const {
  return fill(bytes, path_,
              [&](std::span<char> rest) { return ::read(descriptor_, rest.data(), rest.size()); });
}

std::size_t File::read_at(std::size_t offset, std::span<char> bytes) const {
  return fill(bytes, path_, [&](std::span<char> rest) {
    return ::pread(descriptor_, rest.data(), rest.size(),
                   static_cast<off_t>(offset + bytes.size() - rest.size()));
  });
}

void File::write(std::string_view bytes) const {
  while (!bytes.empty()) {
    throw_if_interrupted();
    const ssize_t count = ::write(descriptor_, bytes.data(), bytes.size());
    if (count < 0 && errno != EINTR) fail_io("write", path_);
    if (count > 0) bytes.remove_prefix(static_cast<std::size_t>(count));
  }
}

void File::sync() const {
  if (::fsync(descriptor_) != 0 && errno != EINVAL) fail_io("write", path_);
}

bool File::try_lock(std::size_t index) const {
  struct flock byte = one_byte(index);
  if (::fcntl(descriptor_, F_OFD_SETLK, &byte) == 0) return true;
  if (errno != EAGAIN && errno != EACCES) fail_io("lock", path_);
  return false;
}

bool File::is_locked(std::size_t index) const {
  struct flock byte = one_byte(index);
  if (::fcntl(descriptor_, F_OFD_GETLK, &byte) != 0) fail_io("lock", path_);
  return byte.l_type != F_UNLCK;
}

void BufferedFile::write(std::string_view bytes) {
  constexpr std::size_t block = 256 << 10;
  if (!waiting_.empty()) {
    const std::string_view rest_of_block = bytes.substr(0, block - waiting_.size());
    waiting_ += rest_of_block;
    bytes.remove_prefix(rest_of_block.size());
    if (waiting_.size() < block) return;
    flush();
  }
  const std::size_t whole_blocks = bytes.size() / block * block;
  file_.write(bytes.substr(0, whole_blocks));
  waiting_ = bytes.substr(whole_blocks);
}

void BufferedFile::flush() {
  file_.write(waiting_);
  waiting_.clear();
}

StagingFolder::StagingFolder(const fs::path& parent)
    : path_(make_staging_folder(parent)), in_use_(path_, O_RDONLY | O_DIRECTORY) {
  if (::flock(in_use_.descriptor(), LOCK_SH) != 0) fail_io("lock", path_);
}

StagingFolder::~StagingFolder() {
  std::error_code left_for_the_next_run;
  fs::remove_all(path_, left_for_the_next_run);
}

std::string read_small_file(const fs::path& path) {
  constexpr std::size_t largest = 4 << 20;
  const File file(path, O_RDONLY);
  std::string text;
  std::array<char, 1 << 14> block{};
  while (const std::size_t size = file.read(block)) {
    if (text.append(block.data(), size).size() <= largest) continue;
    fail(ErrorCode::LimitReached, "{} is larger than 4 MiB", path.string());
  }
  return text;
}

void make_folder(const fs::path& folder) {
  std::error_code cause;
  fs::create_directories(folder, cause);
  if (cause) fail(ErrorCode::Io, "cannot make folder {}: {}", folder.string(), cause.message());
}

bool publish(const fs::path& draft, const fs::path& target) {
  File(draft, O_RDONLY).sync();
  if (::renameat2(AT_FDCWD, draft.c_str(), AT_FDCWD, target.c_str(), RENAME_NOREPLACE) != 0) {
    if (errno == EEXIST) return false;
    // Network file systems do not know the flag.
    if (errno != EINVAL) fail_io("make", target);
    if (fs::exists(target)) return false;
    if (std::rename(draft.c_str(), target.c_str()) != 0) fail_io("make", target);
  }
  File(fs::absolute(target).parent_path(), O_RDONLY).sync();
  return true;
}

void replace_file(const fs::path& target, const std::function<void(const File&)>& fill) {
  // A device or a pipe is written to, not replaced.
  if (fs::is_other(target)) return fill(File(target, O_WRONLY));
  const fs::path real = fs::weakly_canonical(fs::absolute(target));
  const StagingFolder staging(real.parent_path());
  const File draft(staging.path() / real.filename(), O_WRONLY | O_CREAT);
  fill(draft);
  if (exists(real)) permissions(draft.path(), status(real).permissions());
  draft.sync();
  if (std::rename(draft.path().c_str(), real.c_str()) != 0) fail_io("write", target);
  File(real.parent_path(), O_RDONLY).sync();
}

}  // namespace ehsx
