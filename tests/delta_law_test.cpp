// The law: an init followed by its deltas equals a fresh full run.
#include <fmt/core.h>

#include <random>
#include <thread>

#include "ehsx/generate.hpp"
#include "tests/support/custom.hpp"
#include "tests/support/receiver.hpp"

namespace ehsx::test {
namespace {

// Edits as a careless program would make them. Keys come from so few that they often collide.
class SqlEditor {
 public:
  SqlEditor(const Store& store, unsigned seed)
      : model_(store.model()), connection_(store.file()), random_(seed) {}

  void edit() {
    connection_.run(fmt::format("PRAGMA foreign_keys = {}; PRAGMA recursive_triggers = {}",
                                below(2), below(2)));
    const std::string refusal = connection_.refusal(statement());
    if (!refusal.empty()) {
      EXPECT_THAT(refusal, HasSubstr("UNIQUE constraint"));
    }
  }

 private:
  unsigned below(std::size_t count) { return static_cast<unsigned>(random_() % count); }
  std::string one_of(const std::vector<std::string>& words) { return words[below(words.size())]; }
  std::string root() { return std::to_string(1 + below(14)); }
  std::string key() { return std::to_string(1 + below(3)); }

  // Two in three are rows that DS03, DS12 and the selections depend on.
  const Node& node() {
    const auto& nodes = model_.nodes();
    return nodes[below(below(3) == 0 ? nodes.size() : 4)];
  }

  std::string value(const Field& field) {
    if (field.name == "root_key") return root();
    if (field.index < field.node->key_count) return key();
    if (field.name == "incident_id") return "'X-" + root() + "'";
    if (below(4) == 0) return "NULL";
    switch (field.type) {
      case Type::Date: return one_of({"'2019-03-01'", "'2019-03-20'", "'2024-02-29'"});
      case Type::Timestamp: return "'2024-02-29T01:02:03Z'";
      case Type::Boolean: return one_of({"0", "1"});
      case Type::Text: break;
      default: return key();
    }
    if (field.name == "kind") return one_of({"'away'", "'restricted'"});
    if (field.name == "treatment") return one_of({"'none'", "'medical'"});
    return field.name == "status" ? one_of({"'open'", "'closed'", "'void'"})
                                  : one_of({"'hand'", "''", "'x'"});
  }

  std::string assignment(const Node& table) {
    const std::vector<std::string> weighty{"status", "body_part", "treatment", "incident_id",
                                           "recordable"};
    const Field* field = below(3) == 0 ? table.find(one_of(weighty)) : nullptr;
    if (field == nullptr)
      field = &table.fields[below(below(2) == 0 ? table.key_count : table.fields.size())];
    return fmt::format(
        "{} = {}",
        field->name == "root_key" && table.is_root() ? one_of({"root_key", "rowid"}) : field->name,
        value(*field));
  }

  std::string statement() {
    const Node& table = node();
    const std::string policy = one_of({"", "OR REPLACE", "OR REPLACE", "OR IGNORE", "OR FAIL"});
    std::string where = "root_key " + (below(8) == 0 ? "% 5 = " + key() : "= " + root());
    if (!table.is_root() && below(3) > 0) where += " AND node_key = " + key();
    const unsigned kind = below(10);
    if (kind == 0) return fmt::format("DELETE FROM {} WHERE {}", table.name, where);
    if (kind < 6) {
      const std::string first = assignment(table);
      return fmt::format("UPDATE {} {} SET {}, {} WHERE {}", policy, table.name, first,
                         assignment(table), where);
    }
    std::string values;
    for (const Field& field : table.fields) values += (values.empty() ? "" : ", ") + value(field);
    const std::string upsert = kind == 6 ? "ON CONFLICT DO UPDATE SET " + assignment(table) : "";
    return fmt::format("INSERT {} INTO {} VALUES ({}) {}", policy, table.name, values, upsert);
  }

  const Model& model_;
  Sql connection_;
  std::mt19937 random_;
};

class DeltaLaw : public CustomTest, public testing::WithParamInterface<unsigned> {
 protected:
  DeltaLaw() {
    Transaction transaction(store);
    generate_incidents(transaction, 12, GetParam());
    transaction.commit();

    add_custom_rows();

    std::vector<DataSource> sources;
    for (const DataSource* source : catalog.search("*")) {
      if (source->has_deltas()) sources.push_back(*source);
    }
    receivers.emplace_back(catalog.at("ZSQL"),
                           ExtractOptions{.select = parse_selection({"injuries<1"})});
    // With a message type, the law covers which rows there are, and the fields that it lists.
    for (const char* name : {"DS12", "ZSQL", "DS03"}) {
      DataSource pointed = catalog.at(name);
      pointed.message_type = {"M", {"occurred_on"}};
      receivers.emplace_back(pointed, ExtractOptions{.select = parse_selection({"status!=void"}),
                                                     .fields = {"occurred_on"}});
    }
    const std::vector<std::vector<std::string>> selections{
        {"status=open", "status=closed"},
        {"injury.body_part=hand"},
        {"person.treatment!=none", "occurred_on>=2019-03-10"},
        {"incident_id=X*", "absence.kind!=away"}};
    for (const DataSource& source : sources) {
      receivers.emplace_back(source, ExtractOptions{.max_size = 1, .fields = {"*"}});
      const auto& selection = selections[(GetParam() + receivers.size() / 2) % selections.size()];
      receivers.emplace_back(source,
                             ExtractOptions{.max_size = 3, .select = parse_selection(selection)});
    }
  }

  void edit_through_the_api(unsigned seed) {
    if (rows("SELECT count(*) FROM incident WHERE source = 'generate'") == "0") return;
    Transaction transaction(store);
    generate_changes(transaction, 3, seed);
    transaction.commit();
  }

  void take_and_compare(bool confirm) {
    const IncidentExtractor snapshot(store, {.threads = 1 + GetParam() % 3});
    for (Receiver& receiver : receivers) {
      receiver.take(snapshot, confirm);
      const Rows full = receiver.full_run(snapshot);
      ASSERT_EQ(receiver.by_row, full) << receiver.name();
      ASSERT_EQ(receiver.by_incident, full) << receiver.name();
    }
  }

  void expect_nothing_more() {
    const IncidentExtractor snapshot(store, {});
    for (Receiver& receiver : receivers) EXPECT_THAT(receiver.take(snapshot), testing::IsEmpty());
  }

  std::vector<Receiver> receivers;
};

TEST_P(DeltaLaw, HoldsAfterRandomEdits) {
  SqlEditor editor(store, GetParam());
  for (unsigned round = 0; round < 30 && !HasFailure(); ++round) {
    SCOPED_TRACE(round);
    take_and_compare(/*confirm=*/round % 4 != 3);
    for (unsigned edits = 1 + round % 3 * 8; edits > 0; --edits) editor.edit();
    if (round % 2 == 0) edit_through_the_api(round);
  }
  take_and_compare(true);
  expect_nothing_more();
}

TEST_P(DeltaLaw, HoldsWithAWriterRunning) {
  std::jthread other([&](const std::stop_token& stop) {
    SqlEditor editor(store, GetParam());
    while (!stop.stop_requested()) editor.edit();
  });
  for (int round = 0; round < 6 && !HasFailure(); ++round) take_and_compare(true);
  other = {};
  take_and_compare(true);
  expect_nothing_more();
}

INSTANTIATE_TEST_SUITE_P(Seeds, DeltaLaw, testing::Range(1U, is_sanitized ? 3U : 9U));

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
