// The capture that release 0.1 installed, and the positions that it gave out.
#include "changedoc/capture/collisions.hpp"
#include "db/sqlite/connection.hpp"
#include "ehsx/attach.hpp"
#include "tests/support/migrating.hpp"

namespace ehsx::test {
namespace {

class ReleasedCapture : public MigratingStore {
 protected:
  void SetUp() override {
    MigratingStore::SetUp();
    if (IsSkipped()) return;
    // That release had only the store's ID before the first slash, and its digest of the mapping.
    const char* const digest = !is_attached() ? "" : server ? ".c533eb0cc9ed" : ".6b5810d1b41e";
    for (auto& [name, subscriber] : subscribers) {
      std::string& token = subscriber.position.token;
      token = token.substr(0, token.find('.')) + digest +
              token.substr(token.find('/'), token.find('#') - token.find('/'));
    }
  }

  void make_store() override {
    theirs = std::make_unique<Sql>(database);
    theirs->run(kept_file(!is_attached() ? "incidents-1.sql"
                          : server       ? "capture-1-postgres.sql"
                                         : "capture-1-sqlite.sql"));
    if (is_attached()) write_mapping();
  }

  // A store of our own is read only after `apply`, so that is undone once the inits have run.
  void subscribe() override {
    if (is_attached()) return MigratingStore::subscribe();
    output_of("sqlite3 w/incidents.db '.backup released.db'");
    install();
    MigratingStore::subscribe();
    output_of("sqlite3 w/incidents.db '.restore released.db'");
  }
};

TEST(ReleasedTriggers, KeepTheLineEndAfterACommentInAnIndex) {
  SqliteConnection database({}, Access::Write);
  database.run_script(
      "CREATE TABLE t (code, live);"
      "CREATE UNIQUE INDEX u ON t (code) WHERE live = 1 -- only these\r\n AND /* x */code <> ''");
  EXPECT_THAT(collisions_in(database, SqliteCatalog(database), "t"),
              testing::Contains(HasSubstr("live = 1 \r\n AND code <> ''")));
}

TEST_P(ReleasedCapture, GoesOnAsItIsAndAfterAnInstall) {
  const Subscriber idle = subscribers["title"];
  theirs->run("UPDATE incident SET title = 'new'; DELETE FROM cost WHERE root_key = 1");
  if (!is_attached()) install();
  EXPECT_EQ(refused(), "") << refusals;
  output_of("ehsx -C w extract DS01 --mode init");
  install();
  theirs->run("UPDATE incident SET status = 'closed'");
  subscribers["idle"] = idle;
  EXPECT_EQ(refused(), "") << refusals;
  EXPECT_THAT(subscribers["idle"].position.token, Not(HasSubstr(".0.")));
}

TEST_P(ReleasedCapture, ThatWasBrokenStaysSo) {
  theirs->run(
      server ? "ALTER TABLE cost DISABLE TRIGGER USER; ALTER TABLE cost ENABLE TRIGGER USER"
             : "DROP TRIGGER ehsx_cost_delete;" +
                   theirs->rows("SELECT sql FROM sqlite_schema WHERE name = 'ehsx_cost_delete'"));
  if (is_attached()) {
    EXPECT_EQ(refused(), everyone);
  }
  install();
  EXPECT_EQ(refused(), everyone);
}

INSTANTIATE_TEST_SUITE_P(Stores, ReleasedCapture,
                         testing::Values(Kind::Sqlite, Kind::AttachedSqlite,
                                         Kind::AttachedPostgres),
                         [](const auto& test) { return name_of(test.param); });

using ReleasedAttachment = ReleasedCapture;

TEST_P(ReleasedAttachment, HasPositionsThatAnEditOfTheMappingVoids) {
  edit_mapping(R"(O = "open")", R"(open = "void")");
  EXPECT_EQ(refused(), everyone);
  install();
  EXPECT_EQ(refused(), everyone);
}

TEST_P(ReleasedAttachment, TakesAFurtherColumnAtNoCostToOthers) {
  subscribers["severity"] = subscribers["status"];
  subscribers["severity"].fields = {"severity"};
  edit_mapping("fields = [\n", "fields = [{ name = 'severity', column = 'severity' },\n");
  install();
  EXPECT_EQ(refused(), "severity");
}

TEST_P(ReleasedAttachment, GivesPositionsThatKnowEachField) {
  EXPECT_EQ(refused(), "") << refusals;
  edit_mapping(R"(column = "title")", R"(column = "severity")");
  install();
  EXPECT_EQ(refused(), "title");
}

INSTANTIATE_TEST_SUITE_P(Engines, ReleasedAttachment,
                         testing::Values(Kind::AttachedSqlite, Kind::AttachedPostgres),
                         [](const auto& test) { return name_of(test.param); });

}  // namespace
}  // namespace ehsx::test
