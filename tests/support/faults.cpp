// Preloaded into the program, this lets it meet a fault at the Nth call that changes a file.
//
//   EHSX_FAULT=kill:N   the process is killed just before that call
//   EHSX_FAULT=full:N   from that call on, the disk is full
//   EHSX_FAULT=step:N   as kill, but it counts only the calls that make a change last or show it,
//                       and also each statement to a server that changes something
//
// The file EHSX_FAULT_MARK is made, so that a test knows when N is past the last call.
#include <dlfcn.h>
#include <fcntl.h>
#include <sys/socket.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <string_view>

namespace {

enum class Call { Write, Step, Message };

// Returns whether the call is to fail.
bool meets_fault(Call call) {
  static const char* const fault = std::getenv("EHSX_FAULT");
  static std::atomic<long> calls = 0;
  if (fault == nullptr) return false;
  const Call uncounted = std::string_view(fault).starts_with("step") ? Call::Write : Call::Message;
  if (call == uncounted || ++calls < std::strtol(fault + 5, nullptr, 10)) return false;
  ::close(::open(std::getenv("EHSX_FAULT_MARK"), O_WRONLY | O_CREAT, 0600));
  if (!std::string_view(fault).starts_with("full")) ::kill(::getpid(), SIGKILL);
  errno = ENOSPC;
  return true;
}

// The header of a frame in SQLite's WAL has the size of the database if that frame is a commit.
bool is_commit(std::string_view written) {
  return written.size() == 24 && written.substr(4, 4) != std::string_view("\0\0\0\0", 4);
}

bool changes_something(std::string_view message) {
  return std::ranges::any_of(
      std::array{"CREATE ", "ALTER ", "INSERT ", "COPY ", "UPDATE ", "DELETE ", "COMMIT"},
      [&](const char* verb) { return message.contains(verb); });
}

template <class Function>
Function* real(const char* name) {
  return reinterpret_cast<Function*>(::dlsym(RTLD_NEXT, name));
}

}  // namespace

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
extern "C" {

ssize_t write(int file, const void* bytes, size_t size) {
  if (file != STDERR_FILENO && meets_fault(Call::Write)) return -1;
  return real<decltype(write)>("write")(file, bytes, size);
}

ssize_t pwrite64(int file, const void* bytes, size_t size, off64_t offset) {
  if (meets_fault(is_commit({static_cast<const char*>(bytes), size}) ? Call::Step : Call::Write))
    return -1;
  return real<decltype(pwrite64)>("pwrite64")(file, bytes, size, offset);
}

// No test cuts the power, so these need not wait for the disk.
int fsync(int /*file*/) { return meets_fault(Call::Step) ? -1 : 0; }
int fdatasync(int /*file*/) { return meets_fault(Call::Step) ? -1 : 0; }

int renameat2(int from_folder, const char* from, int to_folder, const char* to, unsigned flags) {
  if (meets_fault(Call::Step)) return -1;
  return real<decltype(renameat2)>("renameat2")(from_folder, from, to_folder, to, flags);
}

ssize_t send(int socket, const void* bytes, size_t size, int flags) {
  if (changes_something({static_cast<const char*>(bytes), size})) meets_fault(Call::Message);
  return real<decltype(send)>("send")(socket, bytes, size, flags);
}

int unlink(const char* path) noexcept {
  meets_fault(Call::Step);
  return real<decltype(unlink)>("unlink")(path);
}
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
