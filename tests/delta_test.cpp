// Changes in, rows out.
#include "tests/support/fixture.hpp"

namespace ehsx::test {
namespace {

class Delta : public WorkspaceTest {
 protected:
  Delta() {
    sql("INSERT INTO incident (root_key, incident_id, status) VALUES (1, 'A', 'open'), (2, 'B', "
        "'open');"
        "INSERT INTO person (root_key, node_key) VALUES (1, 1), (1, 2), (1, 3), (2, 1);"
        "INSERT INTO injury (root_key, node_key, parent_key) VALUES (1, 1, 1), (1, 2, 2), (2, 1, "
        "1)");
  }

  const ExtractOptions open_only{.select = parse_selection({"status=open"})};
};

TEST_F(Delta, ATransactionThatStaysOpenAcrossOneIsInTheNext) {
  init("DS01");
  sql("BEGIN; UPDATE incident SET incident_id = 'A2' WHERE root_key = 1");
  EXPECT_EQ(delta(), "");
  sql("COMMIT");
  EXPECT_EQ(delta(), "U 1.0 A2");
  EXPECT_EQ(delta(), "");
}

TEST_F(Delta, WhatHappensDuringAnInitIsInTheFirstOne) {
  ExtractOptions options{.max_size = 1, .update_mode = UpdateMode::Init, .fields = {"title"}};
  IncidentExtractor running(store, options);
  running.ex_ds01_incidents();
  sql("INSERT INTO incident (incident_id) VALUES ('C'); UPDATE incident SET title = 't' WHERE "
      "root_key = 1;"
      "DELETE FROM incident WHERE root_key = 2");
  EXPECT_EQ(running.ex_ds01_incidents().value().column("incident_id").value(0), Value("B"));
  EXPECT_FALSE(running.ex_ds01_incidents());
  EXPECT_EQ(
      extract("DS01",
              {.update_mode = UpdateMode::Delta, .fields = {"title"}, .since = running.position()}),
      "U 1.0 A t; D 2.0 B; U 3.0 C ~");
}

TEST_F(Delta, ADeletedIncidentLeavesEveryDataSource) {
  for (const Node& node : Model::standard().nodes()) {
    if (node.is_root()) continue;
    sql("INSERT OR IGNORE INTO " + node.name +
        (node.is_grandchild() ? " (root_key, node_key, parent_key) VALUES (2, 1, 1)"
                              : " (root_key, node_key) VALUES (2, 1)"));
  }
  const Position before = IncidentExtractor(store, {}).position();
  sql("DELETE FROM incident WHERE root_key = 2");
  for (const DataSource* source : Catalog::standard().search("DS*")) {
    EXPECT_EQ(extract(source->name, {.update_mode = UpdateMode::Delta, .since = before}),
              source->name == "DS01" ? "D 2.0 B" : "D 2.1 B");
  }
}

TEST_F(Delta, PersonsGoFromThreeToOneToNone) {
  init("DS02");
  sql("DELETE FROM person WHERE root_key = 1 AND node_key <> 2");
  EXPECT_EQ(delta(), "D 1.1 A; U 1.2 A; D 1.3 A");
  sql("DELETE FROM person WHERE root_key = 1");
  EXPECT_EQ(delta(), "D 1.2 A");
}

TEST_F(Delta, InjuriesGoWithTheirPerson) {
  init("DS03");
  sql("DELETE FROM person WHERE root_key = 1 AND node_key = 1");
  EXPECT_EQ(delta(), "D 1.1 A; U 1.2 A");
}

TEST_F(Delta, AnIncidentLeavesTheSelectionAndComesBackWhole) {
  EXPECT_EQ(init("DS03", open_only), "U 1.1 A; U 1.2 A; U 2.1 B");
  sql("UPDATE incident SET status = 'closed' WHERE root_key = 1");
  EXPECT_EQ(delta(), "D 1.1 A; D 1.2 A");
  sql("UPDATE incident SET status = 'open' WHERE root_key = 1");
  EXPECT_EQ(delta(), "U 1.1 A; U 1.2 A");
}

TEST_F(Delta, AnIncidentThatStaysOutsideTheSelectionSendsNothing) {
  sql("UPDATE incident SET status = 'closed' WHERE root_key = 1");
  init("DS03", open_only);
  sql("UPDATE incident SET incident_id = 'A2' WHERE root_key = 1; DELETE FROM injury WHERE "
      "node_key = 2;"
      "INSERT INTO incident (root_key, incident_id, status) VALUES (3, 'C', 'closed');"
      "INSERT INTO person (root_key, node_key) VALUES (3, 1);"
      "INSERT INTO injury (root_key, node_key, parent_key) VALUES (3, 1, 1)");
  EXPECT_EQ(delta(), "");
}

TEST_F(Delta, AnIncidentDisplacedByReplaceIsDeleted) {
  init("DS03");
  sql("REPLACE INTO incident (incident_id) VALUES ('B')");
  EXPECT_EQ(delta(), "D 2.1 B");
  init("DS01");
  sql("UPDATE OR REPLACE incident SET incident_id = 'A' WHERE incident_id = 'B'");
  EXPECT_EQ(delta(), "D 1.0 A; U 3.0 A");
}

TEST_F(Delta, AMoveIsSentForBothIncidents) {
  init("DS03", {.fields = {"parent_key"}});
  sql("UPDATE person SET root_key = 2, node_key = 7 WHERE root_key = 1 AND node_key = 1");
  EXPECT_EQ(delta(), "D 1.1 A; U 1.2 A 2; U 2.1 B 1; U 2.2 B 7");
}

TEST_F(Delta, AFieldThatIsNeitherReadNorSelectedOnSendsNothing) {
  init("DS03", {.fields = {"side"}});
  sql("UPDATE incident SET title = 't', occurred_on = '2024-01-01'; UPDATE person SET job_title = "
      "'j';"
      "UPDATE injury SET nature = 'cut'; INSERT INTO cost (root_key, node_key) VALUES (1, 1)");
  EXPECT_EQ(delta(), "");
  sql("UPDATE injury SET side = 'left' WHERE node_key = 2");
  EXPECT_EQ(delta(), "U 1.1 A ~; U 1.2 A left");
}

TEST_F(Delta, APersonalFieldCountsOnlyIfItWasAskedFor) {
  for (const char* source : {"DS02", "DS12"}) {
    init(source, {.fields = {"*"}});
    sql("UPDATE person SET name = NULL");
    sql("UPDATE person SET name = 'N' WHERE root_key = 2");
    EXPECT_EQ(delta(), "");
    init(source, {.fields = {"name"}});
    sql("UPDATE person SET name = 'M' WHERE root_key = 2");
    EXPECT_EQ(delta(), "U 2.1 B M");
  }
}

TEST_F(Delta, ACaseThatIsNoLongerRecordableIsDeleted) {
  init("DS12");
  sql("UPDATE person SET recordable = 0 WHERE root_key = 2");
  EXPECT_EQ(delta(), "D 2.1 B");
}

TEST_F(Delta, OrphansComeOnceTheirParentDoes) {
  init("DS03");
  sql("INSERT INTO injury (root_key, node_key, parent_key) VALUES (9, 1, 1);"
      "INSERT INTO person (root_key, node_key) VALUES (9, 1)");
  EXPECT_EQ(delta(), "");
  sql("INSERT INTO incident (root_key, incident_id) VALUES (9, 'Z')");
  EXPECT_EQ(delta(), "U 9.1 Z");
}

TEST_F(Delta, AnEmptyInitSendsOnlyWhatChangesAfterIt) {
  EXPECT_EQ(init("DS01", {.update_mode = UpdateMode::InitEmpty}), "");
  sql("UPDATE incident SET incident_id = 'B2' WHERE root_key = 2");
  EXPECT_EQ(delta(), "U 2.0 B2");
}

// Berlin had 02:30 at 00:30 and at 01:30 UTC on that day. The stamps are even put out of order.
TEST_F(Delta, NoClockDecidesWhatIsSent) {
  ASSERT_EQ(shell("TZ=Europe/Berlin ehsx extract DS01 --mode init").status, 0);
  const auto edit_at = [&](const std::string& key, const std::string& time) {
    sql("UPDATE incident SET title = '" + time + "' WHERE root_key = " + key +
        ";"
        "UPDATE change_document SET changed_at = julianday('" +
        time + "') WHERE new_value = '" + time + "'");
  };
  edit_at("1", "2024-10-27 01:30");
  EXPECT_EQ(output_of("TZ=Asia/Tokyo ehsx extract DS01 --mode delta | cut -d, -f4"),
            "incident_id\nA\n");
  edit_at("2", "2024-10-27 00:30");
  EXPECT_EQ(output_of("TZ=America/Lima ehsx extract DS01 --mode delta | cut -d, -f4"),
            "incident_id\nB\n");
}

TEST_F(Delta, ARestoredStoreIsNoticedEvenOnceItsNumbersHaveCaughtUp) {
  sql("VACUUM INTO '" + (folder / "backup.db").string() + "'");
  sql("UPDATE incident SET title = 'lost'");
  init("DS01");
  ASSERT_EQ(shell("sqlite3 incidents.db '.restore backup.db'").status, 0);
  EXPECT_THAT(failure([&] { delta(); }), AllOf(HasSubstr("init_needed"), HasSubstr("restored")));
  sql("UPDATE incident SET title = 'other', severity = 'low'");
  EXPECT_THAT(failure([&] { delta(); }), AllOf(HasSubstr("init_needed"), HasSubstr("restored")));
}

TEST_F(Delta, DeletedChangeDocumentsAreNoticed) {
  init("DS01");
  sql("UPDATE incident SET title = 't'; DELETE FROM change_document WHERE root_key = 1 AND field = "
      "'title'");
  EXPECT_THAT(failure([&] { delta(); }), HasSubstr("init_needed: change documents between"));
}

TEST_F(Delta, ADroppedTriggerIsNoticedAndAnInitPutsItBack) {
  init("DS01");
  sql("DROP TRIGGER ehsx_incident_update_title");
  EXPECT_THAT(failure([&] { delta(); }),
              HasSubstr("init_needed: the trigger ehsx_incident_update_title"));
  ASSERT_EQ(shell("ehsx extract DS01 --mode init").status, 0);
  EXPECT_THAT(failure([&] { delta(); }), HasSubstr("init_needed"));
  sql("UPDATE incident SET title = 'seen' WHERE root_key = 1");
  EXPECT_THAT(output_of("ehsx extract DS01 --mode delta"), HasSubstr("seen"));
}

TEST_F(Delta, ARebuiltTableIsNoticed) {
  init("DS11");
  const std::string table = rows("SELECT sql FROM sqlite_schema WHERE name = 'cost'");
  sql("PRAGMA legacy_alter_table = ON; ALTER TABLE cost RENAME TO old_cost;" + table);
  EXPECT_THAT(failure([&] { delta(); }), HasSubstr("init_needed"));
  init("DS11");
  sql("INSERT INTO cost (root_key, node_key) VALUES (1, 1)");
  EXPECT_EQ(delta(), "U 1.1 A");
}

TEST_F(Delta, AUsersTriggerThatRewritesTheIdHidesNoReplace) {
  sql("CREATE TRIGGER mine AFTER INSERT ON incident BEGIN"
      " UPDATE incident SET incident_id = upper(incident_id) WHERE root_key = new.root_key; END");
  init("DS01");
  sql("REPLACE INTO incident (incident_id) VALUES ('A')");
  EXPECT_EQ(delta(), "D 1.0 A; U 3.0 A");
}

TEST_F(Delta, TheIdOfADeletedIncidentIsAlwaysUtf8) {
  init("DS01");
  sql("INSERT INTO incident (incident_id) VALUES (CAST(x'4de46c' AS TEXT)); DELETE FROM incident "
      "WHERE root_key = 3");
  EXPECT_EQ(delta(), "D 3.0 M\ufffdl");
}

TEST_F(Delta, APositionIsNotGivenWhilePackagesAreLeft) {
  IncidentExtractor extractor(store, {.max_size = 1});
  extractor.ex_ds01_incidents();
  EXPECT_THAT(failure([&] { extractor.position(); }), HasSubstr("DS01 has packages left"));
  extractor.ex_ds01_incidents();
  EXPECT_EQ(failure([&] { extractor.position(); }), "no error");
}

TEST_F(WorkspaceTest, AChildThatCannotFollowItsIncidentIsDeletedDownstream) {
  sql("INSERT INTO incident (incident_id) VALUES ('A');"
      "INSERT INTO investigation (root_key, node_key) VALUES (1, 1), (2, 7)");
  EXPECT_EQ(init("DS07"), "U 1.1 A");
  sql("UPDATE OR IGNORE incident SET root_key = 2");
  EXPECT_EQ(delta(), "D 1.1 A; U 2.7 A");
}

}  // namespace
}  // namespace ehsx::test
