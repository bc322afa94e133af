// A query with a row node can see neither another incident nor the clock.
#include "ehsx/generic.hpp"
#include "extractors/generic/generic_rows.hpp"
#include "tests/support/fixture.hpp"

namespace ehsx::test {
namespace {

class QueryIsolation : public WorkspaceTest {
 protected:
  QueryIsolation() {
    sql(R"(INSERT INTO incident (incident_id, status, occurred_on)
           VALUES ('A', 'open', '2024-03-01'), ('B', 'closed', '2023-05-02'), ('C', 'open', NULL);
           INSERT INTO cost (root_key, node_key, amount)
           VALUES (1, 1, '1.50'), (1, 2, '2.00'), (2, 1, '7.00');
           CREATE VIEW totals AS
           SELECT root_key, decimal_sum(amount) AS total FROM cost GROUP BY root_key)");
  }

  DataSource source_of(const std::string& query, const std::string& name = "Q") const {
    return generic_source(
        store, {.name = name, .sql = query, .types = {{"x", Type::Text}}, .row_node = "incident"});
  }

  // Gives it a new name in the catalog, and returns that.
  std::string add(const std::string& query) {
    const std::string name = fmt::format("Q{}", ++count_);
    catalog.add(source_of(query, name));
    return name;
  }

  bool is_proven(const std::string& query) const {
    return source_of(query).generic->is_proven_local;
  }

 private:
  int count_ = 0;
};

TEST_F(QueryIsolation, OrdinaryQueriesAreProvenAndSoRunInTheStore) {
  for (const char* query :
       {"SELECT root_key, strftime('%Y', occurred_on) AS x FROM incident",
        "SELECT i.root_key AS root_key, count(c.root_key) AS x FROM incident i LEFT JOIN cost c ON "
        "c.root_key = i.root_key AND c.node_key BETWEEN 1 AND 5 GROUP BY i.root_key",
        "SELECT root_key, amount AS x FROM incident JOIN cost USING (root_key) WHERE node_key = 1",
        "SELECT root_key, (SELECT max(amount) FROM cost c WHERE c.root_key = i.root_key) AS x FROM "
        "incident i",
        "SELECT i.root_key, 1 AS x FROM incident i LEFT JOIN cost c ON i.root_key = c.root_key "
        "WHERE c.root_key IS NULL",
        "SELECT root_key, total AS x FROM totals"})
    EXPECT_TRUE(is_proven(query)) << query;
}

TEST_F(QueryIsolation, SoundQueriesThatAreNotProvenHaveRightDeltas) {
  for (const char* query :
       {"SELECT root_key, (SELECT total FROM totals t WHERE (t.root_key) = (i.root_key)) AS x FROM "
        "incident i WHERE root_key IN (SELECT root_key FROM cost)",
        "SELECT i.root_key, s.x FROM incident i JOIN (SELECT root_key AS k, decimal_sum(amount) AS "
        "x FROM cost GROUP BY 1) s ON s.k = i.root_key",
        "WITH ranked AS (SELECT root_key, row_number() OVER (PARTITION BY root_key ORDER BY "
        "node_key) AS n FROM cost) SELECT root_key, total AS x FROM ranked JOIN totals USING "
        "(root_key) WHERE n = 1 UNION ALL SELECT root_key, '' FROM incident WHERE status = "
        "'void'"}) {
    EXPECT_FALSE(is_proven(query)) << query;
    const std::string name = add(query);
    EXPECT_EQ(extract(name, {.select = parse_selection({"x=7.00"}), .fields = {"x"}}),
              "U 2.0 B 7.00")
        << query;
    EXPECT_EQ(init(name, {.fields = {"x"}}), "U 1.0 A 3.50; U 2.0 B 7.00") << query;
    sql("UPDATE cost SET root_key = 3 WHERE root_key = 2");
    EXPECT_EQ(delta(), "D 2.0 B; U 3.0 C 7.00") << query;
    sql("UPDATE cost SET root_key = 2 WHERE root_key = 3");
  }
}

TEST_F(QueryIsolation, AQueryThatIsMeantToReadOtherIncidentsIsRefused) {
  for (const char* query :
       {"SELECT i.root_key, p.status AS x FROM incident i JOIN incident p ON (p.root_key) = "
        "(i.root_key + 1)",
        "SELECT i.root_key, p.status AS x FROM incident i JOIN incident p ON p.root_key BETWEEN "
        "i.injured_count AND i.injured_count",
        "SELECT i.root_key, p.status AS x FROM incident i JOIN (SELECT root_key + 1 AS root_key, "
        "root_key AS k FROM incident) n ON n.k = i.root_key JOIN incident p ON p.root_key = "
        "n.root_key",
        "SELECT root_key, title AS x FROM incident WHERE status = 'rare' AND occurred_on = (SELECT "
        "max(occurred_on) FROM incident)",
        "SELECT root_key, title AS x FROM incident LIMIT 1000"}) {
    EXPECT_THAT(failure([&] { source_of(query); }), HasSubstr("depend on other incidents"))
        << query;
  }
}

// No made-up incident has such a key, so only the way in which it is run keeps this one right.
TEST_F(QueryIsolation, WhatTheChecksMissStillSeesNoOtherIncident) {
  sql("INSERT INTO incident (root_key, incident_id, status) VALUES (1001, 'D', 'open')");
  const std::string name = add(
      "SELECT i.root_key, coalesce(p.status, 'none') AS x FROM incident i LEFT JOIN main.incident "
      "p ON (p.root_key) = (i.root_key + 1000) WHERE i.incident_id = 'A'");
  EXPECT_EQ(init(name, {.fields = {"x"}}), "U 1.0 A none");
  sql("UPDATE incident SET status = 'closed' WHERE root_key = 1001");
  EXPECT_EQ(extract(name, {.fields = {"x"}}), "U 1.0 A none");
}

TEST_F(QueryIsolation, TheClockAndChanceAreRefusedWhereTheyShow) {
  for (const char* value : {"date(CASE WHEN closed_on IS NULL THEN 'now' ELSE closed_on END)",
                            "strftime('%Y')", "datetime(occurred_at, 'localtime')", "current_date",
                            "abs(random())", "total_changes()", "sqlite_version()"}) {
    EXPECT_THAT(
        failure([&] { source_of(fmt::format("SELECT root_key, {} AS x FROM incident", value)); }),
        HasSubstr("may change by itself"))
        << value;
  }
}

TEST_F(QueryIsolation, TheClockIsRefusedWhereOnlyTheDataAsksForIt) {
  catalog.add(generic_source(store, {.name = "TODAY",
                                     .sql = "SELECT 1 AS k, length(date('now')) AS x",
                                     .types = {{"k", Type::Integer}, {"x", Type::Integer}},
                                     .key = {"k"}}));
  for (const char* rest : {"", " WHERE root_key + 0 > 0"}) {
    sql("UPDATE incident SET title = occurred_on");
    const std::string name =
        add(fmt::format("SELECT root_key, date(title, '+1 day') AS x FROM incident{}", rest));
    EXPECT_EQ(init(name, {.fields = {"x"}}), "U 1.0 A 2024-03-02; U 2.0 B 2023-05-03; U 3.0 C ~");

    // A full-only query still has the clock, even on the same connection.
    const IncidentExtractor snapshot(store, {.threads = 1});
    IncidentExtractor(snapshot, {.threads = 1}).extract(catalog.at(name));
    const auto today = IncidentExtractor(snapshot, {.threads = 1}).extract(catalog.at("TODAY"));
    EXPECT_EQ(today.value().column("x").get<Key>(0), 10);

    sql("UPDATE incident SET title = 'NOW' WHERE root_key = 3");
    EXPECT_THAT(failure([&] { delta(); }), HasSubstr("date() was asked for the present"));
  }
}

TEST_F(QueryIsolation, OnlyADateOfTheModelIsTrustedNotToAskForTheClock) {
  const auto is_guarded = [&](const std::string& value, const std::string& from = "incident") {
    return source_of(fmt::format("SELECT root_key, {} AS x FROM {}", value, from))
        .generic->needs_guarded_dates;
  };
  EXPECT_FALSE(is_guarded("strftime('%Y', incident.occurred_on, '+1 day')"));
  EXPECT_TRUE(is_guarded("date(occurred_on, title)"));
  EXPECT_TRUE(is_guarded("date(occurred_on || title)"));
  EXPECT_TRUE(
      is_guarded("date(closed_on)",
                 "(SELECT root_key, coalesce(closed_on, title) AS closed_on FROM incident)"));
}

TEST_F(QueryIsolation, NoQueryCallsAFunctionThatIsForOurOwnUse) {
  for (const char* call : {"emit(title)", "EHSX_SOURCE(title)", "covers_pattern(title, title)"}) {
    const Generic definition{.name = "Q",
                             .sql = fmt::format("SELECT 1 AS k, {} AS x FROM incident", call),
                             .types = {{"k", Type::Integer}, {"x", Type::Text}},
                             .key = {"k"}};
    EXPECT_THAT(failure([&] { generic_source(store, definition); }), HasSubstr("ehsx's own use"));
  }
}

}  // namespace
}  // namespace ehsx::test
