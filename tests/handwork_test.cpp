// An import never undoes in silence what someone did by hand, in either kind of store. All people
// here are made up.
#include "tests/support/stores.hpp"

namespace ehsx::test {
namespace {

using nlohmann::json;

class Handwork : public WorkspaceTest, public testing::WithParamInterface<Kind> {
 protected:
  void SetUp() override {
    if (needs_server(GetParam()) && !has_server()) GTEST_SKIP() << no_server;
    if (needs_server(GetParam())) server.emplace();
    Workspace::create(folder / "w", server ? server->url() : "");
    hand.emplace(server ? server->url() : (folder / "w/incidents.db").string());
    write(
        "incident.csv",
        "incident_id,occurred_on,title\nA,2024-03-01,fall\nB,2024-03-02,cut\nC,2024-03-03,burn\n");
    write("person.csv", "incident_id,node_key,name\nA,1,Ann\nA,2,Bob\nB,1,Cy\n");
    write("injury.csv", "incident_id,parent_key,body_part\nA,1,hand\nA,2,knee\n");
    write("cause.csv", "incident_id,description\nA,oil\nA,haste\n");
    write("hours_worked.csv",
          "location_id,month,Worker type,hours\nP,2024-03,,4120\nP,2024-03,Contractor,500\n");
    EXPECT_EQ(import(), "3 new, 0 edited, 0 gone");
  }

  // The counts, and then each conflict.
  std::string import(const std::string& options = {}) const {
    const Outcome run = shell("ehsx -C w --json import *.csv " + options);
    if (run.status == 1) return run.err;
    const json report = json::parse(run.out);
    std::string text = fmt::format("{} new, {} edited, {} gone", report["new"].dump(),
                                   report["edited"].dump(), report["gone"].dump());
    for (const json& each : report["conflicts"])
      text += fmt::format("; {} {}.{}", each["kind"].get<std::string>(),
                          each["node"].get<std::string>(), each["field"].get<std::string>());
    EXPECT_EQ(run.status, report["conflicts"].empty() ? 0 : 3);
    return text;
  }
  // Also after a purge.
  void expect_lasting(const std::string& conflicts, const std::string& options = {}) const {
    EXPECT_EQ(import(options), "0 new, 0 edited, 0 gone; " + conflicts);
    output_of("ehsx -C w queue purge --before 2100-01-01");
    EXPECT_EQ(import(options), "0 new, 0 edited, 0 gone; " + conflicts);
  }

  std::optional<ServerDatabase> server;
  std::optional<Sql> hand;
};

TEST_P(Handwork, ADeletedIncidentStaysDeletedUntilItIsOverwritten) {
  hand->run("DELETE FROM incident WHERE incident_id = 'A'");
  expect_lasting("deleted incident.root_key", "--snapshot");
  EXPECT_EQ(import("--overwrite"), "1 new, 0 edited, 0 gone");
  EXPECT_EQ(import(), "0 new, 0 edited, 0 gone");
}

TEST_P(Handwork, ADeletedChildStaysDeletedWithItsOwnUntilTheFileAgrees) {
  hand->run("DELETE FROM person WHERE name = 'Bob'; DELETE FROM cause WHERE description = 'haste'");
  expect_lasting("deleted person.node_key; deleted cause.node_key");
  EXPECT_EQ(hand->rows("SELECT body_part FROM injury"), "hand");

  write("person.csv", "incident_id,node_key,name\nA,1,Ann\nB,1,Cy\n");
  write("injury.csv", "incident_id,parent_key,body_part\nA,1,hand\n");
  write("cause.csv", "incident_id,description\nA,oil\nA,ice\n");
  EXPECT_EQ(import(), "0 new, 1 edited, 0 gone");
  write("cause.csv", "incident_id,description\nA,oil\nA,ice\nA,haste\n");
  EXPECT_EQ(import(), "0 new, 1 edited, 0 gone");
}

TEST_P(Handwork, AMovedRowIsNotDoubled) {
  hand->run(
      "UPDATE cause SET root_key = 2 WHERE description = 'oil'; UPDATE injury SET parent_key = 2 "
      "WHERE body_part = 'hand'");
  expect_lasting("value injury.parent_key; deleted cause.node_key");
  write("cause.csv", "incident_id,description\nB,oil\nA,haste\n");
  write("injury.csv", "incident_id,parent_key,body_part\nA,2,hand\nA,2,knee\n");
  EXPECT_EQ(import(), "0 new, 0 edited, 0 gone");
  EXPECT_EQ(hand->rows("SELECT count(*) FROM cause UNION ALL SELECT count(*) FROM injury"), "2; 2");
}

TEST_P(Handwork, APersonWithoutAKeyIsKnownAfterAPurgeHasErasedTheName) {
  remove(folder / "injury.csv");
  write("person.csv", "incident_id,name,job_title\nA,Ann,\nA,Bob,\nB,Cy,\n");
  hand->run(
      "DELETE FROM person WHERE name = 'Cy'; DELETE FROM injury; UPDATE person SET root_key = 3 "
      "WHERE name = 'Bob'");
  expect_lasting("deleted person.node_key; deleted person.node_key");
  EXPECT_EQ(hand->rows("SELECT count(*) FROM change_value WHERE value IN ('Cy', 'Bob')"), "0");
  // Once the file agrees with the move, the row follows the file again.
  for (const std::string job : {"", "Fitter"}) {
    write("person.csv", "incident_id,name,job_title\nA,Ann,\nC,Bob," + job);
    import();
  }
  EXPECT_EQ(hand->rows("SELECT name, job_title FROM person WHERE root_key = 3"), "Bob,Fitter");
}

TEST_P(Handwork, NewIdsUndoNeitherADeletionNorACorrectedId) {
  hand->run(
      "DELETE FROM incident WHERE incident_id = 'B'; UPDATE incident SET incident_id = 'C-2' WHERE "
      "incident_id = 'C'");
  EXPECT_EQ(import("--snapshot --id-prefix N-"),
            "0 new, 1 edited, 0 gone; deleted incident.root_key; value incident.incident_id");
}

TEST_P(Handwork, ACorrectedIdStandsAndItsIncidentGoesOnFollowingTheFile) {
  hand->run("UPDATE incident SET incident_id = 'B-2' WHERE incident_id = 'B'");
  expect_lasting("value incident.incident_id", "--snapshot");
  write("person.csv", "incident_id,node_key,name\nA,1,Ann\nA,2,Bob\nB,1,Cyd\n");
  EXPECT_EQ(import(), "0 new, 1 edited, 0 gone; value incident.incident_id");
  EXPECT_EQ(import("--overwrite"), "0 new, 1 edited, 0 gone");
  EXPECT_EQ(hand->rows("SELECT incident_id FROM incident WHERE root_key = 2"), "B");
}

TEST_P(Handwork, ASnapshotKeepsAnIncidentThatHoldsAny) {
  hand->run(
      "INSERT INTO investigation (root_key, node_key, finding) VALUES (3, 1, 'weeks of work')");
  write("incident.csv", "incident_id,occurred_on,title\nA,2024-03-01,fall\nB,2024-03-02,cut\n");
  expect_lasting("kept incident.root_key", "--snapshot");
  EXPECT_EQ(import("--snapshot --overwrite"), "0 new, 0 edited, 1 gone");
}

TEST_P(Handwork, CorrectedMasterDataStandsUntilTheFileAgrees) {
  hand->run(
      "UPDATE hours_worked SET hours = 41200 WHERE hours = 4120; DELETE FROM hours_worked WHERE "
      "hours = 500");
  expect_lasting("value hours_worked.hours; deleted hours_worked.location_id");
  for (const std::string hours : {"41200", "42000"}) {
    write("hours_worked.csv", "location_id,month,hours\nP,2024-03," + hours);
    EXPECT_EQ(import(), "0 new, 0 edited, 0 gone");
    EXPECT_EQ(hand->rows("SELECT employment_type, CAST(hours AS integer) FROM hours_worked"),
              "employee," + hours);
  }
  EXPECT_THAT(
      output_of("ehsx -C w changes --import last"),
      testing::ContainsRegex("hours_worked P 2024-03-01 employee +update +hours +41200 +42000"));
}

TEST_P(Handwork, ADeletedRowKeepsWhatItHeldUntilAPurge) {
  hand->run(server ? "DELETE FROM incident WHERE incident_id = 'B'; TRUNCATE hours_worked"
                   : "DELETE FROM incident WHERE incident_id = 'B'; REPLACE INTO hours_worked "
                     "VALUES ('P', '2024-03-01', 'contractor', 1)");
  const std::string changes = json::parse(output_of("ehsx -C w --json changes")).dump();
  EXPECT_THAT(changes, AllOf(HasSubstr(R"("title":"cut")"), Not(HasSubstr("Cy"))));
  EXPECT_THAT(output_of("ehsx -C w changes --node hours_worked"),
              testing::ContainsRegex("contractor +delete +hours=500"));
  const std::string kept = "SELECT count(*) FROM change_value WHERE value IN ('Cy', 'cut')";
  EXPECT_EQ(hand->rows(kept), "2");
  output_of("ehsx -C w queue purge --before 2100-01-01");
  EXPECT_EQ(hand->rows(kept), "0");
}

TEST_P(Handwork, AnIncidentUnderANewIdKeepsItAndItsHistory) {
  hand->run("UPDATE incident SET title = 'deep cut' WHERE incident_id = 'B'");
  write(
      "incident.csv",
      "incident_id,occurred_on,title\nA,2024-03-01,fall\nB-9,2024-03-02,cut\nC,2024-03-03,burn\n");
  write("person.csv", "incident_id,node_key,name\nA,1,Ann\nA,2,Bob\nB-9,1,Cy\n");
  EXPECT_EQ(import(), "0 new, 1 edited, 0 gone; value incident.title");
  EXPECT_THAT(output_of("ehsx -C w changes --incident B-9"), HasSubstr("deep cut"));
}

INSTANTIATE_TEST_SUITE_P(Engines, Handwork, testing::Values(Kind::Sqlite, Kind::Postgres),
                         [](const auto& test) { return name_of(test.param); });

}  // namespace
}  // namespace ehsx::test
