#include "queue/odata_upkeep.hpp"

#include "base/clock.hpp"
#include "queue/request_log.hpp"
#include "queue/requests.hpp"

namespace ehsx {
namespace {

constexpr std::int64_t max_odata_links = 256;
constexpr std::int64_t max_paged_requests = 32;

void release_pages(QueueFile& file, std::int64_t number, std::string_view why) {
  release_units(file, number);
  RequestLog(file, number).info("its units were let go, since " + std::string(why));
}

void drop_link(QueueFile& file, const std::string& subscriber) {
  if (file.is_locked(subscriber_lock(subscriber))) return;
  file.execute("DELETE FROM subscription WHERE subscriber = ?", {subscriber});
}

}  // namespace

std::optional<std::int64_t> use_odata_pages(QueueFile& file, const std::string& subscriber,
                                            const std::string& request_id) {
  const std::int64_t number = file.integer(R"(
    SELECT number FROM request
    WHERE subscriber = ? AND id = ? AND state = 'confirmed' AND retained = 1)",
                                           {subscriber, request_id});
  if (number == 0) return std::nullopt;
  // Times are whole seconds, so most pages of a quick client write nothing.
  file.execute("UPDATE request SET ended_at = ?1 WHERE number = ?2 AND ended_at < ?1",
               {now(), number});
  return number;
}

std::vector<std::string> expired_odata_links(QueueFile& file, const QueueSettings& settings) {
  return file.texts(R"(
    SELECT subscriber FROM subscription AS s
    WHERE type = 'odata'
      AND coalesce(confirmed_at,
                   (SELECT max(created_at) FROM request WHERE subscriber = s.subscriber), '') <= ?)",
                    {now() - settings.link_expiry});
}

void expire_odata_reads(QueueFile& file, const QueueSettings& settings) {
  for (const std::string& subscriber : expired_odata_links(file, settings))
    drop_link(file, subscriber);
  const Timestamp limit = now() - settings.page_expiry;
  for (const std::int64_t number : file.integers(R"(
    SELECT number FROM request
    WHERE state = 'confirmed' AND retained = 1 AND type = 'odata' AND ended_at <= ?)",
                                                 {limit})) {
    release_pages(file, number, "its pages were no longer read");
  }
  for (const std::int64_t number : file.integers(R"(
    SELECT number FROM request
    WHERE state IN ('open', 'failed') AND type = 'odata' AND created_at <= ?)",
                                                 {limit})) {
    if (!file.is_locked(subscriber_lock(request_head(file, number).subscriber)))
      close_request(file, number, "since its client got no link to it");
  }
}

void limit_odata_reads(QueueFile& file, const std::string& prefix) {
  for (const std::string& subscriber : file.texts(R"(
    SELECT subscriber FROM subscription
    WHERE type = 'odata' AND instr(subscriber, ?) = 1
    ORDER BY confirmed_at DESC, last_number DESC LIMIT -1 OFFSET ?)",
                                                  {prefix, max_odata_links})) {
    drop_link(file, subscriber);
  }
  for (const std::int64_t number : file.integers(R"(
    SELECT number FROM request
    WHERE state = 'confirmed' AND retained = 1 AND type = 'odata' AND instr(subscriber, ?) = 1
    ORDER BY ended_at DESC, number DESC LIMIT -1 OFFSET ?)",
                                                 {prefix, max_paged_requests})) {
    release_pages(file, number, "its role began too many other reads");
  }
}

}  // namespace ehsx
