// Every failure of the library is an Error.
#pragma once

#include <stdexcept>
#include <string>
#include <string_view>

namespace ehsx {

enum class ErrorCode {
  Usage,         // an unknown source, field or option, or a bad value in a call
  BadInput,      // a file or profile that cannot be imported
  BadData,       // the store holds a value that its field's type forbids
  NotFound,      // no such workspace, file or incident
  Conflict,      // it exists already, or belongs to someone else
  Forbidden,     // the role may not see or do that
  Busy,          // another process holds the lock
  ForeignFile,   // not an ehsx database, or a damaged one
  NewerFormat,   // written by a later release
  InitNeeded,    // a delta has no sound position to start from
  DamagedUnit,   // rows in the queue no longer fit their checksum
  LimitReached,  // past one of the limits in docs/operations.md
  Io,            // the disk, the pipe or the permissions
  Interrupted,   // interrupt() was called
};

// The message names the thing, the value and the remedy.
class Error : public std::runtime_error {
 public:
  Error(ErrorCode code, const std::string& message) : std::runtime_error(message), code_(code) {}

  ErrorCode code() const { return code_; }
  // A stable word for scripts, such as "init_needed".
  std::string_view code_name() const;
  // Whether the same call may succeed later with nothing about it changed.
  bool retryable() const;

 private:
  ErrorCode code_;
};

// Makes every running and later operation of this process end with ErrorCode::Interrupted.
// Safe to call from a signal handler.
void interrupt() noexcept;

}  // namespace ehsx
