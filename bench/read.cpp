// The read path through the library, beside what SQLite alone takes.
#include <SQLiteCpp/SQLiteCpp.h>
#include <benchmark/benchmark.h>

#include <future>

#include "base/cores.hpp"
#include "base/fail.hpp"
#include "bench/stores.hpp"
#include "extractors/keys.hpp"
#include "extractors/plan.hpp"
#include "store/mass_read.hpp"

namespace ehsx::bench {
namespace {

using Work = std::function<std::size_t()>;  // returns the rows

void add(const std::string& name, const Work& work, std::size_t fields = 0) {
  benchmark::RegisterBenchmark(
      name.c_str(),
      [=](benchmark::State& state) {
        bench_store();
        std::size_t rows = 0;
        while (state.KeepRunning()) rows = work();
        state.counters["rows"] = static_cast<double>(rows);
        if (fields == 0) return;
        state.counters["per_cell"] = {
            static_cast<double>(rows * fields),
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

// Runs `scan` on each table that `plan` reads, a key range for each core. Counts the plan's rows.
template <class Scan>
std::size_t on_all_cores(const Plan& plan, Scan scan) {
  const auto taken = take_snapshot(layout_of(bench_store()), usable_cores());
  Snapshot& snapshot = *taken;
  const RootKeys keys{.all = snapshot.lease()->all_root_keys()};
  const std::uint64_t share = keys.bound() / snapshot.threads() + 1;
  std::vector<std::future<std::size_t>> parts;
  parts.reserve(snapshot.threads());
  for (std::size_t i = 0; i < snapshot.threads(); ++i) {
    parts.push_back(std::async(std::launch::async, [&, i] {
      const auto store = snapshot.lease();
      const KeyRanges range = keys.take(keys.all.value().low + static_cast<Key>(i * share), share);
      std::size_t rows = 0;
      for (const Node* node : plan.reads.nodes()) {
        rows = scan(dynamic_cast<SqliteConnection&>(store->sql()), *node,
                    store->rows_in(*node, plan.reads.fields(), range, RangeClause::Order::ByKey));
      }
      return rows;
    }));
  }
  std::size_t rows = 0;
  for (auto& part : parts) rows += part.get();
  return rows;
}

// Walks the rows and reads no value.
std::size_t step_only(const Plan& plan) {
  return on_all_cores(plan, [](SqliteConnection& database, const Node&, const RangeClause& rows) {
    return static_cast<std::size_t>(
        database.integer("SELECT count(*) " + rows.sql, rows.arguments));
  });
}

// SQLite also unpacks each cell, and nothing is done with it.
std::size_t unpack_only(const Plan& plan) {
  return on_all_cores(plan,
                      [&](SqliteConnection& database, const Node& node, const RangeClause& rows) {
                        std::vector<std::string> columns;
                        for (const Field* field : plan.reads.fields()) {
                          if (field->node == &node) columns.push_back(sql_name(field->name));
                        }
                        std::size_t count = 0;
                        database.scan(fmt::format("SELECT emit({}) {}", join(columns), rows.sql),
                                      rows.arguments, [&](auto) { return ++count > 0; });
                        return count;
                      });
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
  const auto store = open_reader(bench_store());
  return count_keys(
      Filter(parse_selection({line}), Catalog::standard().at("DS01"), Model::standard())
          .narrow(*store, {store->all_root_keys().value()}));
}

const bool registered = [] {
  for (const DataSource* source : Catalog::standard().search("DS*")) {
    add(
        "mass_read/" + source->name, [=] { return extract(*source, {}); },
        Plan(*source, Model::standard(), {}).structure->size());
  }
  for (const char* name : {"DS01", "DS03"}) {
    const DataSource* const source = &Catalog::standard().at(name);
    const Plan plan(*source, Model::standard(), {});
    add("step_only/" + source->name, [=] { return step_only(plan); });
    add("unpack_only/" + source->name, [=] { return unpack_only(plan); });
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
