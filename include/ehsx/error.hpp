// Every failure of the library is an Error.
#pragma once

#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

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

// Something that a message tells the user to do, as data for an interface to word.
struct Remedy {
  struct Option {
    std::string name;                  // "out", "allow-mass-delete" or "workspace"
    std::optional<std::string> value;  // in capitals, such as "DIR", if the user is to choose it

    bool operator==(const Option&) const = default;
  };

  std::string command;  // such as "queue retry"; empty if the options are for the call that failed
  std::vector<std::string> arguments;
  std::vector<Option> options;

  // A copy that has one more option.
  Remedy with(std::string option, std::optional<std::string> value = {}) const;
  bool operator==(const Remedy&) const = default;
};

// As it is typed on the command line: "ehsx queue retry 7" or "--out DIR".
std::string to_string(const Remedy& remedy);

// The message names the thing, the value and the remedy.
class Error : public std::runtime_error {
 public:
  Error(ErrorCode code, const std::string& message, std::vector<Remedy> remedies = {})
      : std::runtime_error(message), code_(code), remedies_(std::move(remedies)) {}

  ErrorCode code() const { return code_; }
  // A stable word for scripts, such as "init_needed".
  std::string_view code_name() const;
  // Whether the same call may succeed later with nothing about it changed.
  bool retryable() const;
  // The commands and options that the message names. It has each as to_string() writes it.
  const std::vector<Remedy>& remedies() const { return remedies_; }

 private:
  ErrorCode code_;
  std::vector<Remedy> remedies_;
};

// Makes every running and later operation of this process end with ErrorCode::Interrupted.
// Safe to call from a signal handler.
void interrupt() noexcept;
// Lets later operations run again.
void resume() noexcept;

}  // namespace ehsx
