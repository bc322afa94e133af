// The law: an init followed by its deltas equals a fresh full run.
#include <fmt/core.h>

#include <thread>

#include "ehsx/generate.hpp"
#include "tests/support/editor.hpp"
#include "tests/support/receiver.hpp"

namespace ehsx::test {
namespace {

// With a seed.
class DeltaLaw : public CustomTest, public testing::WithParamInterface<std::tuple<Kind, unsigned>> {
 protected:
  void SetUp() override {
    if (needs_server(kind) && !has_server()) GTEST_SKIP() << no_server;
    Transaction transaction(store);
    generate_incidents(transaction, 12, seed);
    transaction.commit();

    add_custom_rows();
    tested = std::make_unique<TestedStore>(kind, workspace);
    catalog = tested->catalog;

    std::vector<DataSource> sources;
    for (const DataSource* source : catalog.search("*")) {
      if (source->has_deltas()) sources.push_back(*source);
    }
    subscribe(catalog.at("ZSQL"), {.select = parse_selection({"injuries<1"})});
    // With a message type, the law covers which rows there are, and the fields that it lists.
    for (const char* name : {"DS12", "ZSQL", "DS03"}) {
      DataSource pointed = catalog.at(name);
      pointed.message_type = {"M", {"occurred_on"}};
      subscribe(pointed, {.select = parse_selection({"status!=void"}), .fields = {"occurred_on"}});
    }
    const std::vector<std::vector<std::string>> selections{
        {"status=open", "status=closed"},
        {"injury.body_part=hand"},
        {"person.treatment!=none", "occurred_on>=2019-03-10"},
        {"incident_id=X*", "absence.kind!=away"}};
    for (const DataSource& source : sources) {
      subscribe(source, {.max_size = 1, .fields = {"*"}});
      const auto& selection = selections[(seed + receivers.size() / 2) % selections.size()];
      subscribe(source, {.max_size = 3, .select = parse_selection(selection)});
    }
  }

  void subscribe(const DataSource& source, ExtractOptions options) {
    options.on_left_out = [](const LeftOut&) {};
    receivers.emplace_back(source, options);
  }

  void edit_through_the_api(unsigned round) {
    if (tested->is_attached() ||
        Sql(tested->database).rows("SELECT count(*) FROM incident WHERE source = 'generate'") ==
            "0")
      return;
    Transaction transaction(tested->workspace.store());
    generate_changes(transaction, 3, round);
    transaction.commit();
  }

  void take_and_compare(bool confirm) {
    const IncidentExtractor snapshot(tested->workspace.store(), {.threads = 1 + seed % 3});
    for (Receiver& receiver : receivers) {
      receiver.take(snapshot, confirm);
      const Rows full = receiver.full_run(snapshot);
      ASSERT_EQ(receiver.by_row, full) << receiver.name();
      ASSERT_EQ(receiver.by_incident, full) << receiver.name();
    }
  }

  void expect_nothing_more() {
    const IncidentExtractor snapshot(tested->workspace.store(), {});
    for (Receiver& receiver : receivers) EXPECT_THAT(receiver.take(snapshot), testing::IsEmpty());
  }

  const Kind kind = std::get<Kind>(GetParam());
  const unsigned seed = std::get<unsigned>(GetParam());
  std::unique_ptr<TestedStore> tested;
  std::vector<Receiver> receivers;
};

TEST_P(DeltaLaw, HoldsAfterRandomEdits) {
  SqlEditor editor(*tested, seed);
  // The server refuses more of the edits, and takes longer over each round.
  const unsigned rounds = kind == Kind::Sqlite ? 30 : 12;
  for (unsigned round = 0; round < rounds && !HasFailure(); ++round) {
    SCOPED_TRACE(round);
    take_and_compare(/*confirm=*/round % 4 != 3);
    for (unsigned edits = 1 + round % 3 * 240 / rounds; edits > 0; --edits) editor.edit();
    if (round % 2 == 0) edit_through_the_api(round);
  }
  take_and_compare(true);
  expect_nothing_more();
}

// On PostgreSQL there are three, whose transactions overlap each other and the runs.
TEST_P(DeltaLaw, HoldsWithWritersRunning) {
  std::vector<std::jthread> writers(needs_server(kind) ? 3 : 1);
  for (unsigned i = 0; i < writers.size(); ++i) {
    writers[i] = std::jthread([&, i](const std::stop_token& stop) {
      for (SqlEditor editor(*tested, seed + 100 * i); !stop.stop_requested();) {
        needs_server(kind) ? editor.edit_in_transactions() : editor.edit();
        // Otherwise the log of a slower store grows faster than so many subscribers can read it.
        if (kind != Kind::Sqlite)
          std::this_thread::sleep_for(std::chrono::milliseconds{3 + 10 * i});
      }
    });
  }
  for (int round = 0; round < 6 && !HasFailure(); ++round) take_and_compare(true);
  writers.clear();
  take_and_compare(true);
  expect_nothing_more();
}

std::string name_with_seed(const testing::TestParamInfo<DeltaLaw::ParamType>& test) {
  return name_of(std::get<Kind>(test.param)) + std::to_string(std::get<unsigned>(test.param));
}

INSTANTIATE_TEST_SUITE_P(Default, DeltaLaw,
                         testing::Combine(testing::Values(Kind::Sqlite),
                                          testing::Range(1U, is_sanitized ? 2U : 7U)),
                         name_with_seed);
INSTANTIATE_TEST_SUITE_P(Others, DeltaLaw,
                         testing::Combine(testing::Values(Kind::Postgres, Kind::AttachedSqlite,
                                                          Kind::AttachedPostgres),
                                          testing::Range(1U, is_sanitized ? 2U : 3U)),
                         name_with_seed);

// Enough rows and change documents for many chunks, and for the look-up to use several threads.
TEST_F(WorkspaceTest, TheDeltaLawHoldsAcrossChunks) {
  sql("WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 15000)"
      " INSERT INTO incident (root_key, incident_id, status) SELECT i * 3, i, 'open' FROM n;"
      "INSERT INTO cause (root_key, node_key) SELECT root_key, 1 FROM incident");
  Receiver receiver(Catalog::standard().at("DS08"),
                    {.max_size = 999, .select = parse_selection({"status=open"})});
  receiver.take(IncidentExtractor(store, {.threads = 3}));
  sql("UPDATE cause SET node_key = 2; UPDATE incident SET status = 'closed' WHERE root_key % 7 = 0;"
      "DELETE FROM incident WHERE root_key % 2 = 0");
  const IncidentExtractor snapshot(store, {.threads = 3});
  EXPECT_EQ(receiver.take(snapshot).size(), 15000U);
  EXPECT_TRUE(receiver.by_row == receiver.full_run(snapshot));
  EXPECT_TRUE(receiver.by_incident == receiver.by_row);
}

// Each commit sets the first and the last incident alike, so a mix of two states would show.
TEST_F(WorkspaceTest, AllThreadsReadOneSnapshot) {
  sql("WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 2000)"
      " INSERT INTO incident (incident_id, injured_count) SELECT i, 0 FROM n");
  const std::jthread other([&](const std::stop_token& stop) {
    Sql connection(store.file());
    while (!stop.stop_requested()) {
      connection.run(
          "UPDATE incident SET injured_count = injured_count + 1 WHERE root_key IN (1, 2000)");
    }
  });
  for (int run = 0; run < 40; ++run) {
    const Package all = IncidentExtractor(store, {.threads = 4}).ex_ds01_incidents().value();
    ASSERT_EQ(all.column("injured_count").get<Key>(0), all.column("injured_count").get<Key>(1999));
  }
}

}  // namespace
}  // namespace ehsx::test
