// A workspace of each format version opens, whole. The files in formats/ never change: a new
// version gets new files, and a migration for these.
#include "tests/support/server_test.hpp"

namespace ehsx::test {
namespace {

std::string kept(const std::string& name) {
  return read_file(EHSX_SOURCE_DIR "/tests/formats/" + name);
}

// An init would repair a capture that was broken.
Position position_without_an_init(const fs::path& workspace) {
  return IncidentExtractor(Store(workspace), {}).position();
}

std::size_t deletions_since(const Position& position, const fs::path& folder,
                            const std::string& source) {
  const Workspace workspace(folder);
  IncidentExtractor delta(workspace.store(), {.update_mode = UpdateMode::Delta, .since = position});
  return delta.extract(workspace.catalog().at(source)).value().deletions();
}

class StoredFormats : public WorkspaceTest {
 protected:
  StoredFormats() { fs::create_directory(folder / "old"); }

  void restore(const std::string& file, const std::string& from) const {
    Sql(folder / "old" / file).run(kept(from));
  }
  std::string in_old(const std::string& script) const {
    return output_of("cd old; { " + script + "; } | tr -d '\\r'");
  }
};

TEST_F(StoredFormats, Store1Queue2AndWarehouse1) {
  restore("incidents.db", "incidents-1.sql");
  restore("queue.db", "queue-2.sql");
  restore("warehouse.db", "warehouse-1.sql");
  const std::string delta = "ehsx extract DS03 --mode delta --subscriber dwh | tail -n +2;";
  EXPECT_THAT(shell("ehsx -C old extract DS01").err, HasSubstr("run 'ehsx apply'"));
  Sql(folder / "old/incidents.db").run("CREATE INDEX by_month ON hours_worked (month)");
  const std::string hours =
      "sqlite3 incidents.db 'SELECT count(*), sum(hours) FROM hours_worked INDEXED BY by_month'";
  const std::string before = in_old(hours);
  EXPECT_EQ(in_old("ehsx apply;" + hours), before);
  EXPECT_THAT(shell("ehsx -C old report rates").err, HasSubstr("run: ehsx load"));
  EXPECT_THAT(in_old("ehsx extract MD02; ehsx extract MD03"),
              AllOf(HasSubstr(",employee,"), HasSubstr("threshold_shift")));
  EXPECT_EQ(in_old(delta + delta + delta + "true"),
            "U,2,1,INC-1002,eye\nU,2,2,INC-1002,eye\nD,1,1,INC-1001,\n");
  EXPECT_THAT(
      in_old("ehsx errors list; ehsx changes --user ana --incident INC-1001; ehsx queue log 3"),
      AllOf(HasSubstr("OHOI"), HasSubstr("insert"), HasSubstr("confirmed")));
  EXPECT_THAT(in_old("sqlite3 incidents.db \"UPDATE incident SET location_id = 'OHIO' WHERE "
                     "location_id = 'OHOI'\";"
                     "ehsx load 2>&1; ehsx verify; ehsx report rates; ehsx extract '*' --out all; "
                     "ehsx status"),
              AllOf(HasSubstr("DS12"), HasSubstr("Werk Ulm")));
}

TEST_F(StoredFormats, Store2) {
  restore("incidents.db", "incidents-2.sql");
  EXPECT_THAT(in_old("ehsx apply; ehsx extract DS01 --fields shift; ehsx extract permit"),
              AllOf(HasSubstr("U,1,0,A,late"), HasSubstr("2025-01-31")));
  const Position position = position_without_an_init(folder / "old");
  Sql(folder / "old/incidents.db").run("DELETE FROM incident");
  EXPECT_EQ(deletions_since(position, folder / "old", "permit"), 1U);
}

// With the hash of its key, which receivers have.
TEST_F(StoredFormats, Attached1) {
  restore("theirs.db", "attached-1.sql");
  write("old/store.toml", kept("attached-1.toml"));
  Sql(folder / "old/theirs.db").run("DELETE FROM event");
  IncidentExtractor delta(Store(folder / "old"),
                          {.update_mode = UpdateMode::Delta,
                           .since = Position{"ec045ead0c0564ee.31adb9d34d22/1/c16b156f2b0e"}});
  EXPECT_EQ(delta.ex_ds01_incidents().value().column("root_key").get<Key>(0), 8314517215945369359);
}

// With a program whose model has gained incident.weather and the node witness.
const std::string next_release = "PATH=" EHSX_NEXT_FOLDER ":$PATH; ";

TEST_F(StoredFormats, TakeAFieldThatALaterReleaseAdds) {
  restore("incidents.db", "incidents-1.sql");
  restore("queue.db", "queue-2.sql");
  restore("warehouse.db", "warehouse-1.sql");
  EXPECT_THAT(
      shell(next_release + "ehsx -C old extract DS01").err,
      HasSubstr("incident.weather, person.supervised_day_to_day, witness; run 'ehsx apply'"));
  EXPECT_THAT(in_old(next_release +
                     R"(ehsx apply; ehsx extract DS03 --mode delta --subscriber dwh --out feed
      sqlite3 incidents.db "UPDATE incident SET weather = 'icy', location_id = 'OHIO'"
      ehsx load; ehsx verify; ehsx changes --field weather; ehsx extract DS99)"),
              AllOf(HasSubstr("icy"), HasSubstr("statement")));
  EXPECT_THAT(shell("ehsx -C old extract DS01").err, HasSubstr("upgrade ehsx"));
}

TEST_F(StoredFormats, TakeItBesideCustomFields) {
  restore("incidents.db", "incidents-2.sql");
  EXPECT_THAT(in_old(next_release + "ehsx apply; ehsx extract DS01 --fields weather,shift"),
              HasSubstr("U,1,0,A,,late"));
}

TEST_F(StoredFormats, KeepTheirPositionsThenIfAttached) {
  restore("theirs.db", "attached-1.sql");
  write("old/store.toml", kept("attached-1.toml"));
  const std::string take = "ehsx extract DS01 --fields title --mode ";
  EXPECT_THAT(
      in_old(take + "init; sqlite3 theirs.db 'DELETE FROM event';" + next_release + take + "delta"),
      HasSubstr("\nD,"));
}

using StoredServerFormats = ServerTest;

TEST_F(StoredServerFormats, Postgres1) {
  Sql(database->url()).run(kept("postgres-1.sql"));
  write("old/store.toml", "format = 1\nschema = 'public'\ndatabase = '" + database->url() + "'");
  EXPECT_THAT(
      run("cd old; ehsx apply; ehsx extract '*' --out all; ehsx extract DS11; ehsx changes"),
      AllOf(HasSubstr("U,1,1,A,2024-03-31,,,12.50"), HasSubstr("cost 1")));
  const Position position = position_without_an_init(folder / "old");
  server->run("UPDATE cost SET node_key = 2");
  EXPECT_EQ(deletions_since(position, folder / "old", "DS11"), 1U);
  run("ehsx -C old extract DS11 --mode init");
  server->run("DELETE FROM cost");
  EXPECT_THAT(
      run(next_release +
          "cd old; ehsx apply; ehsx extract DS01 DS99 --out new; ehsx extract DS11 --mode delta"),
      HasSubstr("D,1,2,A"));
}

}  // namespace
}  // namespace ehsx::test
