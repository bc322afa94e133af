// What is particular to a store in PostgreSQL. The conformance suite and the delta law cover it
// too.
#include <thread>

#include "ehsx/generate.hpp"
#include "ehsx/queue.hpp"
#include "tests/support/receiver.hpp"
#include "tests/support/server_test.hpp"

namespace ehsx::test {
namespace {

class PostgresStore : public ServerTest {
 protected:
  void SetUp() override {
    ServerTest::SetUp();
    if (!IsSkipped()) run("ehsx -C pg init --store $URL");
  }

  // The IDs that subscriber dwh gets, as "U A D B ".
  std::string take(const std::string& mode, const std::string& source = "DS01") {
    return run(
        fmt::format("ehsx -C pg extract {} --subscriber dwh --mode {} | tail -n +2 | cut -d, -f1,4 "
                    "| tr ',\\n' '  '",
                    source, mode));
  }

  std::string refusal_of_a_delta() const {
    const Outcome delta = shell("ehsx -C pg extract DS01 --subscriber dwh --mode delta");
    EXPECT_EQ(delta.status, 1);
    return delta.err;
  }

  // What stands in its way, or "no error".
  std::string delta_from(const Position& since) const {
    return failure([&] {
      IncidentExtractor(Store(folder / "pg"), {.update_mode = UpdateMode::Delta, .since = since});
    });
  }

  static std::string insert(const std::string& id) {
    return "INSERT INTO incident (incident_id) VALUES ('" + id + "');";
  }
};

TEST_F(PostgresStore, GivesWhatSqliteDoesFromImportToReport) {
  const std::string script = R"sh(
    e() { ehsx -C "$w" "$@" || [ $? = 3 ]; }
    e import "$sample"/*.csv; e extract 'DS*' --mode init --out "$w/feed"; e load
    sql "UPDATE incident SET title = 'by hand', occurred_on = '2024-01-02' WHERE root_key = 2"
    sed 's/,open,/,closed,/' "$sample/incident.csv" > incident.csv
    e import incident.csv --dry-run 2>&1 | grep -o "INC-.*"
    e import incident.csv 2>&1; e import incident.csv 2>&1
    e --json changes --import 2 | grep -o '"node".*'
    e --json changes --incident INC-1002 --last 2 --field occurred_on | grep -o '"node".*'
    printf '%s\n' 'source.sites.table = "location"' 'source.parts.code_list = "body_part"' \
      'node.permit = { parent = "person", fields = [{ name = "due", type = "date" }] }' \
      'role.r = { sources = ["DS01"], locations = ["ULM"] }' > "$w/ehsx.toml"
    e apply; sql "INSERT INTO permit VALUES (1, 1, 1, '2025-01-31')"
    e extract 'DS*' --mode delta --out "$w/feed"; cat "$w"/feed/*/*.csv
    for source in permit sites parts MD01 MD02 MD03 MD04; do e extract $source; done
    e extract DS01 --role r; e load; e verify; e status > /dev/null
    e report rates | grep -v '^Loaded at'
    e queue purge --before 2999-01-01 2>&1 | grep -c stay; e import incident.csv 2>&1
    e check DS03 --select 'injury.body_part=h*' --debug --explain INC-1001 | grep -e keys -e Incid)sh";
  const std::string sample = "sample=" EHSX_SOURCE_DIR "/data/sample;";
  const std::string on_sqlite =
      run(sample + R"(w=.; sql() { sqlite3 incidents.db "$1"; })" + script);
  EXPECT_THAT(on_sqlite, AllOf(HasSubstr("by hand"), HasSubstr("2025-01-31"), HasSubstr("trir")));
  EXPECT_EQ(run(sample + R"(w=pg; sql() { psql -q "$URL" -c "$1"; })" + script), on_sqlite);
}

TEST_F(PostgresStore, TakesGeneratedIncidentsAndAnyText) {
  const Workspace there(folder / "pg");
  const std::string title = "tab\t line\n return\r slash\\ \\N 'quote' ?1 ü";
  for (const Store* each : {&store, &there.store()}) {
    Transaction transaction(*each, "ana");
    Incident incident(each->model(), "A");
    incident.root().set("title", title);
    incident.add("cost", {{"amount", "-9007199254740993.01"}});
    transaction.save(incident);
    generate_incidents(transaction, 50);
    transaction.commit();
  }
  EXPECT_EQ(server->rows("SELECT title FROM incident WHERE incident_id = 'A'"), title);
  EXPECT_EQ(run("ehsx -C pg extract DS11; ehsx -C pg extract DS01"),
            run("ehsx extract DS11; ehsx extract DS01"));
  EXPECT_THAT(run("ehsx -C pg generate --changes 50; ehsx -C pg changes --user ana"),
              HasSubstr("cost 1"));

  Transaction transaction(there.store());
  Incident fresh(there.store().model(), "B");
  transaction.save(fresh);
  Incident twin(there.store().model(), "B");
  EXPECT_THAT(failure([&] { transaction.save(twin); }), HasSubstr("exists already"));
}

TEST_F(PostgresStore, KeepsWhatWasSavedBeforeAQuestionFailed) {
  Transaction transaction{Store(folder / "pg")};
  Incident incident("A");
  transaction.save(incident);
  EXPECT_THAT(failure([&] { transaction.load(std::string("B\0", 2)); }), HasSubstr("NUL"));
  transaction.commit();
  EXPECT_EQ(server->rows("SELECT incident_id FROM incident"), "A");
}

TEST_F(PostgresStore, ReadsAmountsAndTimesToTheirLimits) {
  server->run(
      insert("A") +
      "INSERT INTO cost (root_key, node_key, amount) SELECT 1, n, a FROM unnest(CAST("
      "'{0, 0.0001, -0.5, 10000, 100000000.1, 999999999999999999999999999999.9999}' AS numeric[])) "
      "WITH ORDINALITY t (a, n);"
      "UPDATE incident SET occurred_on = '0001-01-01', occurred_at = '1969-12-31 23:59:59.9Z'");
  EXPECT_EQ(run("ehsx -C pg extract DS11 --fields amount | cut -d, -f5 | tr -d '\\r' | xargs"),
            "amount 0.00 0.0001 -0.50 10000.00 100000000.10 999999999999999999999999999999.9999\n");
  EXPECT_THAT(run("ehsx -C pg extract DS01 --select occurred_at=1969-12-31T23:59:59.9Z"),
              AllOf(HasSubstr("0001-01-01"), HasSubstr("1969-12-31T23:59:59.9Z")));
  for (const char* change :
       {"cost SET amount = 0.00001", "cost SET amount = 'NaN'",
        "incident SET closed_on = 'infinity'", "incident SET latitude = 'NaN'"})
    EXPECT_THAT(server->refusal(std::string("UPDATE ") + change), HasSubstr("check constraint"));
}

TEST_F(PostgresStore, DeliversALateCommitAndIsNotHeldBackByIt) {
  take("init");
  Sql open(database->url());
  open.run("BEGIN;" + insert("10"));
  server->run("BEGIN;" + insert("11") + "ROLLBACK");
  server->run(insert("12"));
  EXPECT_EQ(take("delta"), "U 12 ");
  EXPECT_THAT(run("ehsx -C pg queue purge --before 2999-01-01 2>&1"),
              HasSubstr("deleted 1 change"));
  run("ehsx -C pg generate --incidents 1");
  EXPECT_THAT(take("delta"), HasSubstr("U GEN-"));
  open.run("COMMIT");
  EXPECT_THAT(run("ehsx -C pg queue purge --before 2999-01-01; ehsx -C pg status"),
              HasSubstr("behind  1 "));
  EXPECT_EQ(take("delta"), "U 10 ");
  EXPECT_EQ(take("delta"), "");
}

// No other test runs meanwhile: transaction IDs are the whole server's.
using PostgresStoreAlone = PostgresStore;

TEST_F(PostgresStoreAlone, RefusesAPositionThatAPurgeHasPassed) {
  const Workspace there(folder / "pg");
  Sql bystander(database->url());
  bystander.run("BEGIN; SELECT pg_current_xact_id()");
  Sql open(database->url());
  open.run("BEGIN;" + insert("late"));
  server->run(insert("early"));
  const Position before_the_commit = IncidentExtractor(there.store(), {}).position();
  open.run("COMMIT");
  const Position after = IncidentExtractor(there.store(), {}).position();
  bystander.run("COMMIT");
  run("ehsx -C pg queue purge --before 2999-01-01");
  EXPECT_THAT(delta_from(before_the_commit), HasSubstr("purged; init needed"));
  EXPECT_EQ(delta_from(after), "no error");
}

TEST_F(PostgresStoreAlone, PurgesALongTransactionOnlyOnceSubscribersHaveIt) {
  const Workspace there(folder / "pg");
  Sql open(database->url());
  open.run("BEGIN;" + insert("late"));
  server->run(
      "DO $$ BEGIN FOR n IN 1..1100 LOOP PERFORM pg_current_xact_id(); COMMIT; END LOOP; END $$");
  server->run(insert("early"));
  const Position own = IncidentExtractor(there.store(), {}).position();
  take("init");
  open.run("COMMIT");
  run("ehsx -C pg queue purge --before 2999-01-01");
  EXPECT_EQ(take("delta"), "U late ");
  run("ehsx -C pg queue purge --before 2999-01-01");
  EXPECT_THAT(delta_from(own), HasSubstr("purged; init needed"));
}

// After a restore, the digest in a position is no longer that of the documents.
TEST_F(PostgresStoreAlone, NoticesARestoreAfterAPurgeOfOlderDocuments) {
  const Workspace there(folder / "pg");
  server->run(insert("old") + "UPDATE change_document SET changed_at = '2000-01-01'");
  server->run("INSERT INTO incident (incident_id) SELECT generate_series(1, 300)");
  Position own = IncidentExtractor(there.store(), {}).position();
  EXPECT_THAT(run("ehsx -C pg queue purge --before 2001-01-01 2>&1"),
              HasSubstr("deleted 1 change"));
  EXPECT_EQ(delta_from(own), "no error");
  own.token.insert(own.token.rfind('/'), "0");
  EXPECT_THAT(delta_from(own), HasSubstr("restored from a backup"));
}

TEST_F(PostgresStore, TakesAPositionThatWasStoredWithoutItsLowestTransaction) {
  server->run(insert("A"));
  const std::string token = IncidentExtractor(Store(folder / "pg"), {}).position().token;
  EXPECT_EQ(delta_from({token.substr(0, token.rfind('/'))}), "no error");
}

TEST_F(PostgresStore, NoticesWhateverGetsPastItsTriggers) {
  for (const char* mischief :
       {"TRUNCATE injury", "DELETE FROM change_document",
        "ALTER TABLE cost DISABLE TRIGGER USER; ALTER TABLE cost ENABLE TRIGGER USER",
        "DROP TRIGGER ehsx_capture_person ON person"}) {
    SCOPED_TRACE(mischief);
    take("init");
    server->run(insert(mischief));
    EXPECT_THAT(take("delta"), HasSubstr("U "));
    server->run(mischief);
    EXPECT_THAT(refusal_of_a_delta(), HasSubstr("init needed"));
    EXPECT_EQ(shell("ehsx -C pg status").status, 3);
  }
}

TEST_F(PostgresStore, CapturesAWriterThatHasRightsOnlyOnItsTable) {
  take("init");
  server->run("GRANT INSERT ON incident TO " + database->role("other"));
  Sql(database->url("other")).run(insert("A"));
  Sql(database->url()).run("BEGIN; SET LOCAL ehsx.user_name = 'ana';" + insert("B") + "COMMIT");
  EXPECT_EQ(take("delta"), "U A U B ");
  EXPECT_EQ(server->rows("SELECT changed_by FROM change_document ORDER BY number"),
            database->role("other") + "; ana");
}

// Each commit sets the first and the last incident alike, so a mix of two states would show.
TEST_F(PostgresStore, IsReadFromOneSnapshotByAllConnections) {
  server->run(
      "INSERT INTO incident (incident_id, injured_count) SELECT n, 0 FROM generate_series(1, 2000) "
      "AS n");
  const Workspace there(folder / "pg");
  const std::jthread other([&](const std::stop_token& stop) {
    Sql connection(database->url());
    while (!stop.stop_requested())
      connection.run(
          "UPDATE incident SET injured_count = injured_count + 1 WHERE root_key IN (1, 2000)");
  });
  for (int round = 0; round < 8; ++round) {
    IncidentExtractor extractor(there.store(), {.threads = 3});
    EXPECT_GE(std::stoi(server->rows("SELECT count(*) FROM pg_stat_activity WHERE datname = "
                                     "current_database() AND application_name = 'ehsx'")),
              3);
    const Package all = extractor.ex_ds01_incidents().value();
    ASSERT_EQ(all.column("injured_count").get<Key>(0), all.column("injured_count").get<Key>(1999));
  }
}

TEST_F(PostgresStore, FailsCleanlyWhenItsConnectionIsCutAndGoesOnAfterwards) {
  const Workspace there(folder / "pg");
  Delivery delivery{{there.catalog().at("DS01")},
                    {.max_size = 10, .update_mode = UpdateMode::Init, .threads = 2},
                    "dwh",
                    "jsonl",
                    folder / "feed"};
  there.deliver(delivery);
  server->run("INSERT INTO incident (incident_id) SELECT generate_series(1, 20000)");
  delivery.options.update_mode = UpdateMode::Delta;
  delivery.progress = [&](const DataSource&, std::size_t rows, double) {
    if (rows == 10) cut_connections();
  };
  EXPECT_THAT(failure([&] { there.deliver(delivery); }), testing::StartsWith("io: postgresql://"));
  delivery.progress = {};
  there.deliver(delivery);
  EXPECT_EQ(apply_feed(folder / "feed", "DS01").size(), 20000U);
}

// On a server of its own, which is stopped as if it had crashed.
TEST_F(PostgresStore, GoesOnAfterARestartAndNoticesARestore) {
  write("own_server.sh", R"sh(set -eu
    server() { pg_ctlcluster --mode immediate "$PGVERSION" regress "$1"; }
    add() { psql -qc "INSERT INTO incident (incident_id) VALUES ('$1')"; }
    delta() { ehsx -C own --json extract DS01 --mode delta --fields title 2>&1 || echo "status $?"; }
    data=$(psql -Atc 'SHOW data_directory')
    ehsx -C own init --store postgresql://
    ehsx -C own extract DS01 --mode init --fields title
    add before_restart; server stop; delta
    cp -a "$data" "$data.backup"; server start; delta
    ehsx -C own extract DS01 --mode init --subscriber idle --fields title > /dev/null
    for _ in 1 2 3; do psql -qc 'SELECT pg_current_xact_id()' > /dev/null; done
    ehsx -C own extract DS01 --mode delta --subscriber idle
    add lost; delta
    server stop; rm -r "$data"; mv "$data.backup" "$data"; server start
    for id in 1 2 3 4; do add "after_restore_$id"; done; delta
    if ehsx -C own extract DS01 --mode delta --subscriber idle; then exit 1; fi
    ehsx -C own queue purge --before 2999-01-01; delta)sh");
  const std::string told = run("env -u PGPORT pg_virtualenv -t -i '-E UTF8' bash own_server.sh");
  EXPECT_THAT(told, testing::ContainsRegex(
                        R"("code":"io".*"retryable":true.*status 1.*before_restart.*lost.*)"
                        R"(restored from a backup.*status 1.*restored from a backup)"));
  EXPECT_THAT(told, Not(HasSubstr("after_restore")));
}

TEST_F(PostgresStore, NeitherStoresNorShowsAPassword) {
  server->run("CREATE SCHEMA second");
  const Outcome made = shell(
      fmt::format(R"(secret=$PGPASSWORD; unset PGPASSWORD; url="{}?options=-csearch_path%3Dsecond"
    ehsx -C new init --store "${{url/@/:$secret@}}"
    ehsx -C new extract DS01
    ehsx -C x init --store "${{url/@/:no$secret@}}"
    ehsx -C x init --store "${{url/@/:$secret@x/y@}}"
    ehsx -C x init --store "${{url/@/:$secret%zz@}}"
    ehsx -C x init "${{url/@/:$secret@}}"
    ehsx extract DS01 --out "x/postgres:/me:$secret@localhost/db"
    PGPASSWORD=$secret ehsx -C new --json extract DS01 --mode init --out "$url&password=$secret"
    grep -rl "$secret" new x .out .err)",
                  database->url()));
  EXPECT_EQ(made.status, 1) << made.out;
  EXPECT_THAT(made.err, AllOf(HasSubstr("made a store"), HasSubstr("needs a password"),
                              HasSubstr("authentication failed"), HasSubstr("write @ as %40")));
  EXPECT_EQ(server->rows("SELECT count(*) FROM second.ds01, second.incident"), "0");
}

TEST_F(PostgresStore, IsNotMadeOverAnotherOrOpenedIfNewer) {
  const Outcome again = shell("ehsx -C again init --store " + database->url());
  EXPECT_THAT(again.err, HasSubstr("already exists. Nothing was changed"));
  EXPECT_FALSE(fs::exists(folder / "again/store.toml"));
  server->run("UPDATE store_format SET version = 99");
  EXPECT_THAT(failure([&] { Store(folder / "pg"); }), HasSubstr("newer_format"));
}

TEST_F(PostgresStore, IsNotServedIfItCannotBeOpened) {
  server->run("UPDATE store_format SET version = 99");
  const Outcome served = shell("timeout 30 ehsx -C pg --json serve --port 0");
  EXPECT_EQ(served.status, 1);
  EXPECT_THAT(served.err, HasSubstr("newer_format"));
}

TEST_F(PostgresStore, KeepsPersonalFieldsOutOfQueries) {
  server->run(insert("A") +
              "INSERT INTO person (root_key, node_key, name) VALUES (1, 1, 'Secret');"
              "CREATE VIEW people AS SELECT root_key, name FROM person");
  write("pg/ehsx.toml", R"(
    source.plain = { sql = "SELECT root_key, name AS who, '{}'::jsonb ? 'a' AS has FROM person;", key = "root_key" }
    source.viewed = { view = "people", key = "root_key", personal = [] }
    source.history = { table = "change_document" })");
  EXPECT_EQ(run("ehsx -C pg extract plain; ehsx -C pg extract viewed"),
            "record_mode,root_key\r\nU,1\r\nrecord_mode,root_key\r\nU,1\r\n");
  EXPECT_THAT(run("ehsx -C pg extract plain --fields who,has"), HasSubstr("Secret,false"));
  EXPECT_THAT(run("ehsx -C pg extract history"),
              AllOf(HasSubstr("changed_at"), Not(HasSubstr("old_value"))));
  write("pg/ehsx.toml",
        R"(source.bad = { sql = "DELETE FROM incident RETURNING root_key", key = "root_key" })");
  EXPECT_EQ(shell("ehsx -C pg extract bad").status, 1);
  EXPECT_EQ(server->rows("SELECT count(*) FROM incident"), "1");
}

}  // namespace
}  // namespace ehsx::test
