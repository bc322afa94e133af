#include "queue/new_request.hpp"

#include <algorithm>
#include <thread>

#include "base/clock.hpp"
#include "base/fail.hpp"
#include "base/hash.hpp"
#include "extractors/keys.hpp"
#include "queue/personal.hpp"
#include "queue/request_log.hpp"
#include "queue/requests.hpp"
#include "queue/subscriptions.hpp"
#include "queue/units.hpp"

namespace ehsx {
namespace {

// How long to wait for another subscriber that is extracting the same units. It may be suspended.
constexpr std::chrono::minutes longest_wait{5};

// A delta reads every incident that has changed, and so tells again of those that still have a bad
// cell. The others stay left out.
class StillLeftOut : IncidentExtractor {
 public:
  using IncidentExtractor::IncidentExtractor;

  std::vector<LeftOut> among(std::vector<LeftOut> known, const DataSource& source) {
    if (known.empty()) return known;
    const auto delta = root_keys_in(get_delta_keys(*begin_call(source))).delta;
    std::erase_if(known, [&](const LeftOut& each) {
      return delta && delta->changed.contains(each.root_key);
    });
    return known;
  }
};

class NewRequest {
 public:
  NewRequest(QueueFile& file, const Workspace& workspace, const Order& order)
      : file_(file), workspace_(workspace), order_(order), mode_(order.options.update_mode) {
    const Model& model = workspace.store().model();
    for (const DataSource& source : order.sources) {
      subscriptions_.push_back(is_init(mode_) ? wanted_by(model, order, source)
                                              : continued_by(file, model, order, source));
      if (!is_init(mode_)) require_no_obstacle(subscriptions_.back(), model, source);
      subscriptions_.back().in_catalog = known_source(workspace, source.name) != nullptr;
    }
  }

  std::optional<Request> extract() {
    const std::string id = new_request_id(file_);
    const std::optional<File> at_work = file_.try_lock(extraction_lock(id));
    // The request is recorded before its snapshot begins, so that a purge knows of it.
    file_.write([&] { begin(id); });
    try {
      fill_parts();
      file_.write_durably([&] { finish(); });
    } catch (const std::exception& failure) {
      record(failure);
      throw;
    }
    if (is_empty_delta()) return std::nullopt;
    Request request = whole_request(file_, number_);
    request.is_new = true;
    return request;
  }

 private:
  RequestLog log() const { return {file_, number_}; }
  bool is_empty_delta() const { return mode_ == UpdateMode::Delta && rows_ == 0; }

  void begin(const std::string& id) {
    number_ = new_request_number(file_);
    file_.execute(
        R"(
      INSERT INTO request (number, id, subscriber, type, mode, max_size, state, created_at)
      VALUES (?, ?, ?, ?, ?, ?, 'extracting', ?))",
        {number_, id, order_.subscriber, order_.subscriber_type, std::string(to_string(mode_)),
         static_cast<std::int64_t>(order_.options.max_size), now()});
    std::int64_t index = 0;
    for (const Subscription& each : subscriptions_) {
      file_.execute(R"(
        INSERT INTO part (request, place, source, selection, fields, shape, with_request,
                          since, previous_id, previous_number)
        SELECT ?1, ?2, ?3, ?4, ?5, ?6, ?7, position, last_id, last_number
        FROM request LEFT JOIN subscription AS s
          ON mode = 'delta' AND s.subscriber = request.subscriber AND s.source = ?3
        WHERE number = ?1)",
                    {number_, index++, each.source, list_text(each.selection),
                     list_text(each.fields), each.shape, each.with_request});
    }
    log().info(fmt::format("{} of {} for subscriber {}", to_string(mode_), names_of(order_.sources),
                           shown(order_.subscriber)));
  }

  void fill_parts() {
    const IncidentExtractor snapshot(workspace_.store(),
                                     options_of(order_, subscriptions_.front()));
    const Position reached = snapshot.position();
    file_.execute("UPDATE part SET reached = ? WHERE request = ?", {reached.token, number_});
    for (std::size_t index = 0; index < subscriptions_.size(); ++index) {
      const DataSource& source = order_.sources[index];
      const Subscription& subscription = subscriptions_[index];
      const ExtractOptions options = noting_left_out(options_of(order_, subscription));
      IncidentExtractor extractor(snapshot, options);
      const auto share_key = share_key_of(source, subscription, reached);
      const std::optional<File> turn = share_key ? wait_for_turn(*share_key) : std::nullopt;
      const bool shared = share_key && share(source, *share_key);
      if (!shared) fill_part(extractor, source, share_key);
      keep_left_out(source, StillLeftOut(snapshot, options).among(subscription.left_out, source));
      account_for(source, shared);
    }
  }

  ExtractOptions noting_left_out(ExtractOptions options) {
    left_out_.clear();
    if (!options.on_left_out) return options;
    options.on_left_out = [this](const LeftOut& incident) {
      left_out_.push_back(incident);
      order_.options.on_left_out(incident);
    };
    return options;
  }

  void keep_left_out(const DataSource& source, std::vector<LeftOut> all) {
    all.insert(all.end(), left_out_.begin(), left_out_.end());
    if (all.empty()) return;
    file_.write([&] {
      for (const LeftOut& each : left_out_) log().warn(to_string(each));
      file_.execute("UPDATE part SET left_out = ? WHERE request = ? AND source = ?",
                    {left_out_text(all), number_, source.name});
    });
  }

  // Equal only for extractions that would have the same units.
  std::optional<std::string> share_key_of(const DataSource& source,
                                          const Subscription& subscription,
                                          const Position& reached) const {
    if (source.compute && source.version.empty()) return std::nullopt;
    return digest_of(
        list_text({source.name, source.node, list_text(source.fields), subscription.shape,
                   list_text(subscription.selection), std::string(to_string(mode_)),
                   std::to_string(order_.options.max_size),
                   subscription.position.value_or(Position()).token, reached.token}));
  }

  std::optional<File> wait_for_turn(const std::string& share_key) const {
    for (const Timestamp end = now() + longest_wait; now() < end;) {
      if (auto turn = file_.try_lock("terms " + share_key)) return turn;
      throw_if_interrupted();
      std::this_thread::sleep_for(std::chrono::milliseconds{10});
    }
    return std::nullopt;
  }

  std::int64_t extraction_of(const DataSource& source) const {
    return file_.integer("SELECT extraction FROM part WHERE request = ? AND source = ?",
                         {number_, source.name});
  }

  bool share(const DataSource& source, const std::string& share_key) {
    const std::int64_t found = file_.execute(R"(
      UPDATE part SET extraction = id FROM extraction
      WHERE terms = ? AND request = ? AND part.source = ?)",
                                             {share_key, number_, source.name});
    if (found == 0) return false;
    if (is_sound(file_, extraction_of(source))) return true;
    file_.execute("UPDATE extraction SET terms = NULL WHERE terms = ?", {share_key});
    log().warn(source.name + ": the units of an equal extraction are damaged, and are not shared");
    return false;
  }

  void fill_part(IncidentExtractor& extractor, const DataSource& source,
                 const std::optional<std::string>& share_key) {
    file_.write([&] {
      file_.execute(
          "UPDATE part SET extraction = ? WHERE request = ? AND source = ?",
          {add_extraction(file_, source.name, extractor.structure(source)), number_, source.name});
    });
    UnitWriter units(file_, extraction_of(source), order_.options.threads);
    std::size_t rows = 0;
    while (auto package = extractor.extract(source)) {
      rows += package->size();
      units.add(*std::move(package));
      if (order_.progress) order_.progress(source, rows, extractor.progress());
    }
    // Another subscriber that shared the units would not hear of these.
    units.finish(left_out_.empty() ? share_key : std::nullopt);
  }

  void account_for(const DataSource& source, bool shared) {
    const Request::Part part = read_extraction(file_, extraction_of(source));
    rows_ += part.rows();
    log().info(fmt::format("{}: {} in {}{}", source.name, counted(part.rows(), "row"),
                           counted(part.units.size(), "unit"),
                           shared ? ", shared with an earlier request" : ""));
  }

  void finish() {
    close_earlier_failures();
    if (is_init(mode_)) {
      for (const std::int64_t earlier : others(RequestState::Open)) {
        close_request(file_, earlier, "by a later init");
      }
      for (const Subscription& each : subscriptions_) subscribe(file_, each);
    }
    for (const Subscription& each : subscriptions_) {
      file_.execute("UPDATE subscription SET in_catalog = ? WHERE subscriber = ? AND source = ?",
                    {each.in_catalog, each.subscriber, each.source});
    }
    if (is_empty_delta()) {
      move_subscriber(file_, request_head(file_, number_));
      return discard_request(file_, number_);
    }
    file_.execute("UPDATE request SET state = 'open' WHERE number = ?", {number_});
  }

  std::vector<std::int64_t> others(RequestState state) const {
    return find_requests(file_, order_.subscriber, state, source_names(order_.sources));
  }

  // Closes the failed requests whose DataSources this run has all extracted again.
  void close_earlier_failures() {
    const std::vector<std::string> own = source_names(order_.sources);
    const auto is_own = [&](const std::string& name) { return std::ranges::contains(own, name); };
    for (const std::int64_t earlier : others(RequestState::Failed)) {
      if (std::ranges::all_of(sources_of(file_, earlier), is_own)) {
        close_request(file_, earlier, "by a later run");
      }
    }
  }

  void record(const std::exception& failure) {
    const auto* const error = dynamic_cast<const Error*>(&failure);
    try {
      file_.write([&] {
        if (error != nullptr && error->code() == ErrorCode::Usage) {
          return discard_request(file_, number_);
        }
        close_earlier_failures();
        fail_request(file_, number_, failure.what());
      });
      delete_unused_extractions(file_);
    } catch (const Error&) {
      // The disk may be full. The request then counts as abandoned, and the first cause is thrown.
    }
  }

  QueueFile& file_;
  const Workspace& workspace_;
  const Order& order_;
  const UpdateMode mode_;
  std::vector<Subscription> subscriptions_;  // beside order_.sources
  std::int64_t number_ = 0;
  std::size_t rows_ = 0;
  std::vector<LeftOut> left_out_;  // of the part under way
};

}  // namespace

std::optional<Request> extract_request(QueueFile& file, const Workspace& workspace,
                                       const Order& order) {
  return NewRequest(file, workspace, order).extract();
}

}  // namespace ehsx
