// Drafts of store.toml, and merging into one what has changed in the database.
#include "ehsx/attach.hpp"
#include "tests/support/drafting.hpp"

namespace ehsx::test {
namespace {

class AttachUpdating : public DraftingTest {
 protected:
  void SetUp() override {
    DraftingTest::SetUp();
    if (IsSkipped()) return;
    theirs->run(R"(
      CREATE TABLE event (id integer PRIMARY KEY, title text, crew integer, notes text, weather text);
      CREATE TABLE permit (id integer PRIMARY KEY, event integer REFERENCES event, hours integer);
      CREATE TABLE step (id integer PRIMARY KEY, permit integer REFERENCES permit);
      INSERT INTO event VALUES (1, 'slip', 3, 'n', 'rain');
      INSERT INTO permit VALUES (1, 1, 8))");
  }

  std::string changes() const {
    std::string all;
    for (const SchemaChange& change : schema_changes(folder / "w")) all += change.text() + "; ";
    return all;
  }
  // Up to [seen].
  std::string mapped() const { return mapping().substr(0, mapping().find("\n[seen]")); }
  void cut_from_mapping(const std::string& first, const std::string& next) const {
    const std::string text = mapping();
    const std::size_t begin = text.find(first);
    edit_mapping(text.substr(begin, text.find(next, begin + 1) - begin), "");
  }
  void map_by_hand(const std::string& nodes) const {
    attach();
    const std::string text = mapping();
    write("w/store.toml", text.substr(0, text.find("\n[node.")) + '\n' + nodes);
    ehsx("attach --update");
  }
};

TEST_P(AttachUpdating, MergesWhatIsNewRenamedAndGoneAndKeepsTheUsersEdits) {
  attach("--public weather");
  edit_mapping(R"(name = "crew", column = "crew", type = "integer" },)",
               R"(name = "hands", about = "Größe", column = "crew", type = "integer" },  # mine)");
  const std::string edited = mapping();
  EXPECT_EQ(changes(), "");
  EXPECT_THAT(ehsx("attach --update"), HasSubstr("needs no change"));

  theirs->run(R"(
    ALTER TABLE event RENAME crew TO team; ALTER TABLE permit DROP hours;
    ALTER TABLE event ADD lat real; ALTER TABLE event ADD hurt text;
    ALTER TABLE permit RENAME event TO event_id; ALTER TABLE step ADD is_deleted boolean;
    ALTER TABLE step ADD minutes integer;
    CREATE TABLE expenses (id integer PRIMARY KEY, event integer REFERENCES event, amount integer);
    UPDATE event SET lat = 48.5, hurt = 'Secret'; INSERT INTO expenses VALUES (1, 1, 12))");
  EXPECT_THAT(shell("ehsx -C w extract DS01").err, HasSubstr("run 'ehsx attach --update'"));
  EXPECT_EQ(changes(),
            "event.crew was renamed to team; permit.event was renamed to event_id; permit.hours is "
            "gone; event.lat is new; event.hurt is new; step.is_deleted is new; step.minutes is "
            "new; the table expenses is new; ");
  EXPECT_THAT(ehsx("attach --update --dry-run"), HasSubstr("event.lat is new\n"));
  EXPECT_EQ(mapping(), edited);

  ehsx("attach --update");
  EXPECT_THAT(
      mapping(),
      AllOf(HasSubstr(R"("Größe", column = "team", type = "integer" },  # mine)"),
            HasSubstr(R"(  # gone: { name = "hours")"), HasSubstr(R"(deleted_if = "is_deleted")")));
  EXPECT_THAT(csv("DS01"), testing::EndsWith(",48.5,,,,,slip,,3,rain;"));
  EXPECT_THAT(csv("DS11 --fields amount"), testing::EndsWith("U,1,1,1,12.00;"));
  EXPECT_THAT(csv("step"), HasSubstr("minutes"));
  EXPECT_EQ(changes(), "");
}

TEST_P(AttachUpdating, TheStatusTellsOfAMigrationUntilItIsMerged) {
  attach();
  ehsx("attach --install");
  ehsx("extract DS01 --mode init --subscriber dwh --out feed");
  for (const auto& [migration, told] : std::vector<std::pair<std::string, std::string>>{
           {"ADD depth integer", "event.depth is new"},
           {"RENAME crew TO team", "event.crew was renamed to team"}}) {
    theirs->run("ALTER TABLE event " + migration);
    const Outcome status = shell("ehsx -C w status");
    EXPECT_EQ(status.status, 3);
    EXPECT_THAT(status.out,
                AllOf(HasSubstr(told), HasSubstr("attach --update --install"), HasSubstr("dwh")));
    ehsx("attach --update --install");
    EXPECT_THAT(ehsx("status"), testing::StartsWith("OK"));
  }
}

TEST_P(AttachUpdating, WhatTheUserLeftOutStaysOutUntilItIsTakenOffTheList) {
  attach();
  cut_from_mapping(R"(  { name = "notes")", "  {");
  cut_from_mapping("[node.step]", "\n[seen]");
  const std::string before = mapped();
  theirs->run("ALTER TABLE event RENAME notes TO remarks; ALTER TABLE step ADD more text");
  EXPECT_EQ(changes(), "");
  ehsx("attach --update");
  EXPECT_EQ(mapped(), before);

  edit_mapping(R"("remarks", )", "");
  edit_mapping("step = []", "");
  EXPECT_EQ(changes(), "event.remarks is new; the table step is new; ");
}

TEST_P(AttachUpdating, AFileThatRecordsNothingIsTakenAsItIs) {
  attach();
  cut_from_mapping(R"(  { name = "notes")", "  {");
  cut_from_mapping("\n[node.step]", "\n[seen]");
  const std::string old = mapped();
  write("w/store.toml", old);
  EXPECT_EQ(changes(), "");
  theirs->run("ALTER TABLE event RENAME title TO headline");
  EXPECT_THAT(ehsx("attach --update"), AllOf(HasSubstr("event.title was renamed to headline"),
                                             HasSubstr("stay unmapped: event.notes, step\n")));
  edit_mapping("headline", "title");
  EXPECT_EQ(mapped(), old);
  edit_mapping(R"(column = "title")", R"(column = "headline")");
  theirs->run("ALTER TABLE event ADD shift text");
  EXPECT_EQ(changes(), "event.shift is new; ");
}

TEST_P(AttachUpdating, AColumnThatTakesThePlaceOfADroppedOneDoesNotInheritItsField) {
  attach("--public weather");
  theirs->run("ALTER TABLE event DROP weather; ALTER TABLE event ADD hurt text DEFAULT 'Secret'");
  EXPECT_EQ(changes(), "event.weather is gone; event.hurt is new; ");
  ehsx("attach --update");
  EXPECT_THAT(csv("DS01"), Not(HasSubstr("Secret")));
}

TEST_P(AttachUpdating, CaptureShowsThatALastColumnOrATableWasRenamed) {
  attach("--install");
  theirs->run("ALTER TABLE event RENAME weather TO sky; ALTER TABLE permit RENAME TO licence");
  EXPECT_EQ(changes(),
            "the table permit was renamed to licence; event.weather was renamed to sky; ");
  ehsx("attach --update --install");
  EXPECT_THAT(csv("DS01 --fields weather --mode init"), testing::EndsWith(",rain;"));
  EXPECT_THAT(csv("permit --fields hours"), testing::EndsWith(",8;"));
}

TEST_P(AttachUpdating, ADroppedTableGoesWithItsChildrenAndALostKeyChangesNothing) {
  attach();
  theirs->run(server ? "DROP TABLE permit CASCADE" : "DROP TABLE permit");
  EXPECT_THAT(ehsx("attach --update"), HasSubstr("the table permit is gone"));
  EXPECT_THAT(mapping(), HasSubstr("# gone: [node.step]\n# gone: parent"));
  EXPECT_EQ(changes(), "");

  const std::string before = mapping();
  theirs->run("DROP TABLE event; CREATE TABLE event (title text, extra text)");
  EXPECT_THAT(changes(), HasSubstr("event.id is gone"));
  EXPECT_THAT(shell("ehsx -C w attach --update").err, HasSubstr("was a key of incident"));
  EXPECT_EQ(mapping(), before);
}

TEST_P(AttachUpdating, AnyLayoutOfTheFileWillDo) {
  const std::string title = "{ name = 'title', column = 'title' }";
  const std::string notes = "{ name = 'place', column = 'notes' }";
  int number = 0;
  for (const std::string& nodes :
       {fmt::format("[node.incident]\ntable = 'EVENT'\nroot_key = 'id'\nfields = [{}, {}]", notes,
                    title),
        fmt::format("[node.incident]\r\ntable = 'event'\r\nroot_key = 'id'\r\nfields = [\r\n{} # "
                    "a\r\n, {} # b\r\n]\r\n",
                    title, notes),
        fmt::format("node.incident = {{ table = 'event', root_key = 'id', fields = [{}, {}] }}\n",
                    title, notes),
        std::string("[node]\nincident.table = 'event' # c\nincident.root_key = 'id'\n"
                    "[[node.incident.fields]]\nname = 'place'\ncolumn = 'notes'\n"
                    "[[node.incident.fields]]\nname = 'title'\ncolumn = 'title'")}) {
    fs::remove_all(folder / "w");
    map_by_hand(nodes);
    theirs->run(fmt::format(
        "ALTER TABLE event DROP notes; ALTER TABLE event ADD n{0} integer DEFAULT {0}", ++number));
    ehsx("attach --update");
    EXPECT_THAT(csv(fmt::format("DS01 --fields place,title,n{}", number)),
                testing::EndsWith(fmt::format(",,slip,{};", number)))
        << mapping();
    theirs->run("ALTER TABLE event ADD notes text");
  }
}

TEST_P(AttachUpdating, ADraftSpellsAccentsAndLeavesOutWhatCannotBeANode) {
  theirs->run(R"(
    ALTER TABLE event ADD "Größe" integer; ALTER TABLE event ADD "AnnéeÉté" integer;
    CREATE TABLE reading (event integer REFERENCES event, at timestamp NOT NULL, ppm integer,
      PRIMARY KEY (event, at));
    CREATE TABLE sample (event integer REFERENCES event, depth real NOT NULL, PRIMARY KEY (event, depth));
    CREATE TABLE "all" (id integer PRIMARY KEY, event integer REFERENCES event);
    INSERT INTO reading VALUES (1, '2024-03-01 08:00:00', 5))");
  if (server) {
    theirs->run(R"(CREATE TABLE base (id integer PRIMARY KEY, event integer REFERENCES event);
                   CREATE TABLE heir () INHERITS (base))");
  }
  attach("--install");
  EXPECT_THAT(csv("DS01"), HasSubstr(",groesse,anneeete;"));
  EXPECT_THAT(csv("reading --fields ppm"), testing::EndsWith(",5;"));
  EXPECT_THAT(output_of("ehsx -C w extract all --mode init --out feed 2>/dev/null; ls feed/*/"),
              AllOf(HasSubstr("DS13.csv"), HasSubstr("reading.csv"), Not(HasSubstr("MD01"))));
  if (!server) return;
  EXPECT_THAT(mapping(), AllOf(HasSubstr("# sample is left out"), HasSubstr("# base is left out")));
}

TEST_P(AttachUpdating, ADraftNamesTheUnitOfNumbersThatAreTimes) {
  if (server) GTEST_SKIP() << "PostgreSQL has types for times";
  theirs->run(R"(ALTER TABLE event ADD happened_at integer DEFAULT 1711873800000;
                 ALTER TABLE event ADD closed integer DEFAULT 1)");
  attach();
  EXPECT_THAT(mapping(), HasSubstr(R"(column = "happened_at", unit = "milliseconds")"));
  EXPECT_THAT(csv("DS01 --fields occurred_at,closed_on"),
              testing::EndsWith(",2024-03-31T08:30:00Z,;"));
}

TEST_P(AttachUpdating, ADraftGoesByWhatTheCellsHold) {
  if (server) GTEST_SKIP() << "PostgreSQL's cells are of their types";
  theirs->run(R"(
    ALTER TABLE event ADD ppm DECIMAL(9, 6) DEFAULT 0.123456; ALTER TABLE event ADD time TIME DEFAULT '08:30';
    ALTER TABLE event ADD closed CHAR(1) DEFAULT 'N'; ALTER TABLE event ADD status TEXT DEFAULT 'open';
    PRAGMA writable_schema = ON;
    UPDATE sqlite_schema SET sql = replace(sql, 'status TEXT', 'status TEXT COLLATE LOCALIZED'))");
  attach();
  EXPECT_THAT(csv("DS01 --fields status,ppm,time,closed"),
              testing::EndsWith("open,0.123456,08:30,N;"));
}

TEST_P(AttachUpdating, APlaceholderForNeverDeletesNothing) {
  theirs->run(R"(
    ALTER TABLE event ADD deleted_at timestamp;
    UPDATE event SET deleted_at = 'infinity';
    INSERT INTO event (id, deleted_at) VALUES (2, '0001-01-01 00:00:00'), (3, '2024-03-31 08:00:00'))");
  attach();
  EXPECT_THAT(csv("DS01 --fields title"), testing::EndsWith("U,1,0,1,slip;U,2,0,2,;"));
}

TEST_P(AttachUpdating, ATextDoesNotInheritTheOpennessOfWhatItReplaces) {
  attach("--public notes");
  theirs->run(
      server ? "ALTER TABLE event ALTER crew TYPE text; UPDATE event SET crew = 'Secret'"
             : "ALTER TABLE event RENAME notes TO remarks; UPDATE event SET remarks = 'Secret'");
  ehsx("attach --update");
  EXPECT_THAT(csv("DS01"), Not(HasSubstr("Secret")));
}

INSTANTIATE_TEST_SUITE_P(Engines, AttachUpdating, both_engines, engine_name);

using AttachUpdatingServer = AttachUpdating;

TEST_P(AttachUpdatingServer, AFieldFollowsItsColumnsNewType) {
  theirs->run("ALTER TABLE event ADD lat real DEFAULT 1.5");
  attach();
  theirs->run("ALTER TABLE event ALTER crew TYPE real, ALTER lat TYPE text");
  EXPECT_THAT(ehsx("attach --update"), HasSubstr("event.crew is of the type real now"));
  EXPECT_THAT(csv("DS01 --fields latitude,crew,lat"), testing::EndsWith(",,3,1.5;"));
}

TEST_P(AttachUpdatingServer, HistoryGoesOnAfterTheKeyGotAnotherType) {
  theirs->run("DROP TABLE step, permit");
  attach("--install");
  theirs->run(
      "UPDATE event SET title = 'old'; ALTER TABLE event ALTER id TYPE uuid USING "
      "gen_random_uuid()");
  ehsx("attach --install");
  theirs->run("UPDATE event SET title = 'new'");
  EXPECT_THAT(ehsx("changes"), HasSubstr("new"));
}

TEST_P(AttachUpdatingServer, ADraftTakesARootThatIsPartitionedByDateAndOnlyWhatItMayRead) {
  theirs->run(fmt::format(R"(
    DROP TABLE step, permit, event;
    CREATE TABLE event (id bigint, day date, title text, hurt text, PRIMARY KEY (id, day))
      PARTITION BY RANGE (day);
    CREATE TABLE event_rest PARTITION OF event DEFAULT;
    CREATE TABLE cost (id integer PRIMARY KEY, event bigint, day date, amount integer,
      FOREIGN KEY (event, day) REFERENCES event);
    INSERT INTO event VALUES (7, '2024-05-01', 'slip', 'Secret');
    INSERT INTO cost VALUES (1, 7, '2024-05-01', 12);
    GRANT SELECT (id, day, title) ON event TO {0}; GRANT SELECT ON cost TO {0})",
                          server->role("other")));
  database = server->url("other");
  attach();
  EXPECT_THAT(mapping(), HasSubstr("# hurt is left out: this role may not read it"));
  EXPECT_THAT(csv("DS11 --fields occurred_on,amount"),
              testing::EndsWith("U,7,1,7,2024-05-01,12.00;"));
  EXPECT_EQ(changes(), "");
}

INSTANTIATE_TEST_SUITE_P(Postgres, AttachUpdatingServer, testing::Values(Kind::AttachedPostgres));

}  // namespace
}  // namespace ehsx::test
