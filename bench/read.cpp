// The read path through the library, beside its floor.
#include <SQLiteCpp/SQLiteCpp.h>
#include <benchmark/benchmark.h>

#include <future>
#include <ranges>

#include "base/cores.hpp"
#include "base/fail.hpp"
#include "bench/stores.hpp"
#include "db/sqlite/joint_read.hpp"
#include "db/sqlite/pages/tree_walk.hpp"
#include "extractors/keys.hpp"
#include "extractors/plan.hpp"
#include "store/mass_read.hpp"
#include "store/sqlite/stored_node.hpp"

namespace ehsx::bench {
namespace {

using Work = std::function<std::size_t()>;  // returns the rows

void add(const std::string& name, const Work& work, const Work& cells = {}) {
  benchmark::RegisterBenchmark(
      name.c_str(),
      [=](benchmark::State& state) {
        bench_store();
        std::size_t rows = 0;
        while (state.KeepRunning()) rows = work();
        state.counters["rows"] = static_cast<double>(rows);
        if (!cells) return;
        state.counters["per_cell"] = {
            static_cast<double>(cells()),
            benchmark::Counter::kIsIterationInvariantRate | benchmark::Counter::kInvert};
      })
      ->Unit(benchmark::kMillisecond)
      ->UseRealTime();
}

std::size_t extract(const DataSource& source, const ExtractOptions& options) {
  IncidentExtractor extractor(bench_store(), options);
  std::size_t rows = 0;
  while (const auto package = extractor.extract(source)) rows += package->size();
  return rows;
}

// The floor of a mass read: on all cores, it gets the pages and finds their rows, and decodes no
// cell.
std::size_t walk_only(const Plan& plan) {
  const StoreLayout& layout = *layout_of(bench_store());
  const JointRead read = begin_joint_read(bench_store().file(), usable_cores());
  const Key share = read.connections[0]->integer("SELECT max(root_key) FROM incident") /
                        std::ssize(read.connections) +
                    1;
  const auto walk_part = [&](std::size_t part) {
    const KeyRanges ranges{
        {static_cast<Key>(part) * share, static_cast<Key>(part + 1) * share - 1}};
    std::size_t rows = 0;
    for (const Node* node : plan.reads.nodes()) {
      const std::vector<Tree> trees = trees_of(*read.connections[part], node->name);
      const Tree& tree =
          *find_stored(layout, trees, NodeBatch(*node, plan.reads.fields()).fields()).value().rows;
      TreeWalk(*read.pages.at(part))
          .run({tree.root, tree.is_index, tree.cells.size(), ranges}, [&](RowBlock block) {
            rows += node == plan.node ? block.keys.size() : 0;
            return true;
          });
    }
    return rows;
  };
  std::vector<std::future<std::size_t>> parts(read.connections.size());
  for (std::size_t i = 0; i < parts.size(); ++i)
    parts[i] = std::async(std::launch::async, walk_part, i);
  std::size_t rows = 0;
  for (auto& part : parts) rows += part.get();
  return rows;
}

// Those of its node, and of the other nodes in the incidents that have such a row.
std::size_t cells_to_read(const Plan& plan) {
  const auto store = open_reader(bench_store());
  const auto rows_of = [&](const Node& node, const KeyRanges& ranges) {
    NodeBatch keys(node, {});
    keys.read(*store, ranges, std::numeric_limits<std::size_t>::max());
    return std::ranges::to<std::vector>(keys.root_keys());
  };
  const KeyRanges incidents = ranges_of(rows_of(*plan.node, {store->all_root_keys().value()}));
  std::size_t cells = 0;
  for (const Node* node : plan.reads.nodes())
    cells +=
        rows_of(*node, incidents).size() * NodeBatch(*node, plan.reads.fields()).fields().size();
  return cells;
}

// How such an extractor is usually written: prepared statements, and a query for each incident.
std::size_t query_per_incident(const Node& node) {
  SQLite::Database database(bench_store().file().string());
  SQLite::Statement roots(database,
                          "SELECT root_key, incident_id, occurred_on, location_id FROM incident");
  SQLite::Statement children(
      database, fmt::format("SELECT * FROM {} WHERE root_key = ?", sql_name(node.name)));
  std::vector<std::string> cells(node.fields.size());
  std::size_t rows = 0;
  while (roots.executeStep()) {
    children.bind(1, roots.getColumn(0).getInt64());
    for (; children.executeStep(); ++rows) {
      for (std::size_t i = 0; i < cells.size(); ++i)
        cells[i] = children.getColumn(static_cast<int>(i)).getText();
    }
    children.reset();
  }
  return rows;
}

std::size_t delta_keys(const Plan& plan) {
  const auto snapshot = take_snapshot(layout_of(bench_store()), 0);
  const ChangeWindow window = log_of(*snapshot->lease())->since(one_percent_ago());
  return find_delta(*snapshot, window, *plan.node, plan.interest).changed.size();
}

std::size_t filtered_keys(const std::string& line) {
  const auto snapshot = take_snapshot(layout_of(bench_store()), 1);
  const Snapshot::Lease store = snapshot->lease();
  return count_keys(
      Filter(parse_selection({line}), Catalog::standard().at("DS01"), Model::standard())
          .narrow(*store, {store->all_root_keys().value()}));
}

const bool registered = [] {
  for (const DataSource* source : Catalog::standard().search("DS*")) {
    add(
        "mass_read/" + source->name, [=] { return extract(*source, {}); },
        [=] { return cells_to_read(Plan(*source, Model::standard(), {})); });
  }
  for (const char* name : {"DS01", "DS03"}) {
    const DataSource* const source = &Catalog::standard().at(name);
    const Plan plan(*source, Model::standard(), {});
    add("walk_only/" + source->name, [=] { return walk_only(plan); });
    add("query_per_incident/" + source->name, [=] { return query_per_incident(*plan.node); });
    add("delta_keys/" + source->name, [=] { return delta_keys(plan); });
    add("delta/" + source->name, [=] {
      return extract(*source, {.update_mode = UpdateMode::Delta, .since = one_percent_ago()});
    });
  }
  for (const char* line : {"location_id=US-10", "title=*ladder*", "injury.body_part=ear"}) {
    add(fmt::format("filtered_keys/{}", line), [=] { return filtered_keys(line); });
  }
  return true;
}();

}  // namespace
}  // namespace ehsx::bench
