// From the queue into the DSOs.
#include <algorithm>

#include "bo/fail.hpp"
#include "bo/key_set.hpp"
#include "bo/structure_text.hpp"
#include "bo/text.hpp"
#include "queue/order.hpp"
#include "queue/request_log.hpp"
#include "queue/requests.hpp"
#include "queue/subscriptions.hpp"
#include "warehouse/copies.hpp"
#include "warehouse/ledger.hpp"
#include "warehouse/left_out.hpp"
#include "warehouse/subscription.hpp"
#include "warehouse/warehouse_file.hpp"
#include "warehouse/warehouse_state.hpp"

namespace ehsx {
namespace {

// Ends the request once its faults are more than the options allow.
class FaultCount {
 public:
  explicit FaultCount(const LoadOptions& options) : options_(options) {}

  void add(const Fault& fault) {
    if (first_.empty()) first_ = to_string(fault);
    ++count_;
    if (options_.on_error == OnError::Abort)
      fail(ErrorCode::BadData, "nothing was loaded: {}", first_);
    if (options_.max_errors && count_ > *options_.max_errors) {
      fail(ErrorCode::BadData, "nothing was loaded: the request has more than {}. The first: {}",
           counted(*options_.max_errors, "error"), first_);
    }
  }

  // After the last.
  bool is_red() const {
    if (count_ > 0 && options_.on_error == OnError::Scan)
      fail(ErrorCode::BadData, "nothing was loaded: {}", counted(count_, "error"));
    return count_ > 0 && options_.on_error == OnError::Red;
  }

  std::int64_t count() const { return count_; }

 private:
  const LoadOptions& options_;
  std::int64_t count_ = 0;
  std::string first_;
};

// One request of the queue.
class RequestLoad {
 public:
  RequestLoad(WarehouseWriter& writer, const LoadOptions& options, const Order& order,
              const Request& opened, const std::vector<LeftOut>& left_out)
      : writer_(writer),
        options_(options),
        order_(order),
        opened_(opened),
        newly_left_out_(left_out),
        queue_file_(writer.workspace.folder()) {
    const Position reached = reached_by(queue_file_, opened.number);
    for (std::size_t i = 0; i < opened.parts.size(); ++i) {
      const Subscription subscription =
          find_subscriptions(queue_file_, warehouse_subscriber, opened.parts[i].source).front();
      targets_.push_back({subscription.source, opened.parts[i].structure, subscription.fields,
                          subscription.shape, order.sources[i].node == "incident", reached});
    }
  }

  // Returns its number in the warehouse.
  std::int64_t run(const std::vector<DataSource>& copies) {
    LoadRequest request = new_request();
    FaultCount faults(options_);
    try {
      writer_.write([&](Database& warehouse) {
        refresh_copies(warehouse, writer_.workspace, copies, options_.init);
        left_out_ = read_left_out(warehouse);
        const auto sink = [&](const Fault& fault) {
          if (options_.on_fault) options_.on_fault(fault);
          faults.add(fault);
        };
        writer_.run(
            warehouse, request, [&] { stage(warehouse, request); }, opened_.id, sink,
            [&] { return is_red(faults); });
        std::ranges::copy(newly_left_out_, std::back_inserter(left_out_));
        write_left_out(warehouse, left_out_);
      });
    } catch (const Error& error) {
      record_failure(error, std::max(faults.count(), early_faults_.count()));
      throw;
    }
    RequestLog(queue_file_, opened_.number)
        .info(fmt::format("loaded as request {} of the warehouse", request.number));
    writer_.queue.confirm(opened_.number);
    return request.number;
  }

 private:
  bool is_init() const { return opened_.mode == UpdateMode::Init; }

  bool is_red(const FaultCount& faults) const {
    if (!faults.is_red() || !is_final_) return faults.is_red();
    fail(ErrorCode::BadData,
         "nothing was loaded: {}, and an init that changes the fields cannot wait as red, since it "
         "cannot be rolled back",
         counted(faults.count(), "error"));
  }

  LoadRequest new_request() const {
    return {.kind = is_init() ? LoadRequest::Kind::Init : LoadRequest::Kind::Delta,
            .queue_request = opened_.number};
  }

  LoadRequest::Part counts_of(std::size_t place) const {
    const Request::Part& part = opened_.parts[place];
    return {part.source, static_cast<std::int64_t>(part.rows()),
            static_cast<std::int64_t>(part.deletions())};
  }

  void fetch(std::size_t place, const std::function<void(const Package&)>& take) {
    std::size_t rows = 0;
    const auto total = static_cast<double>(counts_of(place).rows);
    const std::string& source = opened_.parts[place].source;
    if (is_init())
      std::erase_if(left_out_, [&](const LeftOut& each) { return each.source == source; });
    writer_.queue.fetch(opened_, opened_.parts[place], [&](const Package& package) {
      forget_arrivals(left_out_, source, package);
      take(package);
      rows += package.size();
      if (options_.progress)
        options_.progress(order_.sources[place], rows, static_cast<double>(rows) / total);
    });
  }

  void stage(Database& warehouse, LoadRequest& request) {
    const std::vector<Target> old = read_targets(warehouse);
    for (std::size_t place = 0; place < targets_.size(); ++place) {
      const Target& target = targets_[place];
      const Target* const before = find_target(old, target.source);
      add_part(warehouse, request, counts_of(place), before);
      write_target(warehouse, target);
      if (is_init()) {
        prepare(warehouse, request, target, before);
      } else if (!opened_.parts[place].units.empty()) {
        Stager stager(warehouse, target, request.number);
        fetch(place, [&](const Package& package) { stager.add(package); });
      }
    }
    if (is_init()) write_straight_in(warehouse, request);
  }

  void prepare(Database& warehouse, const LoadRequest& request, const Target& target,
               const Target* before) {
    if (before == nullptr) {
      require_free_name(warehouse, target.source);
      drop_tables(warehouse, target);
      return prepare_init(warehouse, target, true);
    }
    const bool is_reshaped =
        structure_text(before->structure) != structure_text(target.structure) ||
        before->is_of_root != target.is_of_root;
    if (is_reshaped) {
      make_final(warehouse, request.number);
      wipe_what_leaves(warehouse, target.source, target.structure);
    }
    is_final_ = is_final_ || is_reshaped;
    prepare_init(warehouse, target, is_reshaped);
  }

  // Only bad incidents, and those that are held already, take the way through staging.
  void write_straight_in(Database& warehouse, LoadRequest& request) {
    KeySet incidents;
    Checks checks = writer_.make_checks(warehouse, [&](const Fault& fault) {
      count_early(fault);
      touch(warehouse, fault.root_key);
    });
    for (std::size_t place = 0; place < targets_.size(); ++place) {
      const Target& target = targets_[place];
      RowInserter inserter(warehouse, target.table("_init"), target.structure);
      fetch(place, [&](const Package& package) {
        checks.check_rows(target, package);
        inserter.add(package);
        for (std::size_t row = 0; row < package.size(); ++row)
          incidents.insert(package.columns()[Package::root_key].get<Key>(row));
      });
      checks.check_table(target, fmt::format("FROM {} AS t", target.table("_init")), {});
    }
    touch_held(warehouse, true);
    for (const Target& target : targets_) Stager(warehouse, target, request.number).add_from_init();
    request.loaded = static_cast<std::int64_t>(incidents.size());
    for (const Key key : warehouse.integers("SELECT root_key FROM touched"))
      request.loaded -= incidents.contains(key) ? 1 : 0;
  }

  // The stack's check tells of these faults, unless they end the request before it.
  void count_early(const Fault& fault) {
    if (options_.on_fault && (options_.max_errors || options_.on_error == OnError::Abort))
      untold_.push_back(fault);
    try {
      early_faults_.add(fault);
    } catch (const Error&) {
      std::ranges::for_each(untold_, options_.on_fault);
      throw;
    }
  }

  // The queue's request is given up, so that the next load has whatever is corrected until then.
  void record_failure(const Error& error, std::int64_t errors) {
    try {
      RequestLog(queue_file_, opened_.number).error(fmt::format("not loaded: {}", error.what()));
      writer_.write([&](Database& warehouse) {
        LoadRequest request = new_request();
        request.status = LoadRequest::Status::Failed;
        request.errors = errors;
        request.failure = error.what();
        begin_request(warehouse, request);
        update_request(warehouse, request);
        for (std::size_t place = 0; place < targets_.size(); ++place) {
          add_part(warehouse, request, counts_of(place), nullptr);
          if (error.code() == ErrorCode::BadData) create_active_table(warehouse, targets_[place]);
        }
      });
      align_subscription(writer_.workspace, writer_.queue);
    } catch (const Error&) {
      // The disk may be full. The first cause is the one to report.
    }
  }

  WarehouseWriter& writer_;
  const LoadOptions& options_;
  const Order& order_;
  const Request& opened_;
  const std::vector<LeftOut>& newly_left_out_;
  std::vector<LeftOut> left_out_;
  QueueFile queue_file_;
  std::vector<Target> targets_;  // beside the parts, as they will be afterwards
  FaultCount early_faults_{options_};
  std::vector<Fault> untold_;
  bool is_final_ = false;
};

std::vector<std::string> usual_sources(const Workspace& workspace) {
  std::vector<std::string> names;
  for (const DataSource* source : Catalog::standard().search("DS*")) names.push_back(source->name);
  for (const Node& node : workspace.store().model().nodes()) {
    if (node.is_custom) names.push_back(node.name);
  }
  return names;
}

// Which DataSources a load takes, and how.
struct LoadPlan {
  LoadPlan(const Workspace& workspace, const LoadOptions& options,
           const std::vector<Target>& targets, const std::vector<std::string>& dropped) {
    const Catalog& catalog = workspace.catalog();
    std::vector<std::string> names;
    for (const Target& target : targets) add_once(names, target.source);
    for (const std::string& name : options.sources) add_once(names, catalog.at(name).name);
    for (const std::string& name :
         options.sources.empty() ? usual_sources(workspace) : std::vector<std::string>()) {
      if (std::ranges::count(dropped, name) == 0) add_once(names, name);
    }
    std::ranges::sort(names);
    for (const std::string& name : names) {
      const DataSource& source = loaded_source(workspace, name);
      if (source.message_type)
        fail(ErrorCode::Usage,
             "{} has a message type, so a warehouse of it would not match the source", name);
      const bool is_new = options.init || find_target(targets, name) == nullptr;
      (!source.has_deltas() ? copies : is_new ? by_init : by_delta).push_back(source);
    }
  }

  std::vector<DataSource> by_delta;
  std::vector<DataSource> by_init;
  std::vector<DataSource> copies;
};

std::optional<Request> open_for_load(Queue& queue, const Order& order,
                                     const std::vector<Target>& targets, const Model& model) {
  try {
    for (const DataSource& source : order.sources) {
      if (is_init(order.options.update_mode) || find_target(targets, source.name)->fields ==
                                                    fields_for(model, source, order.options.fields))
        continue;
      throw InitNeeded(fmt::format(
          "ehsx.toml names other personal fields of {} than the warehouse has", source.name));
    }
    return queue.open(order);
  } catch (const InitNeeded& error) {
    throw InitNeeded(error.cause(), warehouse_init);
  }
}

}  // namespace

LoadReport Warehouse::load(const LoadOptions& options) {
  const Workspace& workspace = state_->workspace;
  WarehouseWriter writer = state_->writer();
  align_subscription(workspace, writer.queue);
  const std::vector<Target> targets = read_targets(*state_->reader());
  const LoadPlan plan(workspace, options, targets,
                      state_->reader()->texts("SELECT source FROM ehsx_dropped"));
  if (!plan.by_init.empty()) require_all_released(*state_->reader(), "an init");

  std::vector<std::int64_t> made;
  for (const auto& [sources, mode] :
       {std::pair(&plan.by_delta, UpdateMode::Delta), std::pair(&plan.by_init, UpdateMode::Init)}) {
    if (sources->empty() ||
        (mode == UpdateMode::Init && !unreleased_requests(*state_->reader()).empty()))
      continue;
    std::vector<LeftOut> left_out;
    const Order order{*sources,
                      {.update_mode = mode,
                       .fields = state_->settings.fields_of(*sources),
                       .on_left_out = [&](const LeftOut& each) { left_out.push_back(each); }},
                      warehouse_subscriber,
                      warehouse_subscriber,
                      options.progress};
    if (const auto opened =
            open_for_load(writer.queue, order, targets, workspace.store().model())) {
      made.push_back(RequestLoad(writer, options, order, *opened, left_out).run(plan.copies));
      continue;
    }
    // No change concerns it, and yet it has moved on.
    QueueFile queue_file(workspace.folder());
    const Position reached =
        find_subscriptions(queue_file, warehouse_subscriber, sources->front().name)
            .front()
            .position.value();
    writer.write([&](Database& warehouse) {
      warehouse.execute("UPDATE ehsx_target SET position = ?1 WHERE position <> ?1",
                        {reached.token});
    });
  }
  if (made.empty())
    writer.write([&](Database& warehouse) { refresh_copies(warehouse, workspace, plan.copies); });
  return writer.report(made);
}

}  // namespace ehsx
