// Instants keep their microseconds, from each kind of store to each receiver.

#include <algorithm>

#include "tests/support/stores.hpp"

namespace ehsx::test {
namespace {

TEST(Instant, IsSpeltWithTheDecimalsThatItNeeds) {
  const auto respelt = [](const char* text) {
    return to_string(parse_value(Type::Timestamp, text).value_or("refused"));
  };
  for (const char* text : {"2024-03-01T08:00:10Z", "2024-03-01T08:00:07.9Z",
                           "1969-12-31T23:59:59.000001Z", "9999-12-31T23:59:59.999999Z"})
    EXPECT_EQ(respelt(text), text);
  EXPECT_EQ(respelt("2024-03-01T08:00:10.000Z"), "2024-03-01T08:00:10Z");
  for (const char* text : {"2024-03-01T08:00:07.Z", "2024-03-01T08:00:07.1234567Z",
                           "2024-03-01T08:00:07,9Z", "2024-03-01T08:00:07.9xZ"})
    EXPECT_EQ(respelt(text), "refused");
}

class Instants : public WorkspaceTest, public testing::WithParamInterface<Kind> {
 protected:
  void SetUp() override {
    if (needs_server(GetParam()) && !has_server()) GTEST_SKIP() << no_server;
    Transaction transaction(store);
    for (const auto& [id, second] :
         {std::pair{"A", "07"}, {"B", "07.000001"}, {"C", "07.9"}, {"D", "08"}}) {
      Incident incident(id, {{"occurred_on", "2024-03-01"},
                             {"occurred_at", fmt::format("2024-03-01T08:00:{}Z", second)}});
      transaction.save(incident);
    }
    transaction.commit();
    tested.emplace(GetParam(), workspace);
  }

  std::string chosen_by(const std::vector<std::string>& selection) const {
    IncidentExtractor extractor(tested->workspace.store(), {.select = parse_selection(selection)});
    std::string ids;
    while (const auto package = extractor.ex_ds01_incidents()) {
      for (std::size_t row = 0; row < package->size(); ++row)
        ids += package->column("incident_id").get<std::string_view>(row);
    }
    std::ranges::sort(ids);
    return ids;
  }

  std::optional<TestedStore> tested;
};

TEST_P(Instants, AreSelectedInTheirOrder) {
  EXPECT_EQ(chosen_by({"occurred_at>2024-03-01T08:00:07Z"}), "BCD");
  EXPECT_EQ(chosen_by({"occurred_at<2024-03-01T08:00:07.9Z"}), "AB");
  EXPECT_EQ(chosen_by({"occurred_at=2024-03-01T08:00:07Z"}), "A");
  EXPECT_EQ(chosen_by({"occurred_at=2024-03-01T08:00:07.900Z"}), "C");
  EXPECT_EQ(chosen_by({"occurred_at=2024-03-01T08:00:07Z..2024-03-01T08:00:07.5Z"}), "AB");
  EXPECT_EQ(chosen_by({"occurred_at=*07.9Z"}), "C");
}

// So many are searched by halves.
TEST_P(Instants, AndOtherValuesAreSelectedByManyRanges) {
  const auto with_others = [](std::vector<std::string> lines, const char* other) {
    for (int i = 10; i < 50; ++i) lines.push_back(fmt::format(fmt::runtime(other), i));
    return lines;
  };
  EXPECT_EQ(
      chosen_by(with_others({"occurred_at=2024-03-01T08:00:07.000001Z..2024-03-01T08:00:07.5Z",
                             "occurred_at=2024-03-01T08:00:07.4Z..2024-03-01T08:00:07.9Z"},
                            "occurred_at=20{0}-01-01T00:00:00Z..20{0}-02-01T00:00:00Z")),
      "BC");
  EXPECT_EQ(chosen_by(with_others({"incident_id!=B..C", "incident_id!=B..B"},
                                  "incident_id!=a{0}..a{0}z")),
            "AD");
  EXPECT_EQ(chosen_by(with_others({}, "injured_count={0}0..{0}1")), "");
  EXPECT_EQ(chosen_by(with_others({}, "injured_count!={0}0..{0}1")), "ABCD");
}

TEST_P(Instants, ReachTheWarehouseThroughADelta) {
  const std::string ehsx = "ehsx -C " + tested->workspace.folder().string();
  output_of(ehsx + " load");
  const Model& model = Model::standard();
  Sql(tested->database)
      .run(fmt::format("UPDATE {} SET {} = '2024-03-01T08:00:07.25Z' WHERE {} = 'A'",
                       tested->table(model.root()), tested->column(model.field("occurred_at")),
                       tested->column(model.field("incident_id"))));
  EXPECT_THAT(output_of(fmt::format("{0} load; {0} verify; {0} changes --field occurred_at", ehsx)),
              HasSubstr(":00:07.25"));
  Sql warehouse(tested->workspace.folder() / "warehouse.db");
  EXPECT_EQ(warehouse.rows("SELECT substr(occurred_at, 18) FROM ds01 ORDER BY incident_id"),
            "07.25Z; 07.000001Z; 07.9Z; 08Z");
  EXPECT_EQ(warehouse.rows("PRAGMA integrity_check"), "ok");
}

INSTANTIATE_TEST_SUITE_P(Stores, Instants,
                         testing::Values(Kind::Sqlite, Kind::Postgres, Kind::AttachedSqlite,
                                         Kind::AttachedPostgres),
                         [](const auto& test) { return name_of(test.param); });

using OwnInstants = WorkspaceTest;

TEST_F(OwnInstants, HaveOneSpellingInTheStore) {
  for (const char* time :
       {"07.90Z", "07.0Z", "07.Z", "07.1234567Z", "07.9", "07.x9Z", "07Z9Z", "61.5Z"}) {
    EXPECT_THAT(
        writer.refusal(fmt::format(
            "INSERT INTO incident (incident_id, occurred_at) VALUES ('A', '2024-03-01T08:00:{}')",
            time)),
        HasSubstr("occurred_at must be"))
        << time;
  }
}

TEST_F(OwnInstants, AreImportedIntoAStoreThatTookOnlyWholeSeconds) {
  fs::create_directory(folder / "old");
  Sql old(write("old/incidents.db", ""));
  old.run(read_file(EHSX_SOURCE_DIR "/tests/formats/incidents-2.sql"));
  write("incident.csv",
        "incident_id,occurred_at\nX,2024-03-01T08:00:07.9Z\nY,2024-03-01 10:00:07.25+02:00\n");
  output_of("ehsx -C old apply && ehsx -C old import incident.csv");
  old.run("INSERT INTO incident (incident_id, occurred_at) VALUES ('Z', '2024-03-01T08:00:07.5Z')");
  EXPECT_EQ(old.rows("SELECT substr(occurred_at, 12) FROM incident WHERE incident_id IN ('X', 'Y', "
                     "'Z') ORDER BY incident_id"),
            "08:00:07.9Z; 08:00:07.25Z; 08:00:07.5Z");
  EXPECT_EQ(old.rows("PRAGMA integrity_check"), "ok");
}

TEST_F(OwnInstants, ReachAPostgresReceiver) {
  if (!has_server()) GTEST_SKIP() << no_server;
  const ServerDatabase receiver;
  sql("INSERT INTO incident (incident_id, occurred_at) VALUES ('A', "
      "'2024-03-01T08:00:07.000001Z')");
  output_of("ehsx extract DS01 --out " + receiver.url());
  EXPECT_EQ(
      Sql(receiver.url()).rows("SELECT occurred_at = '2024-03-01 08:00:07.000001Z' FROM ds01"),
      "t");
}

}  // namespace
}  // namespace ehsx::test
