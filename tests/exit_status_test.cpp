// Status 1 means that nothing happened, also when it is only the printing that fails.
#include "tests/support/fixture.hpp"

namespace ehsx::test {
namespace {

class ExitStatus : public WorkspaceTest {
 protected:
  void expect_done_unprinted(const std::string& command) const {
    const Outcome outcome = shell("ehsx --json " + command + " >/dev/full");
    EXPECT_EQ(outcome.status, 3) << command;
    EXPECT_THAT(outcome.err, HasSubstr("the work is done, but: cannot write standard output"))
        << command;
  }
};

TEST_F(ExitStatus, AChangeToTheStoreIsDoneThoughItIsNotPrinted) {
  write("incident.csv", "incident_id\nA\n");
  Sql(folder / "app.db").run("CREATE TABLE event (id INTEGER PRIMARY KEY)");
  for (const char* command :
       {"-C new init", "import incident.csv", "generate --incidents 1", "apply",
        "-C own attach \"$PWD/app.db\" --root event", "-C own attach --install",
        "-C own attach --remove", "queue purge --before 2999-01-01"})
    expect_done_unprinted(command);
  EXPECT_EQ(rows("SELECT count(*) FROM incident"), "2");
}

TEST_F(ExitStatus, AChangeToTheQueueIsDoneThoughItIsNotPrinted) {
  sql("INSERT INTO incident (incident_id) VALUES ('A')");
  for (const char* command :
       {"extract DS01 --mode init --out feed", "queue open DS02 --mode init --subscriber etl",
        "queue fetch 2 --out fetched", "queue confirm 2", "queue reset etl", "queue drop etl",
        "queue clean"})
    expect_done_unprinted(command);
  EXPECT_THAT(read_file(folder / "feed/0000000001/DS01.csv"), HasSubstr(",A,"));
}

TEST_F(ExitStatus, AChangeToTheWarehouseIsDoneThoughItIsNotPrinted) {
  sql("INSERT INTO incident (incident_id, country) VALUES ('A', 'usa!')");
  for (const char* command : {"load", "errors edit A country=US", "errors retry"})
    expect_done_unprinted(command);
  EXPECT_EQ(Sql(folder / "warehouse.db").rows("SELECT country FROM ds01"), "US");
  expect_done_unprinted("warehouse rollback");
}

TEST_F(ExitStatus, ACommandWhoseWorkIsToPrintFails) {
  write("incident.csv", "incident_id\nA\n");
  for (const char* command :
       {"sources", "status", "extract DS01", "import incident.csv --dry-run", "demo"})
    EXPECT_EQ(shell(fmt::format("ehsx --json {} >/dev/full", command)).status, 1) << command;
  EXPECT_EQ(rows("SELECT count(*) FROM incident"), "0");
  EXPECT_FALSE(exists(folder / "ehsx-demo"));
}

}  // namespace
}  // namespace ehsx::test
