#include "db/connection_log.hpp"

#include <spdlog/logger.h>
#include <spdlog/sinks/stdout_sinks.h>

#include <atomic>
#include <cctype>

#include "base/text.hpp"
#include "ehsx/log.hpp"

namespace ehsx {
namespace {

constexpr std::size_t max_logged_characters = 2000;

std::atomic<bool> is_logging = false;
std::atomic<int> connections_logged = 0;

spdlog::logger& logger() {
  static spdlog::logger made = [] {
    spdlog::logger log("ehsx", std::make_shared<spdlog::sinks::stderr_sink_mt>());
    log.set_pattern("%T.%e %v");
    return log;
  }();
  return made;
}

double in_milliseconds(ConnectionLog::Clock::duration time) {
  return std::chrono::duration<double, std::milli>(time).count();
}

// On one line, with a `?` for each text and number, since any of them may be personal.
std::string without_literals(std::string_view sql, TakeToken take_token) {
  using enum SqlToken::Kind;
  std::string line;
  while (!sql.empty()) {
    const auto [kind, text] = take_token(sql);
    if (kind == Text || std::isdigit(static_cast<unsigned char>(text[0])) != 0) {
      if (!line.ends_with('?')) line += '?';
    } else if (kind != Space && kind != Comment) {
      line += text;
    } else if (!line.empty() && !line.ends_with(' ')) {
      line += ' ';
    }
  }
  return printable(line, max_logged_characters);
}

}  // namespace

void log_to_standard_error() { is_logging = true; }

ConnectionLog::ConnectionLog(TakeToken take_token, std::string_view database)
    : take_token_(take_token) {
  if (!is_logging) return;
  number_ = ++connections_logged;
  logger().info("connection {} opens {}", number_, printable(database, max_logged_characters));
}

ConnectionLog::~ConnectionLog() {
  if (!is_on()) return;
  for (const auto& [sql, runs] : statements_) {
    if (runs.count == 1) continue;
    logger().info("statement {}.{} ran {} times, in {:.1f} ms", number_, runs.number, runs.count,
                  in_milliseconds(runs.time));
  }
  logger().info("connection {} closes after {:.1f} ms", number_,
                in_milliseconds(Clock::now() - opened_));
}

void ConnectionLog::ran(std::string_view sql, Clock::duration time) {
  if (!is_on()) return;
  auto& [line, runs] =
      *statements_.try_emplace(without_literals(sql, take_token_), statements_.size() + 1).first;
  runs.time += time;
  if (++runs.count == 1)
    logger().info("statement {}.{}, {:.1f} ms: {}", number_, runs.number, in_milliseconds(time),
                  line);
}

}  // namespace ehsx
