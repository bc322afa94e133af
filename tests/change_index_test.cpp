// An incident's history in a log that is long enough to get an index.
#include <algorithm>

#include "ehsx/changes.hpp"
#include "tests/support/stores.hpp"

namespace ehsx::test {
namespace {

class LongLog : public WorkspaceTest, public testing::WithParamInterface<Kind> {
 protected:
  void SetUp() override {
    if (needs_server(GetParam()) && !has_server()) GTEST_SKIP() << no_server;
    there.emplace(GetParam(), workspace);
    database.emplace(there->database);
    index = there->workspace.folder() / "changes.index";
    add_incidents(1, 21'000);
  }

  void add_incidents(Key first, Key last) {
    database->run(fmt::format(
        "WITH RECURSIVE keys (n) AS (SELECT {} UNION ALL SELECT n + 1 FROM keys WHERE n < {})"
        " INSERT INTO incident (root_key, incident_id) SELECT n, 'N' || n FROM keys",
        first, last));
  }

  void edit(const std::string& id, const std::string& field, const std::string& value) {
    database->run(
        fmt::format("UPDATE incident SET {} = '{}' WHERE incident_id = '{}'", field, value, id));
  }

  // As "7:insert 7:title=A 7:delete ".
  std::string history(const std::string& id) const {
    std::string text;
    read_changes(there->workspace.store(), {.incident_id = id}, [&](const ChangeDocument& each) {
      const char* const operation =
          each.operation == ChangeDocument::Operation::Insert ? "insert" : "delete";
      text += fmt::format(
          "{}:{} ", each.root_key,
          each.field != nullptr ? each.field->name + '=' + to_string(each.new_value) : operation);
    });
    return text;
  }

  // The last block of 64 documents that the file knows of.
  std::string indexed() const {
    return Sql(index.string()).rows("SELECT coalesce(max(block), 0) FROM mention");
  }

  std::optional<TestedStore> there;
  std::optional<Sql> database;
  fs::path index;
};

TEST_P(LongLog, HasTheSameHistoriesBeforeAndAfterTheIndexCatchesUp) {
  EXPECT_EQ(history("N64"), "64:insert ");
  edit("N64", "title", "A");
  edit("N64", "incident_id", "former-secret");
  database->run(
      "DELETE FROM incident WHERE root_key = 64;"
      "INSERT INTO incident (root_key, incident_id) VALUES (-70, 'N64')");
  for (const char* reached : {"328", "656"}) {
    EXPECT_EQ(history("N64"),
              "64:insert 64:title=A 64:incident_id=former-secret 64:delete -70:insert ");
    EXPECT_EQ(history("former-secret"),
              "64:insert 64:title=A 64:incident_id=former-secret 64:delete ");
    EXPECT_THAT(failure([&] { history("never"); }), HasSubstr("not_found"));
    for (const Key key : {1, 31, 32, 63, 65, 20'999, 21'000})
      EXPECT_EQ(history(fmt::format("N{}", key)), fmt::format("{}:insert ", key));
    EXPECT_EQ(indexed(), reached);
    if (indexed() == "328") add_incidents(21'001, 42'000);
  }
  EXPECT_THAT(read_file(index), Not(HasSubstr("secret")));
}

TEST_P(LongLog, HasTheWholeHistoryOfAnIncidentWithManyChildren) {
  database->run("INSERT INTO cause (root_key, node_key) SELECT 7, root_key FROM incident");
  EXPECT_EQ(std::ranges::count(history("N7"), ':'), 21'001);
}

TEST_P(LongLog, HasAHistoryAfterAPurge) {
  EXPECT_EQ(history("N5"), "5:insert ");
  edit("N6", "title", "A");
  output_of("ehsx queue purge --before 2999-01-01 -C " + there->workspace.folder().string());
  EXPECT_EQ(indexed(), "0");
  EXPECT_EQ(history("N5"), "");
  edit("N5", "title", "B");
  EXPECT_EQ(history("N5"), "5:title=B ");
}

TEST_P(LongLog, LeavesAloneAFileThatIsNoIndex) {
  write(index.string(), "my own notes");
  EXPECT_EQ(history("N5"), "5:insert ");
  EXPECT_EQ(read_file(index), "my own notes");
}

INSTANTIATE_TEST_SUITE_P(OwnStores, LongLog, testing::Values(Kind::Sqlite, Kind::Postgres),
                         [](const auto& each) { return name_of(each.param); });

class LongSqliteLog : public LongLog {};

TEST_P(LongSqliteLog, IsIndexedAnewAfterARestore) {
  sql("VACUUM INTO '" + (folder / "backup.db").string() + "'");
  edit("N9000", "title", "lost");
  EXPECT_EQ(history("N9000"), "9000:insert 9000:title=lost ");
  output_of("sqlite3 incidents.db '.restore backup.db'");
  edit("N5", "title", "kept");
  EXPECT_EQ(history("N5"), "5:insert 5:title=kept ");
  EXPECT_EQ(history("N9000"), "9000:insert ");
}

TEST_P(LongSqliteLog, IsIndexedWholeOrNotAtAll) {
  edit("N9000", "title", "A");
  for (const char* fault : {"kill", "full"}) {
    for_each_fault(
        fault, "rm -f changes.index*", "ehsx changes --incident N9000",
        [&](const Outcome&) { EXPECT_EQ(history("N9000"), "9000:insert 9000:title=A "); });
  }
}

INSTANTIATE_TEST_SUITE_P(OwnStores, LongSqliteLog, testing::Values(Kind::Sqlite),
                         [](const auto& each) { return name_of(each.param); });

class LongPostgresLog : public LongLog {};

TEST_P(LongPostgresLog, HasACommitThatCameAfterTheIndexPassedItsNumber) {
  Sql late(there->database);
  late.run("BEGIN; UPDATE incident SET title = 'late' WHERE root_key = 5");
  add_incidents(21'001, 21'200);
  EXPECT_EQ(history("N5"), "5:insert ");
  late.run("COMMIT");
  EXPECT_EQ(history("N5"), "5:insert 5:title=late ");
  add_incidents(21'201, 42'000);
  EXPECT_EQ(history("N5"), "5:insert 5:title=late ");
  EXPECT_EQ(indexed(), "656");
}

TEST_P(LongPostgresLog, HasAHistoryForARoleThatMayOnlyRead) {
  database->run("GRANT SELECT ON ALL TABLES IN SCHEMA public TO " + there->server->role("other"));
  write("reader/store.toml",
        fmt::format("database = '{}'\nschema = 'public'", there->server->url("other")));
  EXPECT_THAT(output_of("ehsx -C reader changes --incident N5"), HasSubstr("insert"));
  EXPECT_TRUE(fs::exists(folder / "reader/changes.index"));
}

INSTANTIATE_TEST_SUITE_P(OwnStores, LongPostgresLog, testing::Values(Kind::Postgres),
                         [](const auto& each) { return name_of(each.param); });

}  // namespace
}  // namespace ehsx::test
