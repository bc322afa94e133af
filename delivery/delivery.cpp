// From an order to its receiver: straight from the store in a full run, and otherwise through the
// queue.
#include <algorithm>
#include <deque>

#include "base/fail.hpp"
#include "base/text.hpp"
#include "delivery/receiver.hpp"
#include "ehsx/queue.hpp"
#include "extractors/plan.hpp"
#include "formats/writers.hpp"
#include "queue/commands.hpp"
#include "queue/request_log.hpp"
#include "queue/requests.hpp"
#include "queue/subscriptions.hpp"

namespace ehsx {
namespace {

Receipt run_in_full(const Workspace& workspace, const Delivery& delivery) {
  const IncidentExtractor snapshot(workspace.store(), delivery.options);
  std::deque<IncidentExtractor> extractors;
  std::vector<Receipt::Source> heads;
  const std::string format = format_of(delivery);
  for (const DataSource& source : delivery.sources) {
    ExtractOptions options = delivery.options;
    options.fields = fields_for(workspace.store().model(), source, options.fields);
    heads.push_back({source.name, extractors.emplace_back(snapshot, options).structure(source)});
    if (!limits_rows(format)) continue;
    if (options.on_left_out) options.on_left_out = [](const LeftOut&) {};  // the real run will tell
    IncidentExtractor counter(snapshot, options);
    // Counting takes a small part of the time that writing up to the limit would.
    for (std::size_t rows = 0; const auto package = counter.extract(source);)
      require_rows(format, rows += package->size());
  }
  const auto receiver = Receiver::of(delivery, workspace);
  receiver->begin(std::move(heads));
  for (std::size_t index = 0; const DataSource& source : delivery.sources) {
    IncidentExtractor& extractor = extractors.front();
    receiver->add_source(index++, [&](const auto& take) {
      std::size_t rows = 0;
      while (auto package = extractor.extract(source)) {
        rows += package->size();
        take(*std::move(package));
        if (delivery.progress) delivery.progress(source, rows, extractor.progress());
      }
    });
    extractors.pop_front();
  }
  return receiver->finish();
}

// Cuts `request` down to what one file holds: the source that is named, its only one, or one unit.
void narrow(Request& request, const std::vector<DataSource>& named,
            std::optional<std::int64_t> unit) {
  const std::string all =
      join(request.parts, ", ", [](const Request::Part& part) { return part.source; });
  std::erase_if(request.parts, [&](Request::Part& part) {
    if (unit) std::erase_if(part.units, [&](const Unit& each) { return each.sequence != unit; });
    return (unit && part.units.empty()) ||
           (!named.empty() && fold_case(part.source) != fold_case(named[0].name));
  });
  if (request.parts.size() == 1) return;
  if (unit) fail(ErrorCode::NotFound, "request {} has no unit {}", request.number, *unit);
  fail(ErrorCode::Usage, "request {} has {}; name one of them, or add {}", request.number, all,
       option("out", "DIR"));
}

class QueuedDelivery {
 public:
  QueuedDelivery(const Workspace& workspace, const Delivery& delivery)
      : workspace_(workspace),
        delivery_(delivery),
        order_{delivery.sources,    delivery.options,
               delivery.subscriber, destination_.subscriber_type(),
               delivery.progress,   delivery.with_request},
        queue_(workspace),
        file_(workspace.folder()) {
    require_output(delivery);
  }

  Receipt run() {
    queue_.lock(order_.subscriber);
    try {
      return deliver_all();
    } catch (const InitNeeded& error) {
      note_failure(error.cause());
      throw InitNeeded(error.cause(), init_before(file_, workspace_, order_, delivery_));
    } catch (const Error& error) {
      if (error.code() != ErrorCode::Usage && error.code() != ErrorCode::Forbidden)
        note_failure(error.what());
      throw;
    }
  }

 private:
  const Model& model() const { return workspace_.store().model(); }
  UpdateMode mode() const { return delivery_.options.update_mode; }
  std::unique_ptr<Receiver> new_receiver() { return Receiver::of(delivery_, workspace_, &file_); }

  // Nothing moves for a receiver that would refuse it. One that cannot be reached is tried again
  // with the request, which then waits in the queue; so that failure is returned.
  std::optional<Error> meet_receiver() {
    std::unique_ptr<Receiver> receiver;
    try {
      receiver = new_receiver();
    } catch (const Error& error) {
      if (error.code() != ErrorCode::Io) throw;
      return error;
    }
    for (const DataSource& source : order_.sources) {
      if (receiver->ledger() != nullptr) {
        Chain chain(file_, workspace_, *receiver->ledger(), destination_.name);
        chain.require_ours(source.name, order_.subscriber);
        if (mode() != UpdateMode::Delta) continue;
        chain.recall(wanted_by(model(), order_, source), delivery_.format);
        chain.catch_up(continued_by(file_, model(), order_, source), delivery_.format);
      } else if (mode() == UpdateMode::Delta &&
                 continued_by(file_, model(), order_, source).destination.value_or("").empty()) {
        set_destination(file_, order_.subscriber, source.name, "", delivery_.format);
      }
    }
    return std::nullopt;
  }

  Receipt deliver_all() {
    const std::optional<Error> unreachable = meet_receiver();
    std::vector<Receipt> receipts;
    while (const std::optional<Request> request = queue_.open(order_)) {
      receipts.push_back(deliver(*request));
      if (request->is_new || mode() == UpdateMode::Repeat) break;
      if (!destination_.is_standard_output()) continue;
      receipts.back().more_waiting = has_more();
      break;
    }
    if (receipts.empty() && unreachable) throw Error(*unreachable);
    if (receipts.empty()) return no_changes();
    Receipt last = std::move(receipts.back());
    receipts.pop_back();
    last.earlier = std::move(receipts);
    return last;
  }

  Receipt deliver(Request request) {
    const bool is_whole = !destination_.is_standard_output() || request.parts.size() == 1;
    if (destination_.is_standard_output() && mode() == UpdateMode::Delta)
      require_fit_for_a_pipe(request);
    // Its deltas will go where its init goes. An init on standard output leaves a feed its claim.
    if (is_init(request.mode) && request.state == RequestState::Open) {
      for (const Request::Part& part : request.parts) {
        const Subscription known = find_subscriptions(file_, request.subscriber, part.source).at(0);
        if (destination_.is_standard_output() && !known.destination.value_or("").empty()) continue;
        set_destination(file_, request.subscriber, part.source, destination_.name,
                        delivery_.format);
      }
    }
    if (!is_whole) narrow(request, delivery_.sources, {});
    Receipt receipt;
    try {
      receipt = new_receiver()->send(queue_, request, true);
    } catch (const Error& error) {
      keep([&] { note_failed_delivery(file_, request, error.what()); });
      throw;
    }
    receipt.is_again = !request.is_new;
    const std::int64_t number = receipt.request.value();
    file_.write([&] {
      RequestLog(file_, number)
          .info(fmt::format(
              "{} {}", receipt.was_there ? "found in" : "delivered to",
              destination_.is_standard_output() ? "standard output" : receipt.folder.string()));
    });
    if (is_whole) queue_.confirm(number);
    return receipt;
  }

  // Rows on standard output do not say which request they are, so they must be what was asked for.
  void require_fit_for_a_pipe(const Request& request) {
    if (request.parts.size() > 1) {
      fail(ErrorCode::Usage,
           "request {} has several DataSources and is not confirmed; deliver it with {}, or give "
           "it up with: {}",
           request.number, option("out"), command("queue close", {std::to_string(request.number)}));
    }
    const auto subscription = continued_by(file_, model(), order_, order_.sources.front());
    if (request.mode == UpdateMode::Init && subscription.confirmed_at) {
      throw InitNeeded(
          message("the init in request {} did not arrive, and must replace what the receiver has "
                  "({} sends it again)",
                  request.number, option("mode", "repeat")));
    }
  }

  void note_failure(std::string_view error) {
    if (mode() == UpdateMode::Repeat) return;
    keep(
        [&] { ehsx::note_failure(file_, order_.subscriber, source_names(order_.sources), error); });
  }

  void keep(const std::function<void()>& note_of_a_failure) {
    try {
      file_.write(note_of_a_failure);
    } catch (const Error&) {
      // The disk may be full. The first cause is the one to report.
    }
  }

  bool has_more() {
    const DataSource& source = order_.sources.front();
    const auto has_rows = [&] {
      ExtractOptions options = next_delta(file_, model(), order_, source);
      options.max_size = 1;
      options.on_left_out = {};
      return IncidentExtractor(workspace_.store(), options).extract(source).has_value();
    };
    return attempt(has_rows).value_or(true);  // the next run says what is wrong
  }

  // On standard output, a delta without changes is a file with no rows.
  Receipt no_changes() {
    Receipt receipt{.mode = UpdateMode::Delta};
    Delivery as_its_init = delivery_;
    for (const DataSource& source : order_.sources) {
      const Subscription subscription = continued_by(file_, model(), order_, source);
      const Plan plan(source, model(), {.fields = subscription.delivered_fields()});
      receipt.sources.push_back({source.name, *plan.structure});
      as_its_init.with_request = subscription.with_request;
    }
    if (destination_.is_standard_output()) {
      const auto receiver = Receiver::of(as_its_init, workspace_, &file_);
      receiver->begin(receipt.sources);
      receiver->add_source(0, [](const auto&) {});
    }
    return receipt;
  }

  const Workspace& workspace_;
  const Delivery& delivery_;
  const Destination destination_{delivery_.out};
  const Order order_;
  Queue queue_;
  QueueFile file_;
};

}  // namespace

Receipt Workspace::deliver(const Delivery& delivery) const {
  check_sources(store().model(), delivery.sources, delivery.options.fields);
  if (delivery.sources.size() > 1 && delivery.out.empty()) {
    fail(ErrorCode::Usage, "several DataSources need a folder to go to; add {}",
         option("out", "DIR"));
  }
  return delivery.options.update_mode == UpdateMode::Full ? run_in_full(*this, delivery)
                                                          : QueuedDelivery(*this, delivery).run();
}

Receipt Workspace::fetch(std::int64_t number, const Delivery& delivery,
                         std::optional<std::int64_t> unit) const {
  Queue queue(*this);
  Request request = queue.request(number);
  if (delivery.out.empty()) narrow(request, delivery.sources, unit);
  return Receiver::of(delivery, *this)->send(queue, request, false);
}

}  // namespace ehsx
