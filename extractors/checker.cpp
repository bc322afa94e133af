#include "extractors/checker.hpp"

#include <algorithm>
#include <limits>

#include "bo/fail.hpp"
#include "extractors/authorisation.hpp"

namespace ehsx {
namespace {

constexpr std::size_t keys_shown = 10;
constexpr std::uint64_t keys_at_a_time = 1 << 16;

// While it lives, it notes each statement that a connection starts.
class StatementWatch {
 public:
  explicit StatementWatch(Connection& connection) : connection_(connection) {
    connection.watch([this](const std::string& sql, const std::string& example) {
      auto found = std::ranges::find(seen_, sql, &CheckReport::Statement::sql);
      if (found == seen_.end()) {
        found = seen_.insert(found, {sql});
        examples_.push_back(example);
      }
      ++found->runs;
    });
  }
  StatementWatch(const StatementWatch&) = delete;
  StatementWatch& operator=(const StatementWatch&) = delete;
  ~StatementWatch() { connection_.watch({}); }

  // With their plans.
  std::vector<CheckReport::Statement> end() {
    connection_.watch({});
    for (std::size_t i = 0; i < seen_.size(); ++i)
      seen_[i].plan = connection_.plan_of(examples_[i]);
    return seen_;
  }

 private:
  Connection& connection_;
  std::vector<CheckReport::Statement> seen_;
  std::vector<std::string> examples_;
};

// Those of `keys` that `narrow` leaves.
CheckReport::Keys count_of(const RootKeys& keys,
                           const std::function<KeyRanges(KeyRanges)>& narrow) {
  CheckReport::Keys counted;
  std::uint64_t step = keys.keys_for(keys_at_a_time);
  for (KeyRanges some = keys.take(std::numeric_limits<Key>::min(), keys_at_a_time);
       !some.empty();) {
    throw_if_interrupted();
    const Key last = some.back().high;
    const std::uint64_t before = counted.count;
    for (const KeyRange& range : narrow(std::move(some))) {
      counted.count += range.span() + 1;
      for (std::uint64_t i = 0; i <= range.span() && counted.first.size() < keys_shown; ++i) {
        counted.first.push_back(range.low + static_cast<Key>(i));
      }
    }
    step = next_batch_size(step, (counted.count - before) * sizeof(KeyRange));
    some = last == std::numeric_limits<Key>::max() ? KeyRanges() : keys.take(last + 1, step);
  }
  return counted;
}

}  // namespace

void take_calls(const std::function<std::optional<Package>()>& next, const CheckOptions& options,
                CheckReport& report) {
  std::size_t rows = 0;
  while (true) {
    const auto start = std::chrono::steady_clock::now();
    const std::optional<Package> package = next();
    if (!package) break;
    rows += package->size();
    if (report.calls.size() == options.calls) {
      if (!options.count_rest) return;
      while (const auto more = next()) rows += more->size();
      report.total_rows = rows;
      return;
    }
    report.calls.push_back(
        {package->size(), package->deletions(), std::chrono::steady_clock::now() - start});
    if (options.on_package) options.on_package(report.calls.size(), *package);
  }
  report.complete = true;
  report.total_rows = rows;
}

std::optional<Package> Checker::rest_of_call() {
  while (root_has_more_rows()) get_next_root();
  return get_next_package();
}

void Checker::run(CheckReport& report) {
  std::optional<StatementWatch> watch;
  if (options_.debug) watch.emplace(state_->snapshot->lease()->sql());
  const Nodes* nodes = nullptr;
  RootKeys unfiltered;
  const auto call = [&] {
    if (const Nodes* first = begin_call(source_)) {
      nodes = first;
      const auto keys = get_delta_keys(*nodes);
      if (options_.debug) unfiltered = *keys;
      get_filtered_keys(keys);
    }
    return rest_of_call();
  };
  take_calls(call, options_, report);
  if (!options_.debug) return;
  std::vector<CheckReport::Statement> statements = watch->end();
  report.steps = steps_of(*nodes, unfiltered);
  report.steps->statements = std::move(statements);
}

// A run filters only as far as it reads, so all keys are counted here.
CheckReport::Steps Checker::steps_of(const Plan& plan, const RootKeys& keys) {
  CheckReport::Steps steps{.base_tables = plan.base_tables()};
  if (plan.node == nullptr) return steps;
  if (keys.delta) steps.after_delta = count_of(keys, std::identity());
  const auto filter = state_->filter_of(plan);
  const Snapshot::Lease store = state_->snapshot->lease();
  steps.after_filter = count_of(keys, [&](KeyRanges ranges) {
    if (filter) ranges = filter->narrow(*store, std::move(ranges));
    // A deleted incident stays among a delta's keys, for its "D" rows.
    if (keys.delta || ranges.empty()) return ranges;
    std::vector<Key> stored = store->root_keys_of(
        store->rows_in(plan.model->root(), {}, ranges, RangeClause::Order::ByKey));
    return ranges_of(std::move(stored));
  });
  return steps;
}

std::optional<Error> CheckReport::refusal() const { return refusal_in(authorisation); }

CheckReport check(const Store& store, const DataSource& source, const CheckOptions& options) {
  const Plan plan(source, store.model(), options.extract);
  CheckReport report{.structure = *plan.structure,
                     .authorisation = authorisation_checks(plan, options.extract)};
  if (report.refusal()) return report;
  // Made for a full run, so that not even an init repairs anything. One thread reads no further
  // than the calls need, and makes the time of each its own.
  const bool needs_speed = options.count_rest && !options.debug;
  const IncidentExtractor snapshot(store, {.threads = needs_speed ? options.extract.threads : 1});
  if (!options.explain.empty()) report.explanation = Checker(snapshot, source, options).explain();
  Checker(snapshot, source, options).run(report);
  return report;
}

}  // namespace ehsx
