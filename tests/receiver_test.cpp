// What is particular to PostgreSQL as a receiver. receivers/ has the suite for all of them.
#include "tests/support/server_test.hpp"

namespace ehsx::test {
namespace {

class PostgresReceiver : public ServerTest {
 protected:
  std::string deliver(const std::string& mode, const std::string& more = "DS01") const {
    return fmt::format("ehsx extract {} --mode {} --subscriber bi --out {}", more, mode,
                       database->url());
  }

  // A fresh full run goes into another schema, and the server compares.
  void expect_equal_to_a_full_run(const std::string& sources) {
    server->run("CREATE SCHEMA IF NOT EXISTS fresh");
    run("ehsx extract " + sources + " --out \"$URL?options=-csearch_path%3Dfresh\"");
    const std::string differences = server->rows(
        "SELECT string_agg(format('(TABLE %1$s EXCEPT ALL TABLE fresh.%1$s) UNION ALL (TABLE "
        "fresh.%1$s EXCEPT ALL TABLE %1$s)',"
        " source), ' LIMIT 1) AS t UNION ALL SELECT 1 FROM (') FROM (SELECT DISTINCT source FROM "
        "fresh.ehsx_request) AS s");
    EXPECT_EQ(server->rows("SELECT 1 FROM (" + differences + ") AS t"), "");
  }
};

TEST_F(PostgresReceiver, GetsTypedTablesWithExactValues) {
  sql("INSERT INTO incident (incident_id, occurred_on, occurred_at, significant, latitude, title, "
      "description)"
      " VALUES ('A', '2024-02-29', '2024-03-31T01:30:00Z', 1, 0.1, '', 'a,\"b\"' || char(13, 10) "
      "|| '\\.' || char(10) || 'ü');"
      "INSERT INTO cost (root_key, node_key, amount) VALUES (1, 1, '9007199254740993.01')");
  run(deliver("init", "DS01 DS11 DS05"));
  server->run("SET DateStyle = ISO; SET TimeZone = UTC");
  EXPECT_EQ(server->rows("SELECT occurred_on + 1, occurred_at, significant, latitude, title, "
                         "place, description FROM ds01"),
            "2024-03-01,2024-03-31 01:30:00+00,t,0.1,,~,a,\"b\"\r\n\\.\nü");
  EXPECT_EQ(server->rows("SELECT amount + 1 FROM ds11"), "9007199254740994.0100");
  EXPECT_EQ(server->rows("SELECT count(*), pg_typeof(sum(quantity)) FROM ds05"),
            "0,double precision");
  EXPECT_EQ(
      server->rows("SELECT source, number, subscriber, mode, rows FROM ehsx_request ORDER BY 1"),
      "DS01,1,bi,init,1; DS05,1,bi,init,0; DS11,1,bi,init,1");
}

TEST_F(PostgresReceiver, HasNothingOfARequestWhoseConnectionWasCut) {
  run("ehsx generate --incidents 50;" + deliver("init"));
  sql("UPDATE incident SET title = 'new'");
  Delivery delivery{{catalog.at("DS01")},
                    {.max_size = 10, .update_mode = UpdateMode::Delta},
                    "bi",
                    "csv",
                    database->url()};
  int calls = 0;
  delivery.progress = [&](const DataSource&, std::size_t, double) {
    if (++calls == 7) cut_connections();  // the first five are of the extraction
  };
  EXPECT_THAT(failure([&] { workspace.deliver(delivery); }), testing::StartsWith("io: "));
  EXPECT_EQ(server->rows("SELECT count(*), count(*) FILTER (WHERE title = 'new') FROM ds01"),
            "50,0");
  run(deliver("delta"));
  expect_equal_to_a_full_run("DS01");
}

TEST_F(PostgresReceiver, KeepsItsRowsInAnEmptyInitAndFromAnotherWorkspace) {
  run("ehsx generate --incidents 9; ehsx extract DS01 --out $URL;" + deliver("init-empty"));
  EXPECT_THAT(shell("ehsx -C second init; cd second;" + deliver("init")).err,
              HasSubstr("belongs to subscriber 'bi' of"));
  sql("DELETE FROM incident WHERE root_key = 1");
  run(deliver("delta"));
  EXPECT_EQ(server->rows("SELECT count(*) FROM ds01"), "8");
}

TEST_F(PostgresReceiver, GivesMasterDataItsPrimaryKey) {
  run("ehsx generate --incidents 9; ehsx extract 'MD*' --out $URL");
  server->run("ALTER TABLE md02 DROP CONSTRAINT md02_pkey");
  run("ehsx extract 'MD*' --out $URL");
  EXPECT_EQ(server->rows("SELECT pg_get_constraintdef(oid) FROM pg_constraint"
                         " WHERE conname LIKE 'md0%_pkey' ORDER BY conname"),
            "PRIMARY KEY (location_id); PRIMARY KEY (location_id, month, employment_type); "
            "PRIMARY KEY (list, code, language); PRIMARY KEY (location_id)");
}

TEST_F(PostgresReceiver, LeavesTheTablesOfOthersAlone) {
  server->run("CREATE TABLE ds02 AS SELECT 'mine' AS word");
  EXPECT_THAT(shell(deliver("init", "DS01 DS02")).err, HasSubstr("was not made by ehsx"));
  EXPECT_EQ(server->rows("SELECT word, to_regclass('ds01') FROM ds02"), "mine,~");
  run("ehsx queue close 1;" + deliver("init"));
  EXPECT_THAT(shell("ehsx extract DS01 --out " + database->url()).err,
              HasSubstr("belongs to subscriber 'bi'"));
  EXPECT_EQ(shell(deliver("init", "DS01 --format jsonl")).status, 2);
  sql("INSERT INTO incident (incident_id, title) VALUES ('A', 'a' || char(0) || 'b')");
  EXPECT_THAT(shell(deliver("delta")).err, HasSubstr("title at root_key 1 has a NUL"));
}

}  // namespace
}  // namespace ehsx::test
