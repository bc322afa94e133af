#include "queue/request_log.hpp"

#include <spdlog/details/null_mutex.h>
#include <spdlog/logger.h>
#include <spdlog/sinks/base_sink.h>

#include "bo/text.hpp"

namespace ehsx {
namespace {

// A job that fails every minute for a month would otherwise write the same lines all that time.
constexpr std::int64_t most_lines = 1000;

class QueueSink : public spdlog::sinks::base_sink<spdlog::details::null_mutex> {
 public:
  QueueSink(QueueFile& file, std::int64_t request) : file_(file), request_(request) {}

 private:
  void sink_it_(const spdlog::details::log_msg& line) override {
    const auto level = spdlog::level::to_string_view(line.level);
    // Past the limit, the newest line takes the place of the last.
    file_.execute(
        "REPLACE INTO log_line SELECT number,"
        " min(?2, 1 + (SELECT coalesce(max(line), 0) FROM log_line WHERE request = ?1)), ?3, ?4, ?5"
        " FROM request WHERE number = ?1",
        {request_, most_lines, std::chrono::floor<std::chrono::seconds>(line.time),
         std::string(level.data(), level.size()),
         as_utf8({line.payload.data(), line.payload.size()})});
  }
  void flush_() override {}

  QueueFile& file_;
  std::int64_t request_;
};

spdlog::logger logger_of(QueueFile& file, std::int64_t request) {
  spdlog::logger logger("request", std::make_shared<QueueSink>(file, request));
  // spdlog would carry on, in a transaction that SQLite may have rolled back.
  logger.set_error_handler([](const std::string&) { throw; });
  return logger;
}

}  // namespace

void RequestLog::info(std::string_view message) const { logger_of(file_, request_).info(message); }
void RequestLog::warn(std::string_view message) const { logger_of(file_, request_).warn(message); }
void RequestLog::error(std::string_view message) const {
  logger_of(file_, request_).error(message);
}

}  // namespace ehsx
