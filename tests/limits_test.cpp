// Each limit of docs/operations.md, just under and far over. The program gets 2 GB and 20 seconds.
#include "tests/support/fixture.hpp"

namespace ehsx::test {
namespace {

class Limits : public WorkspaceTest {
 protected:
  Outcome capped(const std::string& arguments) const {
    return shell("ulimit -d 2000000 -t 20; ehsx " + arguments);
  }

  void expect_taken(const std::string& arguments) const {
    const Outcome run = capped(arguments + " > /dev/null");
    EXPECT_EQ(run.status, 0) << run.err;
  }

  void expect_refused(const std::string& arguments, const std::string& cause) const {
    const Outcome run = capped(arguments + " > /dev/null");
    EXPECT_THAT(run.status, testing::AnyOf(1, 2));
    EXPECT_THAT(run.err, HasSubstr(cause));
    EXPECT_LT(run.err.size(), 2000U);
  }

  static std::string times(std::size_t count, const std::string& text) {
    std::string all;
    while (count-- > 0) all += text;
    return all;
  }

  // Without their change documents, which would take most of the time.
  void add_rows(const std::string& node, int from, int to, const std::string& more = {},
                const std::string& values = {}) {
    sql(fmt::format(
        "INSERT OR IGNORE INTO incident (root_key, incident_id) VALUES (1, 'A');"
        "DROP TRIGGER IF EXISTS ehsx_{0}_insert; DROP TRIGGER IF EXISTS ehsx_{0}_before_insert; "
        "DROP TRIGGER IF EXISTS ehsx_{0}_replace;"
        "WITH RECURSIVE n(i) AS (SELECT {1} UNION ALL SELECT i + 1 FROM n WHERE i < {2})"
        " INSERT INTO {0} (root_key, node_key{3}) SELECT 1, i{4} FROM n",
        node, from, to, more, values));
  }
};

TEST_F(Limits, OfTheChildrenOfOneIncident) {
  add_rows("cause", 1, 1'000'000);
  expect_taken("extract DS08");
  add_rows("cause", 1'000'001, 3'000'000);
  expect_refused("extract DS08", "root_key 1 has over 1,000,000 rows in cause");
}

TEST_F(Limits, OfACellAndOfTheTextOfOneIncident) {
  add_rows("attribute", 1, 1, ", value", ", hex(zeroblob(127 << 20))");
  expect_taken("extract DS13");
  add_rows("attribute", 2, 5, ", value", ", hex(zeroblob(32 << 20))");
  expect_refused("extract DS13", "root_key 1 has over 256 MiB of text in attribute");
}

TEST_F(Limits, OfARowOfAFile) {
  write("incident.csv", "incident_id,title\nA," + std::string(15 << 20, 'x'));
  expect_taken("import incident.csv");
  shell("head -c 300M /dev/zero | tr '\\0' x >> incident.csv");
  expect_refused("import incident.csv", "16 MiB");
  write("incident.csv", "incident_id" + times(1999, ",") + "\nB" + times(1999, ","));
  expect_taken("import incident.csv");
  write("incident.csv", "incident_id" + std::string(1'000'000, ','));
  expect_refused("import incident.csv", "2000");
}

TEST_F(Limits, OfTheLinesOfASelection) {
  sql("INSERT INTO incident (incident_id, title) VALUES ('A', 'x')");
  expect_taken("extract DS01 $(seq -f --select=title=*%g* 10000)");
  expect_refused("extract DS01 $(seq -f --select=title=%g 40000)", "the limit is 10000");
  expect_taken("extract DS01 --select 'title=" + times(500, "*x") + "'");
  expect_refused("extract DS01 --select 'title=" + times(50'000, "*x") + "'",
                 "over 1000 characters");
}

TEST_F(Limits, OfNesting) {
  const auto nested = [&](std::size_t depth) {
    write(
        "ehsx.toml",
        fmt::format("source.deep = {{ key = 'n', types.n = 'integer', sql = 'SELECT {}1{} AS n' }}",
                    times(depth, "("), times(depth, ")")));
  };
  nested(80);
  expect_taken("extract deep");
  nested(1'000'000);
  expect_refused("extract deep", "ehsx.toml line 1");
  write("ehsx.toml", "role.r.sources = " + times(1'000'000, "["));
  expect_refused("extract DS01", "ehsx.toml line 1");
  write("ehsx.toml", "[" + times(1'000'000, "a.") + "a]");
  expect_refused("extract DS01", "ehsx.toml");
}

TEST_F(Limits, DoNotHoldForTheDepthOfLocations) {
  sql("WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 100000)"
      " INSERT INTO location (location_id, parent_id) SELECT i, i + 1 FROM n");
  expect_taken("extract MD04");
}

TEST_F(Limits, OfASettingsFile) {
  write("ehsx.toml", '#' + std::string((4 << 20) - 2, ' '));
  expect_taken("extract DS01");
  shell("truncate -s 10G ehsx.toml");
  expect_refused("extract DS01", "4 MiB");
}

}  // namespace
}  // namespace ehsx::test
