// The life cycle of requests: open, fetch, confirm, and what to do when that went wrong.
#include "ehsx/queue.hpp"

#include <algorithm>

#include "base/fail.hpp"
#include "base/text.hpp"
#include "queue/commands.hpp"
#include "queue/new_request.hpp"
#include "queue/personal.hpp"
#include "queue/queue_state.hpp"
#include "queue/request_log.hpp"
#include "queue/requests.hpp"
#include "queue/subscriptions.hpp"
#include "queue/units.hpp"

namespace ehsx {
namespace {

constexpr std::size_t longest_name = 100;
constexpr std::size_t rows_between_marks = 100'000;

void check_name(std::string_view what, const std::string& name) {
  if (!name.empty() && printable(name, longest_name) == name) return;
  fail(ErrorCode::Usage, "{} {}: a name is one line of 1 to {} characters", what, shown(name),
       longest_name);
}

// What request `number` was extracted for.
Order order_of(QueueFile& file, const Request& request, const Catalog& catalog) {
  Order order{.options = {.update_mode = request.mode}, .subscriber = request.subscriber};
  Query part = file.query(R"(
    SELECT source, selection, fields, type, max_size, with_request
    FROM part JOIN request ON number = request
    WHERE request = ? ORDER BY place)",
                          {request.number});
  while (part.next()) {
    order.sources.push_back(catalog.at(part.text(0)));
    order.subscriber_type = part.text(3);
    order.options.max_size = static_cast<std::size_t>(part.integer(4));
    if (!is_init(request.mode)) continue;
    order.with_request = part.integer(5) != 0;
    order.options.select = parse_selection(list_from(part.text(1)));
    for (const std::string& field : list_from(part.text(2))) {
      order.options.fields.push_back(order.sources.back().name + '.' + field);
    }
  }
  return order;
}

void require_unfinished(const Request& request) {
  if (request.state == RequestState::Open || request.state == RequestState::Failed) return;
  fail(ErrorCode::Conflict, "request {} is {} already", request.number, to_string(request.state));
}

}  // namespace

void Queue::State::lock(const std::string& subscriber) {
  if (locks.contains(subscriber)) return;
  check_name("subscriber", subscriber);
  std::optional<File> held = file.try_lock(subscriber_lock(subscriber));
  if (!held) fail(ErrorCode::Busy, "another run for subscriber {} is under way", shown(subscriber));
  locks.emplace(subscriber, *std::move(held));
  fail_abandoned_requests();
}

Request Queue::State::locked_request(std::int64_t number) {
  lock(request_head(file, number).subscriber);
  return request_head(file, number);
}

void Queue::State::require_nothing_newly_personal(const Request& request,
                                                  const Request::Part& part) {
  if (request.is_new) return;
  const std::vector<std::string> named =
      file.texts("SELECT atom FROM part, json_each(fields) WHERE request = ? AND source = ?",
                 {request.number, part.source});
  PersonalFields personal(workspace);
  for (const Field& field : part.structure) {
    if (field.personal || std::ranges::contains(named, field.name) ||
        !personal.has(part.source, field.name))
      continue;
    throw MeaningChanged(fmt::format("request {} has {}.{}, which has since been marked personal",
                                     request.number, part.source, field.name));
  }
}

Queue::Queue(const Workspace& workspace) : state_(std::make_unique<State>(workspace)) {}

Queue::~Queue() = default;

void Queue::lock(const std::string& subscriber) { state_->lock(subscriber); }

std::optional<Request> Queue::open(const Order& order) {
  QueueFile& file = state_->file;
  const UpdateMode mode = order.options.update_mode;
  if (mode == UpdateMode::Full) fail(ErrorCode::Usage, "a full run does not go through the queue");
  const Model& model = state_->workspace.store().model();
  check_sources(model, order.sources, order.options.fields);
  check_name("subscriber type", order.subscriber_type);
  state_->lock(order.subscriber);
  clean();
  if (mode == UpdateMode::Repeat) return last_request(file, model, order);

  const std::vector<std::int64_t> unconfirmed =
      find_requests(file, order.subscriber, RequestState::Open, source_names(order.sources));
  if (is_init(mode) || unconfirmed.empty()) {
    return extract_request(file, state_->workspace, order);
  }
  for (const DataSource& source : order.sources) {
    static_cast<void>(continued_by(file, model, order, source));
  }
  state_->require_current(request_head(file, unconfirmed.front()));
  RequestLog(file, unconfirmed.front()).info("opened again, since it is not confirmed");
  return request_for(file, model, order, unconfirmed.front());
}

Request Queue::request(std::int64_t number) { return whole_request(state_->file, number); }

Package Queue::fetch(const Request& request, std::int64_t sequence) {
  for (const Request::Part& part : request.parts) {
    const auto unit = std::ranges::lower_bound(part.units, sequence, {}, &Unit::sequence);
    if (unit == part.units.end() || unit->sequence != sequence) continue;
    state_->require_nothing_newly_personal(request, part);
    std::optional<Package> found;
    naming_damage(request, [&] { found = read_unit(state_->file, part, *unit); });
    mark_fetched(state_->file, request.number, part, {unit, 1});
    return std::move(found).value();
  }
  fail(ErrorCode::NotFound, "request {} has no unit {}", request.number, sequence);
}

void Queue::fetch(const Request& request, const Request::Part& part,
                  const std::function<void(Package)>& take, unsigned threads) {
  QueueFile& file = state_->file;
  state_->require_nothing_newly_personal(request, part);
  const Unit* first_unmarked = part.units.data();
  std::size_t unmarked_rows = 0;
  const auto take_and_mark = [&](const Unit& unit, Package package) {
    take(std::move(package));
    unmarked_rows += unit.rows;
    if (unmarked_rows < rows_between_marks && &unit != &part.units.back()) return;
    mark_fetched(file, request.number, part, {first_unmarked, &unit + 1});
    first_unmarked = &unit + 1;
    unmarked_rows = 0;
  };
  naming_damage(request, [&] { read_units(file, part, part.units, threads, take_and_mark); });
}

void Queue::confirm(std::int64_t number) {
  QueueFile& file = state_->file;
  const Request request = state_->locked_request(number);
  if (request.state == RequestState::Confirmed) return;
  if (request.state != RequestState::Open) {
    fail(ErrorCode::Conflict, "request {} is {}, and cannot be confirmed", number,
         to_string(request.state));
  }
  const std::int64_t unfetched = file.integer(R"(
    SELECT (SELECT sum(units) FROM part JOIN extraction ON id = extraction WHERE request = ?1)
      - (SELECT count(*) FROM fetched WHERE request = ?1))",
                                              {number});
  if (unfetched > 0) {
    fail(ErrorCode::Conflict, "request {} has {} not fetched yet; see '{}'", number,
         counted(unfetched, "unit"), command("queue fetch", {std::to_string(number)}));
  }
  file.write_durably([&] { confirm_request(file, request); });
}

void Queue::close(std::int64_t number) {
  const Request request = state_->locked_request(number);
  require_unfinished(request);
  if (request.state == RequestState::Open) state_->require_current(request);
  state_->file.write_durably([&] { close_request(state_->file, number, "on request"); });
  clean();
}

std::optional<Request> Queue::retry(std::int64_t number, const Catalog& catalog,
                                    const OnLeftOut& on_left_out) {
  const Request request = state_->locked_request(number);
  require_unfinished(request);
  Order order = order_of(state_->file, request, catalog);
  order.options.on_left_out = on_left_out;
  // A failed one is closed by the run that takes its place.
  if (request.state == RequestState::Open) {
    if (!is_init(request.mode)) state_->require_current(request);
    state_->file.write_durably([&] { close_request(state_->file, number, "for a retry"); });
  }
  return open(order);
}

std::map<std::string, std::string> Queue::formats_of(const std::string& subscriber) {
  std::map<std::string, std::string> formats;
  for (const Subscription& each : find_subscriptions(state_->file, subscriber))
    formats[each.source] = each.format;
  return formats;
}

std::string Queue::command_to_add(const std::string& subscriber, const std::string& source,
                                  const std::string& like) {
  Subscription added = find_subscriptions(state_->file, subscriber, like).at(0);
  added.source = source;
  added.fields = {"*"};
  return to_string(init_command({added}, state_->workspace));
}

}  // namespace ehsx
