// The warehouse follows changes of fields and definitions by itself, and the status says when it
// has not yet.
#include "ehsx/status.hpp"
#include "tests/support/loading.hpp"

namespace ehsx::test {
namespace {

class CatchingUp : public Loading {
 protected:
  void declare(const std::string& settings) {
    write("ehsx.toml", settings);
    output_of("ehsx apply");
  }
  // As "DS01: it gains shift; ". A new Workspace reads ehsx.toml again.
  std::string reloaded(const LoadOptions& options = {}) {
    last = Warehouse(Workspace(folder)).load(options);
    std::string text;
    for (const Reload& each : last.reloaded) text += each.source + ": " + each.reason + "; ";
    return text;
  }
  std::string concerns() const {
    std::string codes;
    for (const Concern& each : status_of(Workspace(folder)).concerns) codes += each.code + ' ';
    return codes;
  }
  void in_warehouse(const std::string& statements) const {
    Sql(folder / "warehouse.db").run(statements);
  }
  int verify() const { return shell("ehsx verify").status; }

  const std::string shift = "node.incident.fields = [{ name = 'shift' }]\n";
  LoadReport last;
};

TEST_F(CatchingUp, ANewFieldReloadsItsDsoAloneAndKeepsLogsViewsAndIndexes) {
  load();
  title("A", "logged");
  load();
  in_warehouse(R"(CREATE VIEW mine AS SELECT * FROM ds01; CREATE INDEX by_type ON ds01 (type);
                  CREATE INDEX by_image ON ds01_log (image))");
  declare(shift);
  sql("UPDATE incident SET shift = 'late'");
  hurt_a("arm");
  EXPECT_EQ(concerns(), "reload ");
  EXPECT_THAT(output_of("ehsx verify", 3), testing::ContainsRegex("ds01 +pending"));
  EXPECT_EQ(reloaded(), "DS01: it gains shift; ");
  EXPECT_EQ(loaded("SELECT shift FROM mine"), "late; late");
  EXPECT_EQ(loaded("SELECT tbl_name FROM sqlite_schema WHERE name LIKE 'by%' ORDER BY 1"),
            "ds01; ds01_log");
  EXPECT_EQ(loaded("SELECT title, shift FROM ds01_log WHERE request = 2 AND image = 'after'"),
            "logged,~");
  EXPECT_EQ(loaded("SELECT body_part FROM ds03_log"), "arm; hand");
  EXPECT_EQ(verify(), 0);
  EXPECT_EQ(concerns() + reloaded(), "");
}

TEST_F(CatchingUp, AFieldThatTurnsPersonalOrIsNoLongerNamedLeavesTheFile) {
  declare(shift + "warehouse.personal = ['DS02.name']");
  reloaded();
  sql("UPDATE incident SET shift = 'Secret'");
  reloaded();
  hurt_a("elbo");
  sql("UPDATE incident SET title = 't'");
  reloaded();
  declare("node.incident.fields = [{ name = 'shift', personal = true }]");
  EXPECT_EQ(concerns(), "held reload reload ");
  EXPECT_EQ(reloaded(), "DS01: it loses shift; DS02: it loses name; ");
  EXPECT_THAT(read_file(folder / "warehouse.db"),
              Not(testing::AnyOf(HasSubstr("Secret"), HasSubstr("Made Up"))));
  EXPECT_EQ(titles(), "A,~; B,t");
}

TEST_F(CatchingUp, AFieldThatLeavesIsErasedFromFreePagesAndFromTheTextsOfFailures) {
  declare(shift);
  output_of("ehsx generate --incidents 3000");
  sql("UPDATE incident SET shift = 'Secret'");
  output_of(
      "ehsx load; ehsx load --init; for i in 1 2; do ehsx generate --changes 5; ehsx load; done");
  declare(shift + "rule.none = { source = 'DS01', require = 'shift IS NULL', field = 'shift' }");
  EXPECT_THAT(shell("ehsx load --init --on-error abort").err, HasSubstr("Secret"));
  declare("node.incident.fields = [{ name = 'shift', personal = true }]");
  reloaded();
  EXPECT_EQ(read_file(folder / "warehouse.db").find("Secret"), std::string::npos);
  EXPECT_THAT(output_of("for n in $(seq 6); do ehsx queue log $n; done"), Not(HasSubstr("Secret")));
}

TEST_F(CatchingUp, ANewDefinitionIsReloadedAndCanBeRolledBack) {
  const auto define = [&](const std::string& condition) {
    write("ehsx.toml",
          "[source.HURT]\nrow_node = 'injury'\nsql = \"SELECT root_key, node_key, body_part FROM "
          "injury WHERE " +
              condition + '"');
  };
  define("body_part = 'hand'");
  reloaded({.sources = {"HURT", "DS01"}});
  define("body_part = 'knee'");
  title("A", "new");
  EXPECT_EQ(reloaded({.sources = {"DS01"}}), "HURT: its definition or its mapping has changed; ");
  EXPECT_EQ(loaded("SELECT body_part FROM hurt") + titles(), "kneeA,new; B,~");
  warehouse.roll_back();
  EXPECT_EQ(loaded("SELECT body_part FROM hurt") + titles(), "handA,~; B,~");
  EXPECT_EQ(concerns(), "rolled_back reload ");
  reloaded();
  EXPECT_EQ(verify(), 0);
}

TEST_F(CatchingUp, AnyInitKeepsTheLastGoodRowsOfAHeldIncident) {
  load();
  sql("UPDATE incident SET country = 'usa!', title = 'bad' WHERE root_key = 1; DELETE FROM injury");
  for (const char* settings : {"", shift.c_str()}) {
    declare(settings);
    reloaded({.init = true});
    EXPECT_EQ(titles() + " / " + parts(), "A,~; B,~ / A,hand");
    EXPECT_EQ(loaded("SELECT sum(injuries) FROM cube"), "1");
  }
  sql("UPDATE incident SET country = 'US'");
  reloaded();
  EXPECT_EQ(titles() + " / " + parts(), "A,bad; B,~ / ");
  EXPECT_EQ(verify(), 0);
}

TEST_F(CatchingUp, AnotherStoreAsksForAnInitWhichKnowsHeldIncidentsByTheirIds) {
  shell("ehsx load DS01");
  output_of(R"x(ehsx -C other init; cp warehouse.db other; sqlite3 other/incidents.db "
    INSERT INTO incident (incident_id, country) VALUES ('X', 'bad'), ('A', 'bad')")x");
  write("other/ehsx.toml", shift);
  EXPECT_THAT(shell("cd other; ehsx apply; ehsx load DS01").err,
              HasSubstr("init needed: ehsx load --init"));
  EXPECT_EQ(shell("ehsx -C other load --init").status, 3);
  EXPECT_EQ(Sql(folder / "other/warehouse.db").rows("SELECT root_key, incident_id, type FROM ds01"),
            "2,A,fire");
}

TEST_F(CatchingUp, ABadRowInAReloadedDsoHoldsItsIncidentInTheOthersToo) {
  load();
  declare(shift);
  sql("UPDATE incident SET country = 'usa!' WHERE root_key = 1");
  hurt_a("arm");
  EXPECT_THAT(failure([&] { reloaded({.on_error = OnError::Abort}); }), HasSubstr("usa!"));
  reloaded();
  EXPECT_EQ(told(last), "1 loaded, 1 new, 0 still");
  EXPECT_EQ(parts(), "A,hand; B,knee");
}

TEST_F(CatchingUp, EditsAndDropsStandWhileTheSourceHasWhatTheyWereFor) {
  sql("INSERT INTO incident (incident_id) VALUES ('C'), ('D'); UPDATE incident SET country = "
      "'usa'");
  load();
  for (const char* id : {"A", "B"}) {
    warehouse.edit({id, {{"country", "UK"}}});
    warehouse.edit({id, {{"country", "US"}}});
  }
  warehouse.retry();
  warehouse.drop({"C"});
  sql("UPDATE incident SET country = 'DE' WHERE incident_id = 'B'");
  declare(shift);
  reloaded({.on_error = OnError::Abort});
  EXPECT_EQ(told(last), "2 loaded, 0 new, 1 still");
  EXPECT_EQ(loaded("SELECT incident_id, country FROM ds01"), "A,US; B,DE");
  EXPECT_THAT(output_of("ehsx verify", 3),
              testing::ContainsRegex("A +edited.*C +dropped.*D +held"));
}

TEST_F(CatchingUp, ADroppedTableComesBack) {
  load();
  for (const char* table : {"ds03", "ds01_log", "ds12_staged", "cube", "location"}) {
    in_warehouse(std::string("DROP TABLE ") + table);
    EXPECT_EQ(concerns(), "reload ") << table;
    EXPECT_EQ(verify(), 3) << table;
    title("A", table);
    load();
    EXPECT_EQ(differences(), "") << table;
  }
}

TEST_F(CatchingUp, ASourceMayLoseItsDeltasAndGainThemAgain) {
  const std::string query =
      "[source.HURT]\nsql = 'SELECT root_key, node_key, body_part FROM injury'\n";
  for (const char* kind :
       {"row_node = 'injury'", "key = ['root_key', 'node_key']", "row_node = 'injury'"}) {
    write("ehsx.toml", query + kind);
    reloaded({.sources = {"HURT"}});
    EXPECT_EQ(loaded("SELECT body_part FROM hurt"), "hand; knee") << kind;
    EXPECT_EQ(concerns(), "") << kind;
  }
}

TEST_F(CatchingUp, AnIncidentThatWaitedForMasterDataOrSettingsLoadsOnceTheyCome) {
  sql("UPDATE incident SET location_id = 'NEW' WHERE root_key = 2");
  hurt_a("spleen");
  load();
  EXPECT_THAT(warehouse.load().requests, testing::IsEmpty());
  sql("INSERT INTO location (location_id) VALUES ('NEW')");
  EXPECT_EQ(load(), "1 loaded, 0 new, 1 still");
  write("ehsx.toml", "warehouse.open_lists = ['body_part']");
  reloaded();
  EXPECT_EQ(parts(), "A,spleen; B,knee");
}

TEST_F(CatchingUp, ALoadDoesNotLetThroughWhatAnotherProgramsRuleHolds) {
  warehouse.add_rule({"DS01", "title", [](const Package&, std::size_t) { return "never"; }});
  load();
  EXPECT_EQ(shell("ehsx load").status, 3);
  EXPECT_EQ(titles(), "");
}

TEST_F(CatchingUp, NoNameOfANodeGetsInTheWayOfAnotherTable) {
  load();
  in_warehouse("CREATE TABLE mine (x)");
  std::string settings;
  const std::vector<std::string> nodes{"audit",    "audit_log", "cube",
                                       "ds01_log", "ehsx_hold", "json_each",
                                       "mine",     "touched",   "training_log"};
  for (const std::string& node : nodes)
    settings += fmt::format("node.{} = {{ parent = 'incident' }}\n", node);
  declare(settings);
  reloaded();
  std::string renamed;
  for (const auto& [source, table] : last.renamed) renamed += table + ' ';
  EXPECT_EQ(renamed, "audit_log_2 cube_2 ds01_log_2 source_ehsx_hold json_each_2 mine_2 ");
  for (const std::string& node : nodes) sql("INSERT INTO " + node + " VALUES (1, 7)");
  reloaded();
  EXPECT_EQ(loaded("SELECT node_key FROM touched UNION ALL SELECT node_key FROM audit_log_2"),
            "7; 7");
  EXPECT_EQ(verify(), 0);
}

TEST_F(CatchingUp, TheStatusIsNotOkUntilALoadHasMadeUpForAnAccident) {
  load();
  shell("sqlite3 warehouse.db '.backup old.db'");
  const std::vector<std::pair<std::string, std::string>> accidents{
      {"cp old.db warehouse.db", "warehouse_behind "},
      {"rm warehouse.db", "warehouse_gone "},
      {"ehsx warehouse rollback", "rolled_back "},
      {"ehsx load --init; ehsx warehouse rollback", "rolled_back "}};
  for (const auto& [accident, concern] : accidents) {
    title("A", accident);
    load();
    shell(accident);
    EXPECT_EQ(concerns(), concern) << accident;
    load();
    EXPECT_EQ(concerns(), "") << accident;
  }
  EXPECT_THAT(output_of("ehsx report rates"), Not(HasSubstr("rolled back")));
  for (const char* damage : {"truncate -s 100000 warehouse.db", "echo text > warehouse.db"}) {
    shell(damage);
    EXPECT_EQ(concerns(), "warehouse_damaged ") << damage;
  }
}

TEST_F(CatchingUp, ARollbackRemembersWhatWasLeftOut) {
  const Outcome run = shell(R"x(mkdir tracker; cd tracker
    sqlite3 app.db "CREATE TABLE event (id INTEGER PRIMARY KEY, event_date DATE);
                    INSERT INTO event VALUES (1, '2024-01-02'), (2, 'soon')"
    ehsx attach app.db --root event; ehsx attach --install; ehsx load
    sqlite3 app.db "UPDATE event SET event_date = iif(id = 1, 'later', '2024-01-03')"
    ehsx load; ehsx warehouse rollback)x");
  ASSERT_EQ(run.status, 0) << run.err;
  const auto held = nlohmann::json::parse(output_of("ehsx -C tracker --json errors list"));
  ASSERT_FALSE(held.empty());
  for (const auto& fault : held) EXPECT_EQ(fault["root_key"], 2);
}

TEST_F(CatchingUp, ARoleEditsNoPersonalValueThatItMayNotSee) {
  write("ehsx.toml", "warehouse.personal = ['DS02.name']");
  hurt_a("elbo");
  reloaded();
  RecordEdit edit{.incident_id = "A", .values = {{"name", "Other"}}, .role = Role{"clerk"}};
  EXPECT_THAT(failure([&] { warehouse.edit(edit); }), HasSubstr("forbidden: field name"));
  EXPECT_THAT(warehouse.interventions(), testing::IsEmpty());
  edit.role->personal = {"person.name"};
  warehouse.edit(edit);
  EXPECT_EQ(warehouse.interventions().at(0).new_value, Value("Other"));
}

TEST_F(CatchingUp, ASignalEndsEvenAnEndlessRule) {
  write("ehsx.toml", R"x([rule.endless]
    source = 'DS01'
    require = '(WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i FROM n) SELECT min(i) FROM n)')x");
  const Outcome run = shell("timeout --preserve-status -k 60 0.5 ehsx load");
  EXPECT_NE(run.status, 128 + 9);
  EXPECT_THAT(run.err, Not(HasSubstr("loaded")));
}

}  // namespace
}  // namespace ehsx::test
