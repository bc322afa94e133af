#include "base/fail.hpp"

#include <array>
#include <atomic>
#include <cerrno>
#include <system_error>

#include "base/text.hpp"

namespace ehsx {
namespace {

std::atomic<bool> interrupted = false;

}  // namespace

std::string_view Error::code_name() const {
  // In the order of ErrorCode.
  constexpr std::array names{"usage",        "bad_input",   "bad_data",     "not_found",
                             "conflict",     "forbidden",   "busy",         "foreign_file",
                             "newer_format", "init_needed", "damaged_unit", "limit_reached",
                             "io",           "interrupted"};
  return names.at(static_cast<std::size_t>(code_));
}

bool Error::retryable() const {
  return code_ == ErrorCode::Busy || code_ == ErrorCode::Io || code_ == ErrorCode::Interrupted;
}

void interrupt() noexcept { interrupted = true; }

void resume() noexcept { interrupted = false; }

bool is_interrupted() { return interrupted.load(std::memory_order_relaxed); }

void throw_if_interrupted() {
  if (is_interrupted()) fail(ErrorCode::Interrupted, "interrupted");
}

void fail_io(std::string_view verb, const std::filesystem::path& path) {
  const int cause = errno;
  fail(cause == ENOENT ? ErrorCode::NotFound : ErrorCode::Io, "cannot {} {}: {}", verb,
       path.string(), std::generic_category().message(cause));
}

InitNeeded::InitNeeded(const Message& cause, const Message& remedy)
    : Error(ErrorCode::InitNeeded,
            fmt::format("{}; init needed{}{}", cause, remedy.text.empty() ? "" : ": ", remedy),
            message("{}{}", cause, remedy).remedies),
      cause_size_(cause.text.size()) {}

std::string grouped(std::size_t count) { return fmt::to_string(fmt::group_digits(count)); }

std::string counted(std::size_t count, std::string_view thing) {
  return fmt::format("{} {}{}", grouped(count), thing, count == 1 ? "" : "s");
}

std::string shown(std::string_view text) { return fmt::format("'{}'", printable(text, 60)); }

}  // namespace ehsx
