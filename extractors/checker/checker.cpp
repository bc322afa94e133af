#include "extractors/checker/checker.hpp"

#include <algorithm>

#include "base/fail.hpp"
#include "extractors/authorisation.hpp"
#include "store/mass_read.hpp"

namespace ehsx {
namespace {

constexpr std::size_t keys_shown = 10;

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

CheckReport::Keys count_of(const Keys& keys) {
  CheckReport::Keys counted;
  root_keys_in(keys).for_each(/*leavers_too=*/false, [&](const KeyRanges& some) {
    counted.count += count_keys(some);
    for_each_key(some, [&](Key key) {
      if (counted.first.size() < keys_shown) counted.first.push_back(key);
    });
  });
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
  while (root_has_more_rows()) get_next_roots();
  return get_next_package();
}

void Checker::run(CheckReport& report) {
  std::optional<StatementWatch> watch;
  if (options_.debug) watch.emplace(state_->snapshot->lease()->sql());
  const Nodes& nodes = *begin_call(source_);
  std::optional<Keys> keys;
  const auto call = [&] {
    if (!keys) begin_walk(get_filtered_keys(keys.emplace(get_delta_keys(nodes))));
    return rest_of_call();
  };
  take_calls(call, options_, report);
  if (!options_.debug) return;
  report.steps = {.base_tables = nodes.base_tables()};
  report.steps->statements = watch->end();
  if (nodes.node == nullptr) return;
  for (const Node* node : nodes.reads.nodes()) {
    const std::string path =
        state_->snapshot->lease()->path_of(NodeBatch(*node, nodes.reads.fields()));
    report.steps->reads.push_back(node->name + ": " + path);
  }
  // A run filters only as far as it reads, so all keys are counted here.
  if (state_->window) report.steps->after_delta = count_of(*keys);
  report.steps->after_filter = count_of(get_filtered_keys(*keys));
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
