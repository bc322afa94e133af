// The rules of a feed, for a receiver that the caller writes to.
#include <algorithm>

#include "base/fail.hpp"
#include "queue/chain.hpp"
#include "queue/queue_state.hpp"
#include "queue/requests.hpp"

namespace ehsx {
namespace {

class GivenLedger final : public ReceiverLedger {
 public:
  explicit GivenLedger(const OwnLedger& given) : given_(given) {}

  std::optional<Entry> last(const std::string& source) override {
    return given_.last.contains(source) ? std::optional(given_.last.at(source)) : std::nullopt;
  }
  std::string name() const override { return given_.name; }
  Message how_to_start_anew() const override { return "Drop its table, or name another place"; }

 private:
  const OwnLedger& given_;
};

}  // namespace

std::optional<Request> Queue::open(const Order& order, const OwnLedger& ledger) {
  QueueFile& file = state_->file;
  lock(order.subscriber);
  GivenLedger receiver(ledger);
  Chain chain(file, state_->workspace, receiver, /*destination=*/"");
  for (const DataSource& source : order.sources) {
    chain.require_ours(source.name, order.subscriber);
    if (order.options.update_mode == UpdateMode::Delta)
      chain.catch_up(continued_by(file, state_->workspace.store().model(), order, source), "");
  }
  std::optional<Request> request = open(order);
  if (!request) return request;
  std::erase_if(request->parts, [&](const Request::Part& part) {
    if (!std::ranges::contains(order.sources, part.source, &DataSource::name)) {
      fail(
          ErrorCode::Usage,
          "request {} is not confirmed, and also has {}; ask for all of it, or give it up with: {}",
          request->number, part.source, command("queue close", {std::to_string(request->number)}));
    }
    if (!brings(*request, part)) return true;
    if (receiver.last(part.source).value_or(LedgerEntry()).id == request->id) {
      mark_fetched(file, request->number, part, part.units);
      return true;
    }
    if (!chain.is_next(*request, part)) chain.refuse(*request, part);
    return false;
  });
  return request;
}

}  // namespace ehsx
