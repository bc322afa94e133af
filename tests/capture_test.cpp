// What writes through plain SQL do to children and to the change documents.
#include <fmt/core.h>

#include "ehsx/changes.hpp"
#include "tests/support/fixture.hpp"

namespace ehsx::test {
namespace {

class Capture : public WorkspaceTest, public testing::WithParamInterface<const char*> {
 protected:
  Capture() {
    sql(GetParam());
    sql("INSERT INTO incident (root_key, incident_id) VALUES (1, 'A'), (2, 'B');"
        "INSERT INTO person (root_key, node_key) VALUES (1, 1), (2, 1);"
        "INSERT INTO injury (root_key, node_key, parent_key, nature) VALUES (1, 1, 1, 'a'), (2, 1, "
        "1, 'b')");
  }

  // The documents that `statements` make, as "U incident 1.0 title old>new".
  std::string documents(const std::string& statements) {
    const std::string before = rows("SELECT max(number) FROM change_document");
    sql(statements);
    return rows(
        "SELECT operation || ' ' || node || ' ' || root_key || '.' || node_key ||"
        " iif(field IS NULL, '', ' ' || field || ' ' || quote(old_value) || '>' || "
        "quote(new_value))"
        " FROM change_document WHERE number > " +
        before);
  }

  std::string injuries() {
    return rows("SELECT root_key, node_key, parent_key, nature FROM injury");
  }
};

TEST_P(Capture, AnUpdateRecordsEachFieldThatDiffers) {
  EXPECT_EQ(documents("UPDATE incident SET title = '', severity = NULL WHERE root_key = 1"),
            "U incident 1.0 title NULL>''");
  EXPECT_EQ(documents("UPDATE incident SET title = NULL WHERE root_key = 1"),
            "U incident 1.0 title ''>NULL");
}

TEST_P(Capture, AWriteThatChangesNothingRecordsNothing) {
  EXPECT_EQ(
      documents(
          "UPDATE incident SET root_key = root_key, incident_id = incident_id, title = title;"
          "UPDATE injury SET node_key = node_key, nature = nature;"
          "INSERT OR IGNORE INTO incident (incident_id) VALUES ('A');"
          "INSERT INTO person (root_key, node_key) VALUES (1, 1) ON CONFLICT DO NOTHING;"
          "UPDATE OR IGNORE incident SET incident_id = 'B'; BEGIN; DELETE FROM incident; ROLLBACK"),
      "");
  EXPECT_EQ(injuries(), "1,1,1,a; 2,1,1,b");
}

TEST_P(Capture, ChildrenGoWithTheirParent) {
  EXPECT_EQ(documents("DELETE FROM incident WHERE root_key = 1"),
            "D incident 1.0; D person 1.1; D injury 1.1");
  EXPECT_EQ(injuries(), "2,1,1,b");
}

TEST_P(Capture, ChildrenFollowANewKey) {
  EXPECT_EQ(
      documents("UPDATE incident SET rowid = 5 WHERE root_key = 1"),
      "D incident 1.0; I incident 5.0; D person 1.1; I person 5.1; D injury 1.1; I injury 5.1");
  EXPECT_EQ(documents("UPDATE person SET node_key = 4 WHERE root_key = 5"),
            "D person 5.1; I person 5.4; U injury 5.1 parent_key 1>4");
}

TEST_P(Capture, AMovedChildWhoseKeyIsTakenGetsAFreeOne) {
  sql("UPDATE OR REPLACE person SET root_key = 2, node_key = 2 WHERE root_key = 1");
  EXPECT_EQ(injuries(), "2,1,1,b; 2,2,2,a");
}

// The steps of SQLite's virtual machine stand for the time.
TEST_P(Capture, TenTimesThePersonsAreTenTimesTheWorkToMoveAndToDelete) {
  const auto steps_for = [&](int persons) {
    sql(fmt::format(R"(
      INSERT INTO incident (root_key, incident_id) VALUES (7, 'C');
      WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < {})
      INSERT INTO person (root_key, node_key) SELECT 7, i FROM n;
      INSERT INTO injury (root_key, node_key, parent_key)
      SELECT 7, node_key, node_key FROM person WHERE root_key = 7)",
                    persons));
    return std::stoll(output_of(fmt::format(R"(
      sqlite3 incidents.db '{}' '.stats vmstep' 'UPDATE incident SET root_key = 8 WHERE root_key = 7' \
        'DELETE FROM incident WHERE root_key = 8' | awk '/VM-steps/ {{ sum += $2 }} END {{ print sum }}')",
                                            GetParam())));
  };
  const auto few = steps_for(200);
  EXPECT_LT(steps_for(2000), 12 * few);
  EXPECT_EQ(injuries(), "1,1,1,a; 2,1,1,b");
}

TEST_P(Capture, ReplaceDeletesEveryRowInItsWayWithItsChildren) {
  EXPECT_EQ(documents("REPLACE INTO person (root_key, node_key) VALUES (1, 1)"),
            "D person 1.1; D injury 1.1; I person 1.1");
  sql("REPLACE INTO incident (root_key, incident_id) VALUES (1, 'B')");
  EXPECT_EQ(rows("SELECT count(*) FROM person") + injuries(), "0");
  EXPECT_EQ(rows("SELECT old_value FROM change_document WHERE node = 'incident' AND operation = "
                 "'D' ORDER BY 1"),
            "A; B");
}

TEST_P(Capture, ReplacingOntoAKeyKeepsOnlyTheMoversChildren) {
  sql("UPDATE OR REPLACE incident SET root_key = 2 WHERE root_key = 1");
  EXPECT_EQ(injuries(), "2,1,1,a");
}

TEST_P(Capture, AnIgnoredWriteLeavesNothingThatHarmsALaterOne) {
  sql("INSERT OR IGNORE INTO incident (incident_id) VALUES ('A');"
      "UPDATE incident SET incident_id = 'A2' WHERE root_key = 1; INSERT INTO incident "
      "(incident_id) VALUES ('A');"
      "INSERT OR IGNORE INTO person (root_key, node_key) VALUES (2, 1); UPDATE person SET node_key "
      "= 3 WHERE root_key = 2");
  EXPECT_EQ(injuries(), "1,1,1,a; 2,1,3,b");
}

TEST_P(Capture, AnIncidentHasOneInvestigation) {
  sql("INSERT INTO investigation (root_key, node_key) VALUES (1, 1)");
  EXPECT_THAT(writer.refusal("INSERT INTO investigation (root_key, node_key) VALUES (1, 2)"),
              HasSubstr("UNIQUE"));
  EXPECT_EQ(documents("REPLACE INTO investigation (root_key, node_key) VALUES (1, 2)"),
            "D investigation 1.1; I investigation 1.2");
}

TEST_P(Capture, NeitherRootKeysNorChangeNumbersAreReused) {
  sql("DELETE FROM incident; DELETE FROM change_document; INSERT INTO incident (incident_id) "
      "VALUES ('C')");
  EXPECT_EQ(rows("SELECT number, root_key FROM change_document WHERE operation = 'I'"), "13,3");
}

TEST_P(Capture, NorIsAKeyThatAnUpdateGaveOut) {
  sql("UPDATE incident SET root_key = 3 WHERE root_key = 2; DELETE FROM incident; INSERT INTO "
      "incident (incident_id) VALUES ('C')");
  EXPECT_EQ(rows("SELECT root_key FROM incident"), "4");
}

INSTANTIATE_TEST_SUITE_P(
    Pragmas, Capture,
    testing::Values(
        "PRAGMA foreign_keys = OFF; PRAGMA recursive_triggers = OFF",
        "PRAGMA foreign_keys = ON; PRAGMA recursive_triggers = ON; PRAGMA trusted_schema = OFF"));

class Changes : public WorkspaceTest {
 protected:
  Changes() {
    sql("INSERT INTO incident (root_key, incident_id) VALUES (1, 'A'), (2, 'B');"
        "BEGIN; INSERT INTO change_user VALUES ('ana');"
        "INSERT INTO person (root_key, node_key) VALUES (1, 1); UPDATE person SET name = 'N';"
        "DELETE FROM change_user; COMMIT;"
        "UPDATE incident SET status = 'open' WHERE root_key = 2; DELETE FROM incident WHERE "
        "root_key = 2;"
        "UPDATE change_document SET changed_at = julianday('2024-03-01') + number");
  }

  std::string list(const ChangeFilter& filter) const {
    std::string text;
    read_changes(store, filter, [&](const ChangeDocument& each) {
      text += fmt::format("{}{}{}{} ", each.number, each.incident_id.value_or("?"),
                          each.user ? ":" + *each.user : "",
                          is_null(each.new_value) ? "" : "=" + to_string(each.new_value));
    });
    return text;
  }
};

TEST_F(Changes, AreFoundByIncidentNodeFieldUserAndTime) {
  using std::chrono::March;
  EXPECT_EQ(list({}), "1A 2B 3A:ana 4A:ana 5B=open 6B ");
  EXPECT_EQ(list({.incident_id = "B"}), "2B 5B=open 6B ");
  EXPECT_EQ(list({.node = "person"}), "3A:ana 4A:ana ");
  EXPECT_EQ(list({.field = "incident.status"}), "5B=open ");
  EXPECT_EQ(list({.user = "ana", .last = 1}), "4A:ana ");
  EXPECT_EQ(list({.from = Date(March / 3 / 2024), .before = Date(March / 5 / 2024)}), "2B 3A:ana ");
  EXPECT_EQ(list({.user = "nobody", .last = 5}), "");
}

TEST_F(Changes, OfAnIdAreThoseOfEveryIncidentThatHadIt) {
  sql("INSERT INTO incident (incident_id) VALUES ('B'); UPDATE incident SET incident_id = 'C' "
      "WHERE root_key = 3");
  EXPECT_EQ(list({.incident_id = "B"}), "2B 5B=open 6B 7C 8C=C ");
}

TEST_F(Changes, ShowAPersonalValueOnlyIfItsFieldIsNamed) {
  EXPECT_EQ(list({.field = "name"}), "4A:ana=N ");
  EXPECT_THAT(
      output_of("ehsx changes; ehsx changes --json"),
      AllOf(HasSubstr("(personal)"), HasSubstr("\"withheld\":true"), Not(HasSubstr("\"N\""))));
}

TEST_F(Changes, RefuseWhatIsUnknown) {
  EXPECT_THAT(failure([&] { list({.incident_id = "Q"}); }), HasSubstr("not_found"));
  EXPECT_THAT(failure([&] { list({.node = "persons"}); }),
              HasSubstr("usage: there is no node 'persons'"));
  EXPECT_THAT(failure([&] { list({.field = "colour"}); }), HasSubstr("usage"));
}

TEST_F(Changes, ComeFromTheSqliteShellAndFromPython) {
  const Outcome run = shell(R"sh(
    sqlite3 incidents.db "UPDATE incident SET title = 'shell'"
    python3 -c "import sqlite3; sqlite3.connect('incidents.db', isolation_level=None).execute('UPDATE incident SET latitude = ?', [0.1 + 0.2])")sh");
  ASSERT_EQ(run.err, "");
  EXPECT_EQ(list({.last = 2}), "7A=shell 8A=0.30000000000000004 ");
}

}  // namespace
}  // namespace ehsx::test
