// What capture costs another program that writes with prepared statements and SQLite's defaults.
#include <SQLiteCpp/SQLiteCpp.h>
#include <benchmark/benchmark.h>

#include "bench/stores.hpp"

namespace ehsx::bench {
namespace {

constexpr std::int64_t bulk_rows = 100'000;

// With argument 0, the same tables without their triggers.
struct Writer {
  explicit Writer(const benchmark::State& state) {
    if (state.range(0) != 0) return;
    database.exec(
        database
            .execAndGet("SELECT group_concat('DROP TRIGGER ' || name, ';') FROM sqlite_schema"
                        " WHERE type = 'trigger'")
            .getString());
  }

  void insert_each(const char* insert) {
    SQLite::Transaction transaction(database);
    SQLite::Statement statement(database, insert);
    for (std::int64_t i = 0; i < bulk_rows; ++i) {
      statement.bind(1, ++last_key);
      statement.exec();
      statement.reset();
    }
    transaction.commit();
  }

  void insert_incidents() {
    insert_each(
        "INSERT INTO incident (incident_id, occurred_on, location_id, category, status, title, "
        "description)"
        " VALUES (1000000000 + ?, '2024-01-02', 'DE-01', 'incident', 'open', 'Slipped beside the "
        "pallet',"
        " 'The worker was moving the pallet at the start of the shift. The floor around it was "
        "wet.')");
  }

  Scratch scratch;
  SQLite::Database database{scratch.workspace.store().file().string(), SQLite::OPEN_READWRITE};
  std::int64_t last_key = 0;
};

void bulk_incidents(benchmark::State& state) {
  Writer writer(state);
  while (state.KeepRunning()) writer.insert_incidents();
}

// The narrowest rows there are, so the worst case.
void bulk_injuries(benchmark::State& state) {
  Writer writer(state);
  while (state.KeepRunning())
    writer.insert_each("INSERT INTO injury VALUES (?, 1, 1, 'injury', 'cut', 'hand', 'left', 1)");
}

void bulk_update(benchmark::State& state) {
  Writer writer(state);
  writer.insert_incidents();
  while (state.KeepRunning())
    writer.database.exec("UPDATE incident SET status = iif(status = 'open', 'void', 'open')");
}

void bulk_delete(benchmark::State& state) {
  Writer writer(state);
  while (state.KeepRunning()) {
    state.PauseTiming();
    writer.insert_incidents();
    state.ResumeTiming();
    writer.database.exec("DELETE FROM incident WHERE TRUE");
  }
}

void one_edit(benchmark::State& state) {
  Writer writer(state);
  writer.insert_incidents();
  SQLite::Statement update(
      writer.database,
      "UPDATE incident SET injured_count = ?1 WHERE root_key = 1 + ?1 * 7919 % 100000");
  while (state.KeepRunning()) {
    update.bind(1, ++writer.last_key);
    update.exec();
    update.reset();
  }
}

void with_and_without(benchmark::internal::Benchmark* each) {
  each->ArgName("triggers")->Arg(0)->Arg(1)->UseRealTime()->Unit(benchmark::kMillisecond);
}

BENCHMARK(bulk_incidents)->Apply(with_and_without);
BENCHMARK(bulk_injuries)->Apply(with_and_without);
BENCHMARK(bulk_update)->Apply(with_and_without);
BENCHMARK(bulk_delete)->Apply(with_and_without);
BENCHMARK(one_edit)->Apply(with_and_without);

}  // namespace
}  // namespace ehsx::bench
