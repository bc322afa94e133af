// Data goes to standard output; messages and progress go to standard error.
#pragma once

#include <chrono>
#include <cstddef>
#include <nlohmann/json_fwd.hpp>
#include <string>
#include <string_view>
#include <vector>

#include "base/error_json.hpp"

namespace ehsx::app {

using Json = nlohmann::ordered_json;

// Buffered. A failed write is an Error.
void print(std::string_view text);
// One line, without control characters.
void print_line(std::string_view text);
void print_json(const Json& document);
void flush_output();
std::string json_text(const Json& value, int indent = -1);

// Status 1 promises that nothing happened. So a command calls this once its change is committed,
// and whatever fails afterwards, such as printing, ends it with a warning and status 3.
void mark_done(bool done = true);
bool is_done();

void note(std::string_view message);
void warn(std::string_view message);
// For what --follow would otherwise say with every run.
void warn_once(const std::string& message);

void report(const Error& error, bool as_json);

// Lines up its columns by the first rows, so that any number can follow. Cells are made printable.
class Table {
 public:
  explicit Table(std::vector<std::string> header) { add(std::move(header)); }

  void add(std::vector<std::string> row);
  void finish();

 private:
  std::vector<std::vector<std::string>> waiting_;
  std::vector<std::size_t> widths_;
};

// One line that rewrites itself, on a terminal only, once a run has taken a moment.
class Progress {
 public:
  Progress();
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress();

  // `done` is from 0 to 1.
  void show(std::string_view what, std::size_t count, std::string_view unit, double done);

 private:
  bool on_terminal_;
  bool shown_ = false;
  std::chrono::steady_clock::time_point next_;
};

}  // namespace ehsx::app
