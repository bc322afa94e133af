// `extract` as scripts see it: files, positions, failures and exit status.
#include <nlohmann/json.hpp>

#include "tests/support/fixture.hpp"

namespace ehsx::test {
namespace {

using nlohmann::json;

class Deliveries : public WorkspaceTest {
 protected:
  Deliveries() {
    sql("INSERT INTO incident (incident_id, status) VALUES ('A', 'open'), ('B', 'closed');"
        "INSERT INTO person (root_key, node_key, name) VALUES (1, 1, 'N'), (1, 2, 'M'), (2, 1, "
        "'O')");
  }

  // More than a pipe holds.
  void add_many() {
    sql("WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 3000)"
        " INSERT INTO incident (incident_id, title) SELECT i, hex(zeroblob(200)) FROM n");
  }

  std::string feed() const { return output_of("ls -AI .ehsx-ledger.json feed"); }
  std::string rows_in_delta() const {
    return output_of("ehsx extract DS01 --mode delta | tail -n +2 | wc -l");
  }
};

TEST_F(Deliveries, EachRequestIsANumberedFolderWithAManifest) {
  ASSERT_EQ(
      shell("ehsx extract DS01 DS02 --mode init --subscriber dwh --max-size 2 --out feed").status,
      0);
  const json manifest = json::parse(read_file(folder / "feed/0000000001/manifest.json"));
  EXPECT_EQ(manifest["mode"], "init");
  EXPECT_EQ(manifest["subscriber"], "dwh");
  EXPECT_EQ(manifest["sources"]["DS02"]["file"], "DS02.csv");
  EXPECT_EQ(manifest["sources"]["DS02"]["packages"], json({2, 1}));
  EXPECT_EQ(manifest["sources"]["DS01"]["fields"]["occurred_on"], "date");

  const std::string delta =
      "ehsx --json extract DS01 DS02 --mode delta --subscriber dwh --out feed";
  EXPECT_EQ(json::parse(output_of(delta))["request"], nullptr);
  sql("DELETE FROM person WHERE root_key = 2");
  EXPECT_EQ(json::parse(output_of(delta))["sources"]["DS02"]["deletions"], 1);
  EXPECT_EQ(feed(), "0000000001\n0000000002\n");
}

TEST_F(Deliveries, ANewFolderSortsAfterThoseThatAreThere) {
  write("feed/0000000041/manifest.json", "theirs");
  shell("ehsx extract DS01 --out feed");
  EXPECT_EQ(feed(), "0000000041\n0000000042\n");
  EXPECT_EQ(read_file(folder / "feed/0000000041/manifest.json"), "theirs");
}

TEST_F(Deliveries, ASubscriptionKeepsItsSelectionAndFields) {
  shell("ehsx extract DS01 DS02 --mode init --select status=open --fields name,title --out feed");
  sql("UPDATE person SET name = 'X' WHERE node_key = 1");
  for (const char* other : {"--select status=closed", "--fields role"}) {
    const Outcome refused = shell(std::string("ehsx extract DS02 --mode delta ") + other);
    EXPECT_EQ(refused.status, 2);
    EXPECT_THAT(refused.err, HasSubstr("--mode init"));
  }
  EXPECT_EQ(output_of("ehsx extract DS02 --mode delta --select 'status I EQ open'"),
            "record_mode,root_key,node_key,incident_id,name\r\nU,1,1,A,X\r\nU,1,2,A,M\r\n");
}

TEST_F(Deliveries, APersonalFieldIsNotTakenForItsNamesake) {
  EXPECT_THAT(shell("ehsx extract DS02 DS13 --fields name,value --out feed").err,
              HasSubstr("say which you mean: DS02.name, DS13.name"));
  EXPECT_EQ(
      output_of("ehsx extract DS02 DS13 --fields DS13.name --out feed; head -qn1 feed/*/*.csv | "
                "cut -d, -f4-"),
      "incident_id\r\nincident_id,name\r\n");
}

TEST_F(Deliveries, SubscribersAndFullRunsDoNotMoveEachOther) {
  shell("ehsx extract DS01 --mode init-empty; ehsx extract DS01 --mode init --subscriber other");
  sql("UPDATE incident SET title = 't'");
  shell("ehsx extract DS01 --mode delta --subscriber other; ehsx extract DS01 --out feed");
  EXPECT_EQ(rows_in_delta(), "2\n");
  EXPECT_EQ(rows_in_delta(), "0\n");
}

TEST_F(Deliveries, AFailedWriteMovesNothingAndLeavesNothing) {
  shell("ehsx extract DS01 --mode init --out feed");
  add_many();
  const std::string delta = "ehsx extract DS01 --mode delta";
  for (const auto& [command, cause] : std::map<std::string, std::string>{
           {delta + " >/dev/full", "No space left"},
           {"set -o pipefail; " + delta + " | head -c 10", "Broken pipe"},
           {"ulimit -f 200; " + delta + " --out feed", "File too large"}}) {
    const Outcome run = shell(command);
    EXPECT_EQ(run.status, 1) << command;
    EXPECT_THAT(run.err, HasSubstr(cause));
  }
  EXPECT_EQ(feed(), "0000000001\n");
  EXPECT_EQ(rows_in_delta(), "3000\n");
}

// Reading one byte shows that the run is under way, and not reading more keeps it there.
TEST_F(Deliveries, OneRunAtATimeAndNeitherCtrlCNorAKillMovesThePosition) {
  shell("ehsx extract DS01 --mode init");
  add_many();
  const Outcome run = shell(R"(set -m; mkfifo pipe
    for signal in INT KILL; do
      ehsx extract DS01 --mode delta >pipe &
      exec 3<pipe; head -c 1 <&3 >/dev/null
      ehsx --json extract DS01 --mode delta 2>&1 | grep -o '"code":"busy"'
      kill -$signal $!; wait $!; echo $?; exec 3<&-
    done)");
  EXPECT_EQ(run.out, "\"code\":\"busy\"\n1\n\"code\":\"busy\"\n137\n");
  EXPECT_THAT(run.err, HasSubstr("interrupted"));
  EXPECT_EQ(rows_in_delta(), "3000\n");
}

TEST_F(Deliveries, WhatAKilledRunLeftGoesWithTheNextRun) {
  write("feed/.ehsx-unfinished-abc123/request/DS01.csv", "half");
  shell("ehsx extract DS01 --out feed");
  EXPECT_EQ(feed(), "0000000001\n");
}

TEST_F(Deliveries, MistakesGetAClearErrorAndChangeNothing) {
  write("text/incidents.db",
        "not a database, but long enough to have a header of a hundred bytes "
        "...........................................");
  fs::create_directory(folder / "other");
  Sql(folder / "other/incidents.db").run("CREATE TABLE theirs (x)");
  shell("ehsx -C newer init");
  Sql(folder / "newer/incidents.db").run("PRAGMA user_version = 99");
  const std::vector<std::tuple<std::string, int, std::string, std::string>> mistakes{
      {"extract DS99 --out feed", 2, "usage", "there is no DataSource 'DS99'"},
      {"extract DS01 --fields colour --out feed", 2, "usage", "there is no field 'colour'"},
      {"extract DS01 --colour", 2, "usage", "--colour"},
      {"extract DS01 --format pdf", 2, "usage", "pdf"},
      {"extract DS01 --max-size 0", 2, "usage", "--max-size: '0'"},
      {"extract DS01 --threads 65", 2, "usage", "the limit is 64"},
      {"extract DS01 --mode init --subscriber ''", 2, "usage", "--subscriber"},
      {"extract DS01 --mode init --select occurred_on=May --out feed", 2, "usage", "is not a date"},
      {"extract DS01 DS02", 2, "usage", "add --out"},
      {"extract DS01 --mode delta --out feed", 1, "init_needed", "ehsx extract DS01 --mode init"},
      {"-C nowhere extract DS01", 1, "not_found", "ehsx init"},
      {"-C text extract DS01", 1, "foreign_file", "is not a SQLite database"},
      {"-C other extract DS01", 1, "foreign_file", "is not an ehsx store"},
      {"-C other init", 1, "conflict", "exists already"},
      {"-C newer changes", 1, "newer_format", "has format 99"},
      {"generate", 2, "usage", "--incidents N"},
      {"frobnicate", 2, "usage", "frobnicate"}};
  for (const auto& [arguments, status, code, message] : mistakes) {
    const Outcome run = shell("ehsx --json " + arguments);
    EXPECT_EQ(run.status, status) << arguments;
    EXPECT_EQ(run.out, "");
    const json error = json::parse(run.err)["error"];
    EXPECT_EQ(error["code"], code);
    EXPECT_EQ(error["retryable"], false);
    EXPECT_THAT(error["message"].get<std::string>(), HasSubstr(message));
  }
  EXPECT_EQ(output_of("ls -d feed nowhere other/*", 2), "other/incidents.db\n");
}

TEST_F(Deliveries, ALockedStoreCanBeReadButNotWritten) {
  sql("BEGIN IMMEDIATE");
  EXPECT_EQ(shell("ehsx extract DS01 --mode init").status, 0);
  const Outcome run = shell("ehsx --json generate --incidents 1");
  EXPECT_EQ(run.status, 1);
  EXPECT_THAT(run.err,
              AllOf(HasSubstr("is locked by another program"), HasSubstr("\"retryable\":true")));
}

TEST_F(Deliveries, TheDemoRunsAgainAndItsSuggestionsWork) {
  EXPECT_THAT(output_of("ehsx demo"), HasSubstr("D,4,3,INC-1004"));
  const Outcome again =
      shell("ehsx demo | sed '1,/^Try next/d; /serve/d; s/100000/100/' | bash -e");
  EXPECT_EQ(again.status, 0) << again.err;
  EXPECT_TRUE(fs::exists(folder / "ehsx-demo-2/feed/0000000005/DS01.csv"));
}

TEST_F(Deliveries, SourcesAreListedAndSearched) {
  EXPECT_EQ(json::parse(output_of("ehsx sources --json")).size(), 17U);
  EXPECT_THAT(output_of("ehsx sources injur"),
              AllOf(HasSubstr("DS03"), HasSubstr("body_part"), Not(HasSubstr("DS01"))));
}

}  // namespace
}  // namespace ehsx::test
