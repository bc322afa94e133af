#include "queue/chain.hpp"

#include "base/fail.hpp"
#include "queue/requests.hpp"

namespace ehsx {
namespace {

namespace fs = std::filesystem;

std::optional<Request> open_request_of(QueueFile& file, const Subscription& subscription) {
  const std::vector<std::int64_t> open =
      find_requests(file, subscription.subscriber, RequestState::Open, {subscription.source});
  return open.empty() ? std::nullopt : std::optional(request_head(file, open.front()));
}

}  // namespace

std::string sender_of(const Workspace& workspace) {
  return fs::canonical(workspace.folder() / ".");
}

Chain::Chain(QueueFile& file, const Workspace& workspace, ReceiverLedger& ledger,
             std::string destination)
    : file_(file),
      workspace_(workspace),
      ledger_(ledger),
      destination_(std::move(destination)),
      sender_(sender_of(workspace)) {}

bool Chain::is_of_this_queue(const std::string& request_id) {
  return request_id.starts_with(file_.workspace_id()) ||
         file_.integer("SELECT count(*) FROM request WHERE id = ?", {request_id}) > 0;
}

// A workspace that was moved keeps its receivers. It is told from a copy by its old queue.db being
// gone.
void Chain::require_ours(const std::string& source, const std::string& subscriber) {
  const std::optional<ReceiverLedger::Entry> last = ledger_.last(source);
  if (!last || last->subscriber.empty()) return;
  std::error_code gone;
  const bool is_from_here =
      last->sender.empty() || fs::equivalent(last->sender, sender_, gone) ||
      (is_of_this_queue(last->id) && !fs::exists(fs::path(last->sender) / "queue.db", gone));
  if (last->subscriber == subscriber && is_from_here) return;
  fail(ErrorCode::Conflict, "{}: {} belongs to subscriber {}{}, and is left as it is. {}",
       ledger_.name(), source, shown(last->subscriber),
       last->sender.empty() ? "" : " of " + last->sender, ledger_.how_to_start_anew());
}

void Chain::fail_without_init(const std::string& source) {
  throw InitNeeded(fmt::format("{} has had no init of {}", ledger_.name(), source));
}

void Chain::recall(const Subscription& wanted, const std::string& format) {
  if (!find_subscriptions(file_, wanted.subscriber, wanted.source).empty()) return;
  const std::optional<ReceiverLedger::Entry> last = ledger_.last(wanted.source);
  if (!last || last->id.empty() || is_of_this_queue(last->id)) return;
  file_.write([&] {
    subscribe(file_, wanted);
    end_subscription(file_, wanted, "the queue that it had was lost");
    set_destination(file_, wanted.subscriber, wanted.source, destination_, format);
  });
}

void Chain::catch_up(const Subscription& subscription, const std::string& format) {
  // An unconfirmed init goes first, and without a position the delta is refused anyway.
  if (!subscription.position) return;
  if (!subscription.destination) {
    const std::int64_t number =
        file_.integer("SELECT last_number FROM subscription WHERE subscriber = ? AND source = ?",
                      {subscription.subscriber, subscription.source});
    const std::string id =
        subscription.last_id.empty() ? file_.workspace_id() : subscription.last_id;
    ledger_.adopt(subscription.source, {number, id, subscription.subscriber, sender_});
  }
  const std::optional<ReceiverLedger::Entry> last = ledger_.last(subscription.source);
  if (!last || last->id.empty()) fail_without_init(subscription.source);
  const std::optional<Request> open = open_request_of(file_, subscription);
  if (last->id != subscription.last_id && !(open && open->id == last->id))
    move_to(subscription, *last);
  set_destination(file_, subscription.subscriber, subscription.source, destination_, format);
  note_arrival({.id = last->id, .subscriber = subscription.subscriber}, subscription.source);
}

void Chain::move_to(const Subscription& subscription, const ReceiverLedger::Entry& last) {
  const bool is_later = last.number > file_.integer("SELECT last_number FROM request_counter");
  // An upgraded queue may no longer list the last request, and then takes the receiver's word.
  const bool is_taken_on_trust = subscription.last_id.empty() && !is_later;
  const std::optional<Position> position =
      is_taken_on_trust ? subscription.position : position_after(file_, subscription, last.id);
  const auto refusal = [&](std::string_view why) {
    return InitNeeded(fmt::format("{} has {} up to request {}, and no delta can follow that: {}",
                                  ledger_.name(), subscription.source, last.number, why));
  };
  if (!position) {
    throw refusal(
        "the queue was restored from a backup, or later requests went elsewhere and the queue no "
        "longer knows what that one had");
  }
  const auto store = open_reader(workspace_.store());
  if (const std::string why = log_of(*store)->why_void(*position); !why.empty()) throw refusal(why);
  file_.write_durably([&] {
    if (const std::optional<Request> open = open_request_of(file_, subscription))
      close_request(file_, open->number, "since its receiver stands elsewhere");
    file_.execute(
        R"(
      UPDATE subscription SET position = ?, last_id = ?, last_number = nullif(?, 0)
      WHERE subscriber = ? AND source = ?)",
        {position->token, last.id, last.number, subscription.subscriber, subscription.source});
  });
}

bool Chain::is_next(const Request& request, const Request::Part& part) {
  if (request.mode != UpdateMode::Delta) return true;
  const std::optional<ReceiverLedger::Entry> last = ledger_.last(part.source);
  // An upgraded queue may not know what the part follows.
  return last && !last->id.empty() &&
         file_.integer(
             "SELECT coalesce(previous_id = ?, TRUE) FROM part WHERE request = ? AND source = ?",
             {last->id, request.number, part.source}) != 0;
}

bool Chain::has_passed(const Request& request, const std::string& source) {
  const std::optional<ReceiverLedger::Entry> last = ledger_.last(source);
  return last &&
         (last->id == request.id || (request.state == RequestState::Confirmed &&
                                     last->number > request.number && is_of_this_queue(last->id)));
}

void Chain::refuse(const Request& request, const Request::Part& part) {
  const std::optional<ReceiverLedger::Entry> last = ledger_.last(part.source);
  if (!last || last->id.empty()) fail_without_init(part.source);
  fail(ErrorCode::Conflict,
       "{} has {} up to request {}, which request {} does not follow. A delta brings it all that "
       "it lacks",
       ledger_.name(), part.source, last->number, request.number);
}

void Chain::note_arrival(const Request& request, const std::string& source) {
  file_.execute(R"(
    UPDATE subscription SET delivered_id = ?1
    WHERE subscriber = ?2 AND source = ?3 AND destination = ?4 AND delivered_id IS NOT ?1)",
                {request.id, request.subscriber, source, destination_});
}

void set_destination(QueueFile& file, const std::string& subscriber, const std::string& source,
                     const std::string& destination, const std::string& format) {
  file.execute(R"(
    UPDATE subscription SET destination = ?1, format = ?2
    WHERE subscriber = ?3 AND source = ?4 AND (destination, format) IS NOT (?1, ?2))",
               {destination, format, subscriber, source});
}

bool has_gap(QueueFile& file, const Subscription& subscription) {
  if (!subscription.position || subscription.destination.value_or("").empty() ||
      subscription.delivered_id == subscription.last_id)
    return false;
  const std::optional<Request> open = open_request_of(file, subscription);
  return !open || open->id != subscription.delivered_id;
}

// Deltas without rows may have moved the position on, so the start of the next request is better
// than the end of this one: a purge is less likely to have passed it.
std::optional<Position> position_after(QueueFile& file, const Subscription& subscription,
                                       const std::string& request_id) {
  const std::vector<std::string> found = file.texts(
      R"(
    SELECT iif(id = ?1, reached, since) AS position FROM request JOIN part ON part.request = number
    WHERE ?1 IN (id, previous_id) AND position IS NOT NULL
      AND (subscriber, source, selection, shape, coalesce(with_request, 0)) = (?2, ?3, ?4, ?5, ?6)
    ORDER BY id = ?1, number DESC LIMIT 1)",
      {request_id, subscription.subscriber, subscription.source, list_text(subscription.selection),
       subscription.shape, subscription.with_request});
  return found.empty() ? std::nullopt : std::optional(Position{found[0]});
}

}  // namespace ehsx
