#include "queue/requests.hpp"

#include <algorithm>
#include <array>

#include "base/clock.hpp"
#include "base/fail.hpp"
#include "base/text.hpp"
#include "extractors/authorisation.hpp"
#include "queue/request_log.hpp"
#include "queue/subscriptions.hpp"
#include "queue/units.hpp"

namespace ehsx {
namespace {

constexpr std::array state_names{"extracting", "failed", "open", "confirmed", "closed"};

void end_request(QueueFile& file, std::int64_t number, RequestState state) {
  file.execute("UPDATE request SET state = ?, ended_at = ? WHERE number = ?",
               {std::string(to_string(state)), now(), number});
  file.execute("DELETE FROM fetched WHERE request = ?", {number});
}

std::string why_not_kept(const Request& request) {
  switch (request.state) {
    case RequestState::Extracting: return "it is still being extracted";
    case RequestState::Failed: return "its extraction failed";
    case RequestState::Closed: return "it was closed";
    default: return "its recovery period is over, so a receiver that lost it needs an init";
  }
}

}  // namespace

std::string_view to_string(RequestState state) {
  return state_names.at(static_cast<std::size_t>(state));
}

RequestState request_state_named(std::string_view name) {
  return named<RequestState>(state_names, name, "state");
}

std::string new_request_id(QueueFile& file) {
  return file.workspace_id() + file.texts("SELECT lower(hex(randomblob(8)))").front();
}

std::int64_t new_request_number(QueueFile& file, std::int64_t above) {
  file.execute("UPDATE request_counter SET last_number = max(last_number, ?) + 1", {above});
  return file.integer("SELECT last_number FROM request_counter");
}

void discard_request(QueueFile& file, std::int64_t number) {
  file.execute("DELETE FROM request WHERE number = ?", {number});
  file.execute("UPDATE request_counter SET last_number = ?1 - 1 WHERE last_number = ?1", {number});
}

void renumber(QueueFile& file, Request& request, std::int64_t above) {
  const std::int64_t number = new_request_number(file, above);
  file.execute("UPDATE request SET number = ? WHERE number = ?", {number, request.number});
  RequestLog(file, number)
      .info(fmt::format("this was request {}, but the receiver has {} already", request.number,
                        above));
  request.number = number;
}

Request request_head(QueueFile& file, std::int64_t number) {
  Query row = file.query(
      "SELECT id, subscriber, mode, state, created_at FROM request WHERE number = ?", {number});
  if (!row.next()) {
    fail(ErrorCode::NotFound, "the queue has no request {}; see '{}'", number,
         command("queue requests"));
  }
  return {.number = number,
          .id = std::string(row.text(0)),
          .subscriber = std::string(row.text(1)),
          .mode = update_mode_named(row.text(2)),
          .state = request_state_named(row.text(3)),
          .extracted_at = row.time(4).value_or(Timestamp())};
}

Request whole_request(QueueFile& file, std::int64_t number) {
  Request request = request_head(file, number);
  Query part = file.query(
      "SELECT extraction, previous_number, with_request FROM part WHERE request = ? ORDER BY place",
      {number});
  while (part.next()) {
    if (part.is_null(0) || request.state == RequestState::Extracting) {
      fail(ErrorCode::NotFound, "request {} cannot be fetched: {}", number, why_not_kept(request));
    }
    naming_damage(request,
                  [&] { request.parts.push_back(read_extraction(file, part.integer(0))); });
    if (!part.is_null(1)) request.parts.back().previous = part.integer(1);
    request.parts.back().with_request = part.integer(2) != 0;
  }
  return request;
}

Position reached_by(QueueFile& file, std::int64_t number) {
  return {file.texts("SELECT reached FROM part WHERE request = ?", {number}).at(0)};
}

std::vector<std::string> sources_of(QueueFile& file, std::int64_t number) {
  return file.texts("SELECT source FROM part WHERE request = ? ORDER BY place", {number});
}

std::vector<std::int64_t> find_requests(QueueFile& file, const std::string& subscriber,
                                        RequestState state,
                                        const std::vector<std::string>& sources) {
  return file.integers(R"(
    SELECT number FROM request
    WHERE subscriber = ? AND state = ?
      AND EXISTS (
        SELECT 1 FROM part WHERE request = number AND source IN (SELECT atom FROM json_each(?)))
    ORDER BY number)",
                       {subscriber, std::string(to_string(state)), list_text(sources)});
}

// It may be from before the subscription was changed, or a field was marked personal.
Request request_for(QueueFile& file, const Model& model, const Order& order, std::int64_t number) {
  Request request = whole_request(file, number);
  if (!order.options.role) return request;
  for (const Request::Part& part : request.parts) {
    const auto source = std::ranges::find(order.sources, part.source, &DataSource::name);
    if (source == order.sources.end())
      fail(ErrorCode::Forbidden, "request {} also has {}; a role must ask for all of it", number,
           part.source);
    ExtractOptions stored{.role = order.options.role};
    for (const Field& field : part.structure) stored.fields.push_back(field.name);
    require_authorised(Plan(*source, model, stored), stored);
  }
  return request;
}

Request last_request(QueueFile& file, const Model& model, const Order& order) {
  const std::vector<std::string> names = source_names(order.sources);
  std::int64_t last = 0;
  for (const RequestState state : {RequestState::Confirmed, RequestState::Open}) {
    const std::vector<std::int64_t> found = find_requests(file, order.subscriber, state, names);
    if (!found.empty()) last = std::max(last, found.back());
  }
  if (last == 0) {
    fail(ErrorCode::NotFound, "subscriber {} has no request of {} to repeat",
         shown(order.subscriber), join(names));
  }
  const std::vector<std::string> held = sources_of(file, last);
  for (const DataSource& source : order.sources) {
    static_cast<void>(continued_by(file, model, order, source));
    if (std::ranges::contains(held, source.name)) continue;
    fail(ErrorCode::Usage, "the last request, {}, has only {}; repeat {} by itself", last,
         join(held), source.name);
  }
  return request_for(file, model, order, last);
}

void mark_fetched(QueueFile& file, std::int64_t number, const Request::Part& part,
                  std::span<const Unit> units) {
  if (units.empty()) return;
  file.execute(R"(
    INSERT OR IGNORE INTO fetched SELECT number, sequence FROM request
    JOIN part ON request = number JOIN unit USING (extraction)
    WHERE number = ? AND state = 'open' AND source = ? AND sequence BETWEEN ? AND ?)",
               {number, part.source, units.front().sequence, units.back().sequence});
}

void note_failed_delivery(QueueFile& file, const Request& request, std::string_view error) {
  file.execute("UPDATE request SET error = ? WHERE id = ? AND state = 'open'",
               {as_utf8(error), request.id});
  RequestLog(file, request.number).error(fmt::format("not delivered: {}", error));
}

void move_subscriber(QueueFile& file, const Request& request) {
  file.execute(R"(
    UPDATE subscription
    SET position = reached, left_out = part.left_out, lapse = NULL, failure = NULL, confirmed_at = ?
    FROM part WHERE request = ? AND subscriber = ? AND subscription.source = part.source)",
               {now(), request.number, request.subscriber});
}

void confirm_request(QueueFile& file, const Request& request) {
  move_subscriber(file, request);
  file.execute(R"(
    UPDATE subscription SET last_id = ?1, last_number = ?2
    WHERE subscriber = ?3 AND source IN (
      SELECT part.source FROM part JOIN extraction ON extraction.id = extraction
      WHERE request = ?2 AND (?4 OR units > 0)))",
               {request.id, request.number, request.subscriber, is_init(request.mode)});
  end_request(file, request.number, RequestState::Confirmed);
  file.execute("UPDATE request SET error = NULL WHERE number = ?", {request.number});
  RequestLog(file, request.number).info("confirmed");
}

void fail_request(QueueFile& file, std::int64_t number, std::string_view error) {
  end_request(file, number, RequestState::Failed);
  file.execute("UPDATE request SET error = ? WHERE number = ?", {as_utf8(error), number});
  note_failure(file, request_head(file, number).subscriber, sources_of(file, number), error);
  release_units(file, number);
  RequestLog(file, number).error(error);
}

void close_request(QueueFile& file, std::int64_t number, std::string_view why) {
  end_request(file, number, RequestState::Closed);
  release_units(file, number);
  RequestLog(file, number).info(fmt::format("closed {}", why));
}

void release_units(QueueFile& file, std::int64_t number) {
  file.execute("UPDATE request SET retained = 0 WHERE number = ?", {number});
  file.execute("UPDATE part SET extraction = NULL WHERE request = ?", {number});
}

std::string subscriber_lock(const std::string& subscriber) { return "subscriber " + subscriber; }

std::string extraction_lock(const std::string& request_id) { return "request " + request_id; }

std::vector<std::int64_t> abandoned_requests(QueueFile& file) {
  std::vector<std::int64_t> abandoned;
  for (const std::string& id : file.texts("SELECT id FROM request WHERE state = 'extracting'")) {
    if (file.is_locked(extraction_lock(id))) continue;
    // It may have finished just now.
    const std::int64_t number =
        file.integer("SELECT number FROM request WHERE state = 'extracting' AND id = ?", {id});
    if (number != 0) abandoned.push_back(number);
  }
  return abandoned;
}

void naming_damage(const Request& request, const std::function<void()>& call) {
  try {
    call();
  } catch (const Error& error) {
    if (error.code() != ErrorCode::DamagedUnit) throw;
    fail(error.code(), "request {}: {}; {}", request.number, error.what(),
         request.state == RequestState::Open
             ? message("extract it again with: {}",
                       command("queue retry", {std::to_string(request.number)}))
             : "a receiver that lost it needs an init");
  }
}

}  // namespace ehsx
