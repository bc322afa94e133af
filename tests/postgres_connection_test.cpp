// Naming a PostgreSQL server, and connecting to it.
#include "db/postgres/connection.hpp"
#include "tests/support/fixture.hpp"

namespace ehsx::test {
namespace {

using testing::StartsWith;

TEST(PostgresAddress, IsToldFromAPath) {
  for (const char* path : {"feed/pwd=1", "/data/dbname=a/feed", "my feed/old_password=x"})
    EXPECT_FALSE(seems_meant_for_a_server(path)) << path;
  for (const char* server : {"pwd=1", "host=/run/pg dbname=a", "Server=a/b;Pwd=x",
                             "db/ehs?password=x", "sslpassword=x", "x/postgres:/me:secret@db"})
    EXPECT_TRUE(seems_meant_for_a_server(server)) << server;
}

class Connecting : public testing::Test {
 protected:
  void SetUp() override {
    if (!has_server()) GTEST_SKIP() << no_server;
    database.emplace();
  }

  std::string refusal_with(const std::string& setting) const {
    return failure([&] { PostgresConnection(PostgresAddress(database->url() + '?' + setting)); });
  }

  std::optional<ServerDatabase> database;
};

TEST_F(Connecting, IsWorthAnotherTryOnlyIfTheServerIsFull) {
  EXPECT_THAT(refusal_with("dbname=none"),
              AllOf(StartsWith("not_found"), HasSubstr("does not exist")));
  EXPECT_THAT(refusal_with("user=nobody"), StartsWith("forbidden"));
  Sql("postgresql://").run("ALTER ROLE " + database->role("owner") + " CONNECTION LIMIT 0");
  EXPECT_THAT(refusal_with(""), AllOf(StartsWith("io"), HasSubstr("too many connections")));
  EXPECT_THAT(refusal_with("password=wrong"),
              AllOf(StartsWith("forbidden"), HasSubstr("authentication failed")));
}

TEST_F(Connecting, HasNoLimitOnATransactionsTime) {
  const std::string limits = R"(FROM pg_settings WHERE name IN
    ('transaction_timeout', 'idle_session_timeout', 'idle_in_transaction_session_timeout'))";
  Sql owner(database->url());
  owner.run(owner.rows(
      "SELECT string_agg(format('ALTER ROLE CURRENT_USER SET %s = 60000', name), ';') " + limits));
  PostgresConnection connection{PostgresAddress(database->url())};
  EXPECT_EQ(connection.texts("SELECT DISTINCT reset_val || ' ' || setting " + limits),
            std::vector<std::string>{"60000 0"});
}

TEST_F(Connecting, QuotesNoValueInAnError) {
  PostgresConnection connection{PostgresAddress(database->url())};
  EXPECT_THAT(failure([&] { connection.run_script("SELECT CAST('Ana Secret' AS integer)"); }),
              testing::EndsWith("for type integer: the value"));
}

}  // namespace
}  // namespace ehsx::test
