#include "app/console.hpp"

#include <spdlog/sinks/ansicolor_sink.h>
#include <spdlog/spdlog.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <nlohmann/json.hpp>
#include <set>

#include "base/fail.hpp"
#include "base/text.hpp"

namespace ehsx::app {
namespace {

constexpr std::size_t widest_cell = 80;
constexpr std::size_t rows_to_measure = 500;
constexpr std::chrono::milliseconds progress_interval{200};

bool has_committed = false;

// After what standard output has so far, in case both go to one place.
void say(spdlog::level::level_enum level, std::string_view message) {
  static spdlog::logger logger("ehsx", std::make_shared<spdlog::sinks::ansicolor_stderr_sink_mt>());
  static_cast<void>(std::fflush(stdout));
  logger.set_pattern(level == spdlog::level::info ? "%v" : "%^%l%$: %v");
  logger.log(level, message);
}

}  // namespace

void print(std::string_view text) {
  if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size())
    fail_io("write", "standard output");
}

void print_line(std::string_view text) { print(printable(text, text.size()) + '\n'); }

void print_json(const Json& document) { print(json_text(document, 2) + '\n'); }

void flush_output() {
  if (std::fflush(stdout) != 0) fail_io("write", "standard output");
}

std::string json_text(const Json& value, int indent) {
  return value.dump(indent, ' ', false, Json::error_handler_t::replace);
}

void mark_done(bool done) { has_committed = done; }
bool is_done() { return has_committed; }

void note(std::string_view message) { say(spdlog::level::info, message); }
void warn(std::string_view message) { say(spdlog::level::warn, message); }

void warn_once(const std::string& message) {
  static std::set<std::string> said;
  if (said.insert(message).second) warn(message);
}

void report(const Error& error, bool as_json) {
  if (!as_json) return say(spdlog::level::err, error.what());
  note(json_text(error_json(error)));
}

void Table::add(std::vector<std::string> row) {
  const bool measuring = widths_.empty() || !waiting_.empty();
  widths_.resize(row.size());
  for (std::size_t i = 0; i < row.size(); ++i) {
    row[i] = printable(row[i], widest_cell);
    if (measuring) widths_[i] = std::max(widths_[i], characters_in(row[i]));
  }
  waiting_.push_back(std::move(row));
  if (!measuring || waiting_.size() > rows_to_measure) finish();
}

void Table::finish() {
  for (const std::vector<std::string>& row : std::exchange(waiting_, {})) {
    std::string line;
    for (std::size_t i = 0; i < row.size(); ++i) {
      line.append(row[i]).append(widths_[i] + 2 - std::min(widths_[i], characters_in(row[i])), ' ');
    }
    print(line.erase(line.find_last_not_of(' ') + 1) + '\n');
  }
}

Progress::Progress()
    : on_terminal_(::isatty(STDERR_FILENO) != 0),
      next_(std::chrono::steady_clock::now() + progress_interval) {}

Progress::~Progress() {
  if (shown_) static_cast<void>(std::fputs("\r\033[K", stderr));
}

void Progress::show(std::string_view what, std::size_t count, std::string_view unit, double done) {
  if (!on_terminal_ || std::chrono::steady_clock::now() < next_) return;
  next_ = std::chrono::steady_clock::now() + progress_interval;
  shown_ = true;
  fmt::print(stderr, "\r\033[K{}: {:.0f}%, {}", what, done * 100, counted(count, unit));
}

}  // namespace ehsx::app
