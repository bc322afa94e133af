// After a change of the schema or of the mapping, a delta is right or is refused; and only those
// are refused who read what was touched.
#include "ehsx/attach.hpp"
#include "tests/support/migrating.hpp"

namespace ehsx::test {
namespace {

const auto by_kind = [](const auto& test) { return name_of(test.param); };

using AnyMigration = MigratingStore;

TEST_P(AnyMigration, ThatIsHarmlessCostsNothing) {
  theirs->run(R"(
    CREATE INDEX by_title ON incident (title); CREATE TABLE other (a integer);
    ALTER TABLE incident ADD owner text; CREATE VIEW titles AS SELECT title FROM incident;
    ALTER TABLE incident RENAME title TO headline; ALTER TABLE incident RENAME headline TO title)");
  theirs->run(server ? "VACUUM FULL incident, cost" : "VACUUM");
  theirs->run("UPDATE incident SET title = 'new', status = 'closed' WHERE root_key = 1");
  EXPECT_EQ(refused(), "") << refusals;
}

TEST_P(AnyMigration, ThatMakesATriggerAgainIsNoticed) {
  const std::string name = !server         ? "ehsx_cost_delete"
                           : is_attached() ? "ehsx_attached_cost"
                                           : "ehsx_capture_cost";
  const std::string trigger = theirs->rows(
      server ? "SELECT pg_get_triggerdef(oid) FROM pg_trigger WHERE tgname = '" + name + "'"
             : "SELECT sql FROM sqlite_schema WHERE name = '" + name + "'");
  theirs->run("DROP TRIGGER " + name + (server ? " ON cost" : "") + "; DELETE FROM cost;" +
              trigger);
  theirs->run("VACUUM");
  EXPECT_EQ(refused(), everyone);
  install();
  EXPECT_EQ(refused(), everyone);
  subscribe();
  theirs->run("DELETE FROM incident WHERE root_key = 1");
  EXPECT_EQ(refused(), "");
}

TEST_P(AnyMigration, OfTheClockStopsNoPurge) {
  const std::string log = is_attached() ? "ehsx_change_document" : "change_document";
  theirs->run("UPDATE incident SET title = 'new'");
  if (server) theirs->run("SET ehsx.purging = 'on'");
  // The first was written with a clock that was far ahead, and the third with one a little ahead.
  const std::string time =
      "CASE number WHEN 1 THEN '2999-01-01' WHEN 3 THEN '2021-01-01' ELSE '2000-01-01' END";
  theirs->run(fmt::format("UPDATE {} SET changed_at = {}({}) WHERE number <= 4", log,
                          server ? "date" : "julianday", time));
  output_of("ehsx -C w queue purge --before 2020-01-01");
  EXPECT_EQ(theirs->rows("SELECT number FROM " + log + " ORDER BY 1"), "3; 5; 6");
}

INSTANTIATE_TEST_SUITE_P(Stores, AnyMigration,
                         testing::Values(Kind::Sqlite, Kind::Postgres, Kind::AttachedSqlite,
                                         Kind::AttachedPostgres),
                         by_kind);

using MappingEdit = MigratingStore;

TEST_P(MappingEdit, CostsOnlyThoseWhoReadIt) {
  edit_mapping(R"(O = "open")", R"(open = "void")");
  EXPECT_EQ(refused(), "status");
  EXPECT_THAT(refusals, HasSubstr("incident.status has changed its meaning"));
  EXPECT_EQ(plan_attachment(home).ddl, "");
  subscribe();
  edit_mapping("[node.cost]\n", "[node.cost]\ndeleted_if = 'currency'\n");
  install();
  EXPECT_EQ(refused(), "cost");
  edit_mapping(R"(open = "void")", R"(O = "open")");
  EXPECT_EQ(refused(), "cost status");
}

TEST_P(MappingEdit, ThatAddsAColumnOrATableCostsNobodyElse) {
  subscribers["severity"] = {"DS01", {"severity"}};
  subscribe();
  theirs->run(
      "CREATE TABLE cause (root_key integer, node_key integer); UPDATE incident SET title = 'x'");
  edit_mapping("fields = [\n", "fields = [{ name = 'severity', column = 'severity' },\n");
  edit_mapping(
      "[node.cost]",
      "[node.cause]\ntable = 'cause'\nroot_key = 'root_key'\nnode_key = 'node_key'\n[node.cost]");
  EXPECT_EQ(refused(), "severity");
  EXPECT_THAT(refusals, HasSubstr("first run 'ehsx attach --install'"));
  EXPECT_FALSE(plan_attachment(home).voids_positions);
  install();
  theirs->run("UPDATE incident SET title = 'y'");
  EXPECT_EQ(refused(), "severity");
}

TEST_P(MappingEdit, ThatIsTakenBackCostsThoseWhoseColumnWentUnwatched) {
  edit_mapping(R"(column = "title")", R"(column = "severity")");
  write_mapping();
  EXPECT_EQ(refused(), "");
  edit_mapping(R"(column = "title")", R"(column = "severity")");
  install();
  theirs->run("UPDATE incident SET title = 'unseen'");
  write_mapping();
  install();
  EXPECT_EQ(refused(), "title");
  EXPECT_THAT(refusals, HasSubstr("for a while no trigger watched incident.title"));
}

TEST_P(MappingEdit, IsKnownToAPositionThatWasTakenBeforeItsInstall) {
  edit_mapping(R"(column = "title")", R"(column = "severity")");
  subscribers["title"].position = IncidentExtractor(Store(home), {}).position();
  theirs->run("UPDATE incident SET severity = 'unseen'");
  install();
  EXPECT_EQ(refused(), "title");
}

TEST_P(MappingEdit, ThatFollowsARenameCostsNothing) {
  theirs->run(
      R"(ALTER TABLE incident RENAME title TO "head ""line"""; ALTER TABLE cost RENAME TO expense;
                 UPDATE incident SET "head ""line""" = 'new'; DELETE FROM expense WHERE root_key = 1)");
  edit_mapping(R"(column = "title")", R"(column = 'head "line"')");
  edit_mapping(R"(table = "cost")", R"(table = "expense")");
  EXPECT_EQ(refused(), "") << refusals;
  install();
  theirs->run(R"(UPDATE incident SET "head ""line""" = 'newer')");
  EXPECT_EQ(refused(), "") << refusals;
}

TEST_P(MappingEdit, IsNotNeededToNoticeThatAnotherColumnHasTheName) {
  theirs->run(
      "ALTER TABLE incident RENAME title TO old_title; ALTER TABLE incident RENAME severity TO "
      "title");
  EXPECT_EQ(refused(), "title");
  install();
  EXPECT_EQ(refused(), "title");
}

TEST_P(MappingEdit, WhoseDdlIsRunAfterCaptureBrokeVoidsEveryPosition) {
  edit_mapping("fields = [\n", "fields = [{ name = 'severity', column = 'severity' },\n");
  const AttachPlan plan = plan_attachment(home);
  const std::string trigger =
      theirs->rows(server ? "SELECT 'ALTER TABLE cost ENABLE TRIGGER USER'"
                          : "SELECT sql FROM sqlite_schema WHERE name = 'ehsx_cost_delete'");
  theirs->run(server ? "ALTER TABLE cost DISABLE TRIGGER USER" : "DROP TRIGGER ehsx_cost_delete");
  theirs->run("DELETE FROM cost;" + trigger);
  carry_out(home, plan);
  EXPECT_EQ(refused(), everyone);
}

INSTANTIATE_TEST_SUITE_P(Attached, MappingEdit,
                         testing::Values(Kind::AttachedSqlite, Kind::AttachedPostgres), by_kind);

class FileMigration : public MigratingStore {
 protected:
  // A script of the statements that made those entries of sqlite_schema.
  std::string statements(const std::string& condition) const {
    return theirs->rows("SELECT sql FROM sqlite_schema WHERE " + condition + " ORDER BY rowid") +
           ';';
  }
};

TEST_P(FileMigration, ThatRebuildsATableWithItsTriggersIsNoticed) {
  theirs->run(fmt::format(
      "CREATE TEMP TABLE kept AS SELECT * FROM cost WHERE root_key = 1; DROP TABLE cost;"
      "{} INSERT INTO cost SELECT * FROM kept; {} VACUUM",
      statements("name = 'cost'"), statements("type = 'trigger' AND tbl_name = 'cost'")));
  EXPECT_EQ(refused(), everyone);
  EXPECT_THAT(refusals, HasSubstr("was dropped and made again"));
}

TEST_P(FileMigration, ThatMakesEveryTriggerAndViewAgainIsNoticed) {
  theirs->run("CREATE UNIQUE INDEX by_title ON incident (title)");
  install();
  theirs->run("VACUUM");
  EXPECT_EQ(refused(), "") << refusals;
  const std::string all = "type IN ('trigger', 'view')";
  theirs->run(
      theirs->rows("SELECT 'DROP ' || type || ' ' || name FROM sqlite_schema WHERE " + all) +
      "; DELETE FROM cost;" + statements(all));
  EXPECT_EQ(refused(), everyone);
  subscribe();
  EXPECT_EQ(refused(), "");
}

TEST_P(FileMigration, ByABackupAndItsRestoreCostsNothing) {
  theirs->run("UPDATE incident SET title = 'kept'; VACUUM INTO '" +
              (folder / "backup.db").string() + "'");
  theirs->run("UPDATE incident SET title = 'lost'");
  output_of("sqlite3 " + database + " '.restore backup.db'");
  EXPECT_EQ(refused(), "") << refusals;
}

TEST_P(FileMigration, ThatAddsAUniqueIndexCostsNothingUnlessItCouldReplaceARow) {
  theirs->run(
      "CREATE UNIQUE INDEX by_title ON incident (title); UPDATE incident SET status = 'closed'");
  EXPECT_EQ(refused(), "") << refusals;
  install();
  theirs->run("REPLACE INTO incident (root_key, incident_id, title) VALUES (3, 'C', 'a')");
  EXPECT_EQ(refused(), "") << refusals;
  theirs->run("UPDATE OR REPLACE incident SET title = 'b' WHERE root_key = 3");
  EXPECT_EQ(refused(), "") << refusals;
  EXPECT_EQ(subscribers["title"].rows.size(), 1U);
}

TEST_P(FileMigration, ThatAddsAUniqueIndexIsNoticedIfItCould) {
  theirs->run(
      "CREATE UNIQUE INDEX by_currency ON cost (currency);"
      "UPDATE OR REPLACE cost SET currency = 'USD' WHERE root_key = 1");
  EXPECT_EQ(refused(), "cost");
  EXPECT_THAT(refusals, HasSubstr("the unique index by_currency is newer than the triggers"));
  install();
  EXPECT_EQ(refused(), "cost");
}

TEST_P(FileMigration, ThatAddsATriggerWhichKeepsOursFromFiringIsNoticedAndMended) {
  theirs->run(
      "CREATE TRIGGER mine AFTER DELETE ON cost BEGIN SELECT RAISE(IGNORE); END;"
      "DELETE FROM cost WHERE root_key = 1");
  EXPECT_EQ(refused(), "cost");
  install();
  subscribe();
  Sql(database).run("DELETE FROM cost");
  EXPECT_EQ(refused(), "") << refusals;
}

INSTANTIATE_TEST_SUITE_P(Sqlite, FileMigration, testing::Values(Kind::Sqlite, Kind::AttachedSqlite),
                         by_kind);

using ServerMigration = MigratingStore;

TEST_P(ServerMigration, ThatRewritesAColumnCostsThoseWhoReadIt) {
  theirs->run("ALTER TABLE incident ALTER title TYPE text USING upper(title)");
  theirs->run("VACUUM FULL incident");
  EXPECT_EQ(refused(), "title");
  EXPECT_THAT(refusals, HasSubstr("incident was rewritten"));
}

TEST_P(ServerMigration, OfRightsConstraintsAndStorageCostsNothing) {
  const std::string other = server->role("other");
  theirs->run(
      "GRANT SELECT (title) ON incident TO " + other +
      "; GRANT EXECUTE ON ALL FUNCTIONS IN SCHEMA public TO " + other +
      "; ALTER TABLE incident ALTER status SET NOT NULL; CLUSTER incident USING incident_pkey");
  EXPECT_EQ(refused(), "") << refusals;
  theirs->run(
      "ALTER TABLE incident ALTER title TYPE varchar; UPDATE incident SET title = 'all new'");
  EXPECT_EQ(refused(), "") << refusals;
}

TEST_P(ServerMigration, ThatReplacesAFunctionForAWhileIsNoticed) {
  const std::string function = is_attached() ? "ehsx_attached_cost" : "ehsx_capture_cost";
  theirs->run(fmt::format(
      "CREATE OR REPLACE FUNCTION {}() RETURNS trigger LANGUAGE plpgsql AS"
      " 'BEGIN RETURN NULL; END'; DELETE FROM cost; {}",
      function, theirs->rows("SELECT pg_get_functiondef('" + function + "'::regproc)")));
  EXPECT_EQ(refused(), everyone);
}

TEST_P(ServerMigration, OfAWritersSettingsHidesNothing) {
  theirs->run(
      "SET extra_float_digits = -5; SET TimeZone = 'Asia/Tokyo'; SET DateStyle = 'German';"
      "UPDATE incident SET latitude = 48.12344, occurred_at = '2024-03-01 10:00+00'");
  EXPECT_EQ(refused(), "") << refusals;
  EXPECT_THAT(output_of("ehsx -C w changes"),
              AllOf(HasSubstr("48.1234"), HasSubstr("2024-03-01T10:00:00")));
}

INSTANTIATE_TEST_SUITE_P(Postgres, ServerMigration,
                         testing::Values(Kind::Postgres, Kind::AttachedPostgres), by_kind);

class UsersServerMigration : public MigratingStore {
 protected:
  void begin_again_after(const std::string& statements) {
    theirs->run(statements);
    install();
    subscribe();
  }
};

TEST_P(UsersServerMigration, ThatRenamesAColumnForAWhileLosesNothing) {
  theirs->run(
      "ALTER TABLE incident RENAME title TO x; UPDATE incident SET x = 'new';"
      "ALTER TABLE incident RENAME x TO title");
  EXPECT_EQ(refused(), "") << refusals;
  theirs->run(
      "ALTER TABLE cost RENAME root_key TO x; DELETE FROM cost; ALTER TABLE cost RENAME x TO "
      "root_key");
  EXPECT_EQ(refused(), "cost");
}

TEST_P(UsersServerMigration, LetsWritersHaveJsonThatJsonbRefuses) {
  begin_again_after("ALTER TABLE incident ADD extra json, ALTER severity TYPE json USING NULL");
  edit_mapping("fields = [\n", "fields = [{ name = 'severity', column = 'severity' },\n");
  install();
  theirs->run(
      R"(UPDATE incident SET extra = '"\u0000"', severity = '{"a": "\u0000"}', title = 'new')");
  EXPECT_EQ(refused(), "") << refusals;
}

TEST_P(UsersServerMigration, KnowsAKeyInEveryStyleOfIntervals) {
  begin_again_after("ALTER TABLE cost ALTER node_key TYPE interval USING interval '1 day'");
  theirs->run("SET IntervalStyle = 'iso_8601'; DELETE FROM cost WHERE root_key = 1");
  EXPECT_EQ(refused(), "") << refusals;
}

TEST_P(UsersServerMigration, OfAnEnumCostsItsReadersOnlyIfALabelIsRenamed) {
  begin_again_after(
      "CREATE TYPE stage AS ENUM ('open'); CREATE DOMAIN state AS stage;"
      "ALTER TABLE incident ALTER status TYPE state USING CAST(status AS stage)");
  theirs->run("ALTER TYPE stage ADD VALUE 'closed' BEFORE 'open'");
  theirs->run("UPDATE incident SET status = 'closed' WHERE root_key = 1");
  EXPECT_EQ(refused(), "") << refusals;
  theirs->run("ALTER TYPE stage RENAME VALUE 'open' TO 'void'");
  EXPECT_EQ(refused(), "status");
}

TEST_P(UsersServerMigration, OfPartitionsCostsAnInitOnlyIfRowsComeOrGoUnseen) {
  begin_again_after(R"(
    DROP TABLE cost;
    CREATE TABLE cost (root_key integer, node_key integer, currency text) PARTITION BY LIST (node_key);
    CREATE TABLE first PARTITION OF cost FOR VALUES IN (1); INSERT INTO cost VALUES (1, 1, 'EUR'))");
  theirs->run(
      "CREATE TABLE second PARTITION OF cost FOR VALUES IN (2); INSERT INTO cost VALUES (1, 2, "
      "'USD')");
  EXPECT_EQ(refused(), "") << refusals;
  theirs->run("VACUUM FULL cost");
  EXPECT_EQ(refused(), "") << refusals;
  for (const char* change : {"TRUNCATE second",
                             "CREATE TABLE third (LIKE cost); INSERT INTO third VALUES (1, 3); "
                             "ALTER TABLE cost ATTACH PARTITION third FOR VALUES IN (3)",
                             "ALTER TABLE cost DETACH PARTITION third"}) {
    theirs->run(change);
    EXPECT_EQ(refused(), "cost") << change;
    subscribe();
  }
  theirs->run("ALTER TABLE second DISABLE TRIGGER USER; ALTER TABLE second ENABLE TRIGGER USER");
  EXPECT_EQ(refused(), everyone);
}

TEST_P(UsersServerMigration, FollowsVirtualColumnsAndTheirExpressions) {
  if (std::stoi(theirs->rows("SHOW server_version_num")) < 180'000)
    GTEST_SKIP() << "virtual columns came with PostgreSQL 18";
  begin_again_after(R"(
    ALTER TABLE incident DROP title, DROP gone, ADD title text GENERATED ALWAYS AS (upper(severity)) VIRTUAL,
      ADD gone boolean GENERATED ALWAYS AS (severity = 'none') VIRTUAL)");
  theirs->run("UPDATE incident SET severity = CASE root_key WHEN 1 THEN 'none' ELSE 'fatal' END");
  EXPECT_EQ(refused(), "") << refusals;
  EXPECT_EQ(subscribers["title"].rows.size(), 1U);
  theirs->run("ALTER TABLE incident ALTER title SET EXPRESSION AS (severity)");
  EXPECT_EQ(refused(), "title");
}

INSTANTIATE_TEST_SUITE_P(Postgres, UsersServerMigration, testing::Values(Kind::AttachedPostgres));

}  // namespace
}  // namespace ehsx::test
