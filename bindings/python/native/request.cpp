// A subscriber's next request, from opening to confirming.
#include <algorithm>
#include <set>

#include "base/fail.hpp"
#include "base/text.hpp"
#include "bindings/python/native/confined.hpp"
#include "bindings/python/native/handles.hpp"
#include "ehsx/kept_rows.hpp"
#include "ehsx/queue.hpp"

namespace ehsx::python {
namespace {

class OpenRequest {
 public:
  explicit OpenRequest(Json arguments) : arguments_(std::move(arguments)) {
    queue().lock(arguments_.at("subscriber"));
    for (const std::string name : arguments_.at("sources")) {
      const bool is_named = workspace_.catalog().find(name) != nullptr;
      for (DataSource& source : sources_named(workspace_.catalog(), {name})) {
        if (is_named || source.has_deltas()) wanted_.emplace_back(std::move(source), is_named);
      }
    }
  }

  Json source_names() const {
    Json names = Json::array();
    for (const auto& [source, is_named] : wanted_) names.push_back(source.name);
    return names;
  }

  void open(const Json& call) {
    const Order order = order_for(update_mode_named(call.at("mode").get<std::string>()));
    const Json& ledger = call.at("ledger");
    request_ = ledger.is_null() ? queue().open(order) : queue().open(order, ledger_in(ledger));
  }

  Json description() const {
    Json json{{"passed_over", passed_over_}, {"sources", Json::object()}};
    if (!request_) return json;
    json.update({{"number", request_->number},
                 {"id", request_->id},
                 {"mode", to_string(request_->mode)},
                 {"sender", as_utf8(sender_of(workspace_))},
                 {"is_new", request_->is_new}});
    for (const Request::Part& part : request_->parts) {
      if (brings(*request_, part)) json["sources"][part.source] = part.rows();
    }
    return json;
  }

  const Request::Part& part(const std::string& source) const {
    return *std::ranges::find(request_.value().parts, source, &Request::Part::source);
  }
  Package fetch(const Unit& unit) {
    Package package = queue().fetch(request_.value(), unit.sequence);
    fetched_.insert(unit.sequence);
    return package;
  }

  // The queue would also count what an earlier block has read.
  void confirm() {
    for (const Request::Part& each : request_.value().parts) {
      if (each.units.empty() || fetched_.contains(each.units.back().sequence)) continue;
      fail(ErrorCode::Conflict, "request {} is not confirmed, since {} was not read to its end",
           request_->number, each.source);
    }
    queue().confirm(request_->number);
  }

  // A stream that is still about must not keep the subscriber locked.
  void close() { queue_.reset(); }

 private:
  Queue& queue() {
    if (!queue_) fail(ErrorCode::Usage, "the request's block has ended");
    return *queue_;
  }

  // A DataSource that a pattern has come to match must not stop the deltas of the others.
  Order order_for(UpdateMode mode) {
    Order order{.options = options_in(arguments_),
                .subscriber = arguments_.at("subscriber"),
                .subscriber_type = "python"};
    order.options.update_mode = mode;
    const auto subscribed = queue().formats_of(order.subscriber);
    const bool takes_all = mode != UpdateMode::Delta || subscribed.empty();
    for (const auto& [source, is_named] : wanted_) {
      if (takes_all || is_named || subscribed.contains(source.name)) {
        order.sources.push_back(source);
      } else {
        passed_over_.push_back(source.name);
      }
    }
    return order;
  }

  static OwnLedger ledger_in(const Json& json) {
    OwnLedger ledger{.name = json.at("name")};
    for (const auto& [source, last] : json.at("last").items()) {
      ledger.last[source] = {last.at("number"), last.at("id"), last.at("subscriber"),
                             last.at("sender")};
    }
    return ledger;
  }

  Json arguments_;
  Workspace workspace_{workspace_in(arguments_)};
  std::vector<std::pair<DataSource, bool>> wanted_;  // and whether by its name, not by a pattern
  std::optional<Queue> queue_{std::in_place, workspace_};
  std::vector<std::string> passed_over_;
  std::optional<Request> request_;
  std::set<std::int64_t> fetched_;
};

class RequestHandle final : public Handle {
 public:
  explicit RequestHandle(const Json& arguments)
      : request_(std::make_shared<Confined<OpenRequest>>(arguments)) {}
  // NOLINTNEXTLINE(bugprone-exception-escape): only for want of memory.
  ~RequestHandle() override {
    request_->finally([](OpenRequest& open) { open.close(); });
  }

  Json answer(const Json& call) override {
    return request_->with([&](OpenRequest& open) {
      if (call.at("method") == "sources") return open.source_names();
      if (call.at("method") == "open") open.open(call);
      if (call.at("method") == "confirm") open.confirm();
      return open.description();
    });
  }

  ArrowArrayStream stream(const Json& rows) override {
    Request::Part part =
        request_->with([&](const OpenRequest& open) { return open.part(rows.at("source")); });
    const bool is_kept = rows.at("kept");
    return arrow_stream(is_kept ? kept_fields(part.structure) : part.structure,
                        [request = request_, units = std::move(part.units), is_kept,
                         next = 0UZ]() mutable -> std::optional<Package> {
                          if (next == units.size()) return std::nullopt;
                          Package package = request->with(
                              [&](OpenRequest& open) { return open.fetch(units[next++]); });
                          return is_kept ? kept_rows(std::move(package)) : std::move(package);
                        });
  }

 private:
  std::shared_ptr<Confined<OpenRequest>> request_;
};

}  // namespace

std::unique_ptr<Handle> open_request(const Json& arguments) {
  return std::make_unique<RequestHandle>(arguments);
}

}  // namespace ehsx::python
