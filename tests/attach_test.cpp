// Attaching to a database of the user's. The conformance suite and the delta law cover it too.
#include "ehsx/warehouse.hpp"
#include "tests/support/stores.hpp"

namespace ehsx::test {
namespace {

// Integer, text and composite keys, in SQL that both engines read.
constexpr const char* their_tables = R"(
CREATE TABLE site (id integer PRIMARY KEY, name text);
CREATE TABLE "SafetyEvent" (id integer PRIMARY KEY, "RefNo" varchar(20) UNIQUE, happened_at timestamp,
  site_id integer REFERENCES site, state text, summary text, crew integer, reported_by text);
CREATE TABLE involved (badge text PRIMARY KEY, event integer REFERENCES "SafetyEvent" ON DELETE CASCADE,
  full_name text, shoe_size integer);
CREATE TABLE injuries (id integer PRIMARY KEY, badge text NOT NULL REFERENCES involved ON DELETE CASCADE, part text);
CREATE TABLE expenses (event integer REFERENCES "SafetyEvent" ON DELETE CASCADE, line integer, amount numeric,
  PRIMARY KEY (event, line));
CREATE TABLE approvals (event integer, line integer, step integer, note text, PRIMARY KEY (event, line, step),
  FOREIGN KEY (event, line) REFERENCES expenses ON DELETE CASCADE);
CREATE TABLE review (event integer PRIMARY KEY REFERENCES "SafetyEvent" ON DELETE CASCADE, verdict text);
CREATE TABLE tags (event integer REFERENCES "SafetyEvent", tag text);
CREATE INDEX by_event ON involved (event);
INSERT INTO site VALUES (1, 'North');
INSERT INTO "SafetyEvent" VALUES (7, 'E-7', '2024-03-31 23:30:00', 1, 'Open', 'slip', 3, 'Secret Ana'),
  (8, NULL, '2024-04-02 08:00:00', 1, 'closed', 'fall', NULL, NULL);
INSERT INTO involved VALUES ('Secret badge', 7, 'Secret Bo', 44);
INSERT INTO injuries VALUES (1, 'Secret badge', 'Hand');
INSERT INTO expenses VALUES (7, 1, 12.5), (8, 1, 3);
INSERT INTO approvals VALUES (7, 1, 1, 'fine');
INSERT INTO review VALUES (7, 'avoidable');
)";

class Attached : public WorkspaceTest, public testing::WithParamInterface<Kind> {
 protected:
  void SetUp() override {
    if (needs_server(GetParam()) && !has_server()) GTEST_SKIP() << no_server;
    if (needs_server(GetParam())) server = std::make_unique<ServerDatabase>();
    database = server ? server->url() : (folder / "theirs.db").string();
    theirs = std::make_unique<Sql>(database);
    theirs->run(their_tables);
    if (!server) theirs->run("PRAGMA foreign_keys = ON");
  }

  void attach(const std::string& more = {}) const {
    output_of("ehsx -C w attach " + database + " --root safetyevent " + more);
  }

  // Without the header, and with a semicolon after each row.
  std::string take(const std::string& arguments, const std::string& columns = "1-") const {
    return output_of(
        fmt::format("ehsx -C w extract {} | tail -n +2 | tr -d '\\r' | cut -d, -f{} | tr '\\n' ';'",
                    arguments, columns));
  }

  void edit_mapping(const std::string& from, const std::string& to) const {
    std::string text = read_file(folder / "w/store.toml");
    write("w/store.toml", text.replace(text.find(from), from.size(), to));
  }

  std::string everything() const {
    return theirs->rows(server ? "SELECT relname FROM pg_class UNION ALL SELECT proname FROM "
                                 "pg_proc UNION ALL SELECT tgname FROM pg_trigger ORDER BY 1"
                               : "SELECT sql FROM sqlite_schema ORDER BY 1") +
           theirs->rows(R"(SELECT * FROM "SafetyEvent" ORDER BY 1)");
  }

  std::unique_ptr<ServerDatabase> server;
  std::string database;
  std::unique_ptr<Sql> theirs;
};

TEST_P(Attached, IsDraftedFromItsForeignKeysAndReadAtOnce) {
  const std::string before = everything();
  const Outcome drafted = shell("ehsx -C w attach " + database + " --root safetyevent");
  EXPECT_THAT(drafted.err, AllOf(HasSubstr("injuries has no index on badge"),
                                 Not(HasSubstr("involved has no"))));
  EXPECT_THAT(read_file(folder / "w/store.toml"),
              HasSubstr("# tags is left out: it has no primary key"));
  EXPECT_EQ(take("DS01 --fields occurred_on,location_id,status,title,crew"),
            "U,7,0,E-7,2024-03-31,1,open,slip,3;U,8,0,8,2024-04-02,1,closed,fall,;");
  EXPECT_EQ(take("DS01 --select status=open --fields occurred_at", "5"),
            server ? "2024-03-31T14:30:00Z;" : "2024-03-31T23:30:00Z;");
  EXPECT_EQ(take("DS03 --fields body_part"), "U,7,1,E-7,hand;");
  EXPECT_EQ(take("DS11 --select 'cost.amount>4' --fields amount"), "U,7,1,E-7,12.50;");
  EXPECT_EQ(take("approvals --select approvals.step=1 --fields parent_key,note", "4-"),
            "E-7,1,fine;");
  EXPECT_EQ(take("review --fields verdict"), "U,7,1,E-7,avoidable;");
  EXPECT_EQ(take("MD01", "2,4"), "1,North;");
  EXPECT_EQ(take("DS05"), "");
  EXPECT_EQ(take("DS02 --fields name,badge", "5-"), "Secret Bo,Secret badge;");
  write("w/ehsx.toml", "source.theirs.table = 'SafetyEvent'\nsource.parts.code_list = 'side'");
  EXPECT_THAT(
      output_of("ehsx -C w extract '*' --out all; ehsx -C w extract parts; cat all/*/*.csv"),
      AllOf(HasSubstr("slip"), HasSubstr("left"), Not(HasSubstr("Secret"))));
  EXPECT_EQ(everything(), before);
}

TEST_P(Attached, TakesTextForAFlagIfItSaysYesOrNo) {
  theirs->run(
      "ALTER TABLE involved ADD fatality text DEFAULT 'Y'; ALTER TABLE involved ADD recordable "
      "text DEFAULT 'ask'");
  attach();
  EXPECT_EQ(take("DS02 --fields fatality,recordable", "5-"), "true,;");
}

TEST_P(Attached, GetsOnlyTheDdlThatItWasShownAndCanBeRidOfIt) {
  const std::string before = everything();
  attach();
  EXPECT_THAT(shell("ehsx -C w extract DS01 --mode init").err, HasSubstr("ehsx attach --install"));
  const std::string ddl = output_of("ehsx -C w attach");
  EXPECT_EQ(everything(), before);
  EXPECT_EQ(output_of("ehsx -C w attach --install"), ddl);
  EXPECT_EQ(output_of("ehsx -C w attach --install"), "");
  for (const char* command :
       {"generate --incidents 1", "import " EHSX_SOURCE_DIR "/data/sample/incident.csv"})
    EXPECT_THAT(shell(std::string("ehsx -C w ") + command).err,
                HasSubstr("never writes to your own tables"));
  edit_mapping("summary", "gone");
  output_of("ehsx -C w attach --remove");
  EXPECT_EQ(everything(), before);
  edit_mapping("gone", "summary");
  theirs->run(ddl);
  EXPECT_EQ(take("DS03 --mode init", "4"), "E-7;");
}

TEST_P(Attached, FollowsAGrandchildThatKnowsOnlyItsParent) {
  attach("--install");
  take("DS03 --mode init --fields body_part");
  theirs->run("UPDATE involved SET event = 8");
  EXPECT_EQ(take("DS03 --mode delta"), "D,7,1,E-7,;U,8,1,8,hand;");
  theirs->run("UPDATE injuries SET part = 'eye'");
  EXPECT_THAT(output_of("ehsx -C w changes --incident 8"),
              testing::ContainsRegex("injury 1 +update +body_part +Hand +eye"));
  EXPECT_EQ(take("DS03 --mode delta"), "U,8,1,8,eye;");
  theirs->run(R"(DELETE FROM "SafetyEvent" WHERE id = 8)");
  EXPECT_EQ(take("DS03 --mode delta"), "D,8,1,8,;");
  EXPECT_EQ(take("DS03 --mode delta"), "");
}

TEST_P(Attached, TakesARowThatIsMarkedAsDeletedForGone) {
  theirs->run(
      R"(ALTER TABLE "SafetyEvent" ADD deleted_at timestamp; ALTER TABLE involved ADD is_deleted boolean)");
  attach();
  edit_mapping(R"({ name = "body_part")",
               R"({ name = "side", value = "left" }, { name = "body_part")");
  output_of("ehsx -C w attach --install");
  take("DS03 --mode init --fields side");
  for (const auto& [change, delta] : std::vector<std::pair<std::string, std::string>>{
           {"involved SET is_deleted = TRUE", "D,7,1,E-7,;"},
           {"involved SET is_deleted = FALSE", "U,7,1,E-7,left;"},
           {R"("SafetyEvent" SET deleted_at = '2025-01-01')", "D,7,1,E-7,;"}}) {
    theirs->run("UPDATE " + change);
    EXPECT_EQ(take("DS03 --mode delta"), delta);
  }
  EXPECT_EQ(take("DS01"), "");
}

TEST_P(Attached, FollowsRowsWithCompositeKeys) {
  attach("--install");
  output_of("ehsx -C w load");
  theirs->run(
      "INSERT INTO approvals VALUES (8, 1, 1, 'a'), (8, 1, 2, 'b'); DELETE FROM expenses WHERE "
      "event = 7;"
      "UPDATE approvals SET step = 11 WHERE step = 2; DELETE FROM review");
  output_of(
      "ehsx -C w load; ehsx -C w verify; ehsx -C w queue purge --before 2999-01-01; ehsx -C w "
      "load; ehsx -C w status");
  EXPECT_EQ(Sql(folder / "w/warehouse.db").rows("SELECT step FROM approvals ORDER BY 1"), "1; 11");
}

TEST_P(Attached, ReportsACellOfTheWrongTypeAndLoadsTheOtherIncidents) {
  attach("--install");
  theirs->run(
      fmt::format("UPDATE expenses SET amount = '{}' WHERE event = 7", server ? "NaN" : "a lot"));
  const Outcome load = shell("ehsx -C w load");
  EXPECT_EQ(load.status, 3);
  EXPECT_THAT(load.err, AllOf(HasSubstr("incident 'E-7' is left out of DS11: cost.amount at id 7"),
                              HasSubstr("expenses.amount")));
  Sql warehouse(folder / "w/warehouse.db");
  EXPECT_EQ(warehouse.rows("SELECT root_key FROM ds11"), "8");
  EXPECT_THAT(output_of("ehsx -C w verify", 3), testing::ContainsRegex("E-7 +held +cost.amount"));
  EXPECT_EQ(shell("ehsx -C w extract DS11").status + shell("ehsx -C w load").status +
                shell("ehsx -C w status").status,
            9);
  EXPECT_THAT(output_of("ehsx -C w errors list; ehsx -C w report costs 2>&1"),
              AllOf(HasSubstr("left out: cost.amount"), HasSubstr("Missing: 1 incident")));
  EXPECT_THAT(failure([&] { IncidentExtractor(Store(folder / "w"), {}).ex_ds11_costs(); }),
              HasSubstr("bad_data: cost.amount at id 7"));
  Warehouse stack{Workspace(folder / "w")};
  EXPECT_EQ(stack.faults({}, {.offset = 1}).size() + 1, stack.faults().size());
  EXPECT_EQ(stack.faults({}, {.limit = 0}).size(), 0U);
  theirs->run("UPDATE expenses SET amount = 1 WHERE event = 7");
  output_of("ehsx -C w load; ehsx -C w verify");
  EXPECT_EQ(warehouse.rows("SELECT root_key FROM ds11 ORDER BY 1"), "7; 8");
}

TEST_P(Attached, BringsBackAnIncidentWhoseFlagIsCorrectedWhateverItsMessageType) {
  attach();
  edit_mapping(R"(name = "title")", R"(name = "significant")");
  write(
      "w/ehsx.toml",
      "message_type.M.fields = ['status']\nsource.alerts = { like = 'DS01', message_type = 'M' }");
  theirs->run(R"(UPDATE "SafetyEvent" SET summary = 'No' WHERE id = 8)");
  output_of("ehsx -C w attach --install");
  EXPECT_THAT(output_of("ehsx -C w extract alerts --mode init --fields significant", 3),
              testing::EndsWith("significant\r\nU,8,0,8,false\r\n"));
  theirs->run(R"(UPDATE "SafetyEvent" SET summary = 'Y' WHERE id = 7)");
  EXPECT_EQ(take("alerts --mode delta"), "U,7,0,E-7,true;");
}

TEST_P(Attached, NeedsAnInitAfterAMigrationOrAnEditOfTheMapping) {
  attach("--install");
  take("DS01 --mode init");
  edit_mapping(R"("Open" = "open")", R"("Open" = "void")");
  EXPECT_THAT(shell("ehsx -C w extract DS01 --mode delta").err,
              HasSubstr("has changed its meaning"));
  take("DS01 --mode init");
  theirs->run(
      "CREATE TABLE rebuilt (id integer PRIMARY KEY, badge text, part text); INSERT INTO rebuilt "
      "SELECT * FROM injuries;"
      "DROP TABLE injuries; ALTER TABLE rebuilt RENAME TO injuries");
  EXPECT_THAT(shell("ehsx -C w extract DS01 --mode delta").err, HasSubstr("init needed"));
  EXPECT_THAT(output_of("ehsx -C w status", 3), HasSubstr("ehsx attach --install"));
  output_of("ehsx -C w attach --install");
  EXPECT_THAT(shell("ehsx -C w extract DS01 --mode delta").err, HasSubstr("init needed"));
  take("DS01 --mode init");
  theirs->run(
      R"(ALTER TABLE "SafetyEvent" RENAME summary TO headline; UPDATE "SafetyEvent" SET headline = 'still works')");
  EXPECT_THAT(
      shell("ehsx -C w extract DS01").err,
      testing::ContainsRegex("store.toml line [0-9]+: SafetyEvent has no column 'summary'"));
}

TEST_P(Attached, SaysWhatIsWrongWithAMapping) {
  EXPECT_THAT(shell("ehsx -C w attach " + database + " --root events").err,
              HasSubstr("there is no table 'events'; there are"));
  EXPECT_FALSE(fs::exists(folder / "w"));
  attach();
  const std::string good = read_file(folder / "w/store.toml");
  for (const auto& [from, to, message] : std::vector<std::array<std::string, 3>>{
           {R"(name = "title")", R"(name = "titel")",
            "incident has no field 'titel'; to add one, give it a type"},
           {R"(name = "title")", R"(name = "status")", "status has a column already"},
           {"node_key = \"line\"", "", "node_key must name the columns"},
           {"node_key = \"badge\"", "node_key = \"full_name\"", "unique by itself"},
           {"format = 1", "format = 2", "upgrade ehsx"}}) {
    edit_mapping(from, to);
    EXPECT_THAT(shell("ehsx -C w extract DS01").err, HasSubstr(message));
    write("w/store.toml", good);
  }
  theirs->run("INSERT INTO injuries VALUES (2, 'Secret badge', 'Hand')");
  edit_mapping("node_key = \"id\"", "node_key = \"part\"");
  EXPECT_THAT(shell("ehsx -C w extract DS03").err,
              HasSubstr("two rows of injuries have the same key"));
}

INSTANTIATE_TEST_SUITE_P(Engines, Attached,
                         testing::Values(Kind::AttachedSqlite, Kind::AttachedPostgres),
                         [](const auto& test) { return name_of(test.param); });

using AttachedFile = Attached;

TEST_P(AttachedFile, IsDraftedWithManyNamesInOtherLettersAndAForeignKeyToNothing) {
  theirs->run(
      "CREATE TABLE plants (name); ALTER TABLE \"SafetyEvent\" ADD location_id REFERENCES plants");
  for (std::string name = "я"; name.size() <= 80; name += "я")
    theirs->run("ALTER TABLE review ADD " + name + " text");
  attach();
  EXPECT_THAT(read_file(folder / "w/store.toml"), HasSubstr("\"x_40\""));
}

TEST_P(AttachedFile, IsReadFromPythonWithoutCapture) {
  if (is_sanitized) GTEST_SKIP() << "Python has no sanitizer";
  attach();
  EXPECT_THAT(output_of("PYTHONPATH=$(dirname " EHSX_PROGRAM
                        ")/lib/ehsx /usr/bin/python3 -Bc \"import ehsx; print(ehsx.Extract('w', "
                        "'DS01').position)\""),
              testing::StartsWith("uncaptured"));
}

TEST_P(AttachedFile, SeesWhatReplaceRemovesByAnyUniqueIndex) {
  theirs->run(
      R"(CREATE UNIQUE INDEX folded ON "SafetyEvent" (lower(summary) DESC) WHERE summary NOT NULL;
                 CREATE UNIQUE INDEX caseless ON "SafetyEvent" (reported_by COLLATE NOCASE))");
  attach("--install");
  take("DS01 --mode init");
  theirs->run(
      R"(REPLACE INTO "SafetyEvent" (id, summary, reported_by) VALUES (9, 'FALL', 'SECRET ANA'))");
  EXPECT_EQ(take("DS01 --mode delta", "1,4"), "D,E-7;D,8;U,9;");
}

TEST_P(AttachedFile, LogsOnlyRowsThatAnIndexHasAndKnowsItsDefaults) {
  theirs->run(
      R"sql(CREATE TABLE "e (new)" (id TEXT PRIMARY KEY, slot TEXT NOT NULL DEFAULT 'main', lead);
    CREATE UNIQUE INDEX one_lead ON "e (new)" (upper(slot) /* ) */) WHERE (lead = 1);
    CREATE TABLE causes (id INTEGER PRIMARY KEY, e INTEGER REFERENCES "e (new)");
    INSERT INTO "e (new)" VALUES ('1', 'MAIN', 1), ('2', 'main', 0))sql");
  output_of("ehsx -C w attach theirs.db --root 'e (new)' --install");
  take("DS08 --mode init");
  take("DS01 --mode init");
  theirs->run(
      R"sql(REPLACE INTO "e (new)" VALUES ('3', NULL, 1); INSERT INTO causes VALUES (1, 3))sql");
  EXPECT_EQ(theirs->rows("SELECT root_key FROM ehsx_change_document WHERE operation = 'R'"), "1");
  EXPECT_THAT(take("DS01 --mode delta", "1,4"), AllOf(HasSubstr("D,1;"), HasSubstr("U,3;")));
  EXPECT_EQ(take("DS08 --mode delta", "1,4"), "U,3;");
}

TEST_P(AttachedFile, MayHaveBytesForKeys) {
  theirs->run(
      "CREATE TABLE e (id BLOB PRIMARY KEY, title TEXT) WITHOUT ROWID; CREATE TABLE causes (id "
      "INTEGER PRIMARY KEY, e REFERENCES e);"
      "INSERT INTO e VALUES (x'00ff0102030405060708090a0b0c0d0e', 'a'); INSERT INTO causes SELECT "
      "1, id FROM e");
  output_of("ehsx -C w attach theirs.db --root e --install");
  EXPECT_EQ(take("DS08 --mode init", "1,4"), "U,00FF0102030405060708090A0B0C0D0E;");
  theirs->run("DELETE FROM causes; DELETE FROM e");
  EXPECT_EQ(take("DS08 --mode delta", "1,4"), "D,00FF0102030405060708090A0B0C0D0E;");
}

INSTANTIATE_TEST_SUITE_P(Sqlite, AttachedFile, testing::Values(Kind::AttachedSqlite));

using AttachedServer = Attached;

TEST_P(AttachedServer, ServesFullRunsToARoleThatMayOnlyRead) {
  const std::string reader = server->role("other");
  theirs->run("GRANT SELECT ON ALL TABLES IN SCHEMA public TO " + reader);
  Sql("postgresql://").run("ALTER ROLE " + reader + " SET default_transaction_read_only = on");
  database = server->url("other");
  attach();
  EXPECT_EQ(take("DS03 --threads 2", "4"), "E-7;");
  EXPECT_EQ(IncidentExtractor(Store(folder / "w"), {}).position().token, "uncaptured");
  EXPECT_THAT(shell("ehsx -C w --json attach --install").err, HasSubstr("forbidden"));
  theirs->run(R"(ALTER TABLE "SafetyEvent" ENABLE ROW LEVEL SECURITY)");
  EXPECT_THAT(shell("ehsx -C w extract DS01").err, HasSubstr("row-level security"));
}

// The injury's own trigger could see only the incident that its person is about to leave.
TEST_P(AttachedServer, FindsTheIncidentOfAGrandchildWhoseParentMovedMeanwhile) {
  attach("--install");
  take("DS03 --mode init --fields body_part");
  Sql slow(database);
  slow.run("BEGIN; INSERT INTO injuries VALUES (2, 'Secret badge', 'eye')");
  theirs->run("UPDATE involved SET event = 8");
  take("DS03 --mode delta");
  slow.run("COMMIT");
  EXPECT_EQ(take("DS03 --mode delta"), "U,8,1,8,hand;U,8,2,8,eye;");
}

TEST_P(AttachedServer, NoticesARenamedLabelOfAnEnumAndOutlivesItsDatabase) {
  theirs->run(
      R"(CREATE TYPE stage AS ENUM ('Open', 'closed'); ALTER TABLE "SafetyEvent" ALTER state TYPE stage USING state::stage;
                 ALTER TABLE expenses ALTER amount TYPE money)");
  attach("--install");
  EXPECT_EQ(take("DS11 --fields amount", "5"), "12.50;3.00;");
  output_of("ehsx -C w load");
  theirs->run("ALTER TYPE stage RENAME VALUE 'Open' TO 'void'");
  EXPECT_THAT(shell("ehsx -C w load").err, HasSubstr("DS01 was reloaded"));
  server.reset();
  output_of("ehsx -C w report costs; ehsx -C w errors list; ehsx -C w queue requests");
  EXPECT_THAT(output_of("ehsx -C w status", 3), HasSubstr("ATTENTION"));
}

TEST_P(AttachedServer, MayBePartitionedAndInAnotherSchema) {
  theirs->run(
      "CREATE SCHEMA app; CREATE TABLE app.e (id integer PRIMARY KEY, title text) PARTITION BY "
      "RANGE (id);"
      "CREATE TABLE app.low PARTITION OF app.e FOR VALUES FROM (0) TO (10); CREATE TABLE app.rest "
      "PARTITION OF app.e DEFAULT");
  output_of("ehsx -C w attach " + database + " --root app.e --install");
  take("DS01 --mode init");
  theirs->run(
      "INSERT INTO app.low VALUES (1, 'a'), (2, 'b'); UPDATE app.e SET id = 11 WHERE id = 1");
  EXPECT_EQ(take("DS01 --mode delta", "1,4"), "D,1;U,2;U,11;");
  theirs->run("TRUNCATE app.low");
  EXPECT_THAT(shell("ehsx -C w extract DS01 --mode delta").err, HasSubstr("truncated"));
}

INSTANTIATE_TEST_SUITE_P(Postgres, AttachedServer, testing::Values(Kind::AttachedPostgres));

}  // namespace
}  // namespace ehsx::test
