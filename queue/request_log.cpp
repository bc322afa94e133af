#include "queue/request_log.hpp"

#include "base/clock.hpp"
#include "base/text.hpp"

namespace ehsx {
namespace {

// A job that fails every minute for a month would otherwise write the same lines all that time.
constexpr std::int64_t max_lines = 1000;

}  // namespace

// Past the limit, the newest line takes the place of the last.
void RequestLog::add(const char* level, std::string_view message) const {
  file_.execute(R"(
    REPLACE INTO log_line
    SELECT number,
      min(?2, 1 + (SELECT coalesce(max(line), 0) FROM log_line WHERE request = ?1)), ?3, ?4, ?5
    FROM request
    WHERE number = ?1)",
                {request_, max_lines, now(), level, as_utf8(message)});
}

}  // namespace ehsx
