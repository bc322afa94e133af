// Full runs: rows, fields and packages.
#include "ehsx/generate.hpp"
#include "tests/support/fixture.hpp"
#include "tests/support/receiver.hpp"

namespace ehsx::test {
namespace {

class Extractor : public WorkspaceTest {
 protected:
  Extractor() {
    sql("INSERT INTO incident (incident_id) VALUES ('A'), ('B'), ('C'), ('D');"
        "INSERT INTO person (root_key, node_key, name) VALUES (4, 1, 'N'), (1, 2, NULL), (1, 1, "
        "NULL), (3, 1, NULL), (3, 2, NULL)");
  }

  std::vector<std::size_t> package_sizes(const ExtractOptions& options) const {
    std::vector<std::size_t> sizes;
    IncidentExtractor extractor(store, options);
    while (const auto package = extractor.ex_ds01_incidents()) sizes.push_back(package->size());
    return sizes;
  }
};

TEST_F(Extractor, APackageClosesAtItsSizeButSplitsNoIncident) {
  EXPECT_EQ(extract("DS02", {.max_size = 1}), "U 1.1 A; U 1.2 A | U 3.1 C; U 3.2 C | U 4.1 D");
  EXPECT_EQ(extract("DS02", {.max_size = 2}), "U 1.1 A; U 1.2 A | U 3.1 C; U 3.2 C | U 4.1 D");
  EXPECT_EQ(extract("DS02", {.max_size = 3}), "U 1.1 A; U 1.2 A; U 3.1 C; U 3.2 C | U 4.1 D");
  EXPECT_THAT(failure([&] { extract("DS02", {.max_size = 0}); }), HasSubstr("usage"));
}

TEST_F(Extractor, LongTextsCloseAPackageEarly) {
  sql("WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 70)"
      " INSERT INTO incident (incident_id, description) SELECT i, hex(zeroblob(512 * 1024)) FROM "
      "n");
  EXPECT_THAT(package_sizes({.threads = 1}), testing::ElementsAre(68, 6));
  EXPECT_THAT(package_sizes({.threads = 3}), testing::ElementsAre(68, 6));
}

TEST_F(Extractor, ManyChildrenOfFewIncidentsAllArrive) {
  sql("WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 60)"
      " INSERT INTO cause (root_key, node_key, description) SELECT 1 + i % 4, i, "
      "hex(zeroblob(100000)) FROM n");
  Receiver receiver(Catalog::standard().at("DS08"), {.max_size = 20});
  receiver.take(IncidentExtractor(store, {.threads = 2}));
  EXPECT_EQ(receiver.by_row.size(), 60U);
}

TEST_F(Extractor, KeysMayLieAnywhere) {
  init("DS01");
  sql("INSERT INTO incident (root_key, incident_id) VALUES (9223372036854775807, 'Z'), "
      "(-9223372036854775808, 'M'), (0, 'O')");
  EXPECT_EQ(delta(), "U -9223372036854775808.0 M; U 0.0 O; U 9223372036854775807.0 Z");
  EXPECT_THAT(package_sizes({.threads = 2}), testing::ElementsAre(7));
  EXPECT_THAT(package_sizes({.select = parse_selection({"incident_id!=B"})}),
              testing::ElementsAre(6));
}

TEST_F(Extractor, AUsersOwnIndexesDoNotChangeTheOrder) {
  sql("CREATE INDEX mine ON person (root_key, name DESC, node_key DESC); CREATE INDEX also ON "
      "incident (status, incident_id DESC);"
      "UPDATE incident SET status = 'open'; ANALYZE");
  EXPECT_EQ(extract("DS02", {.select = parse_selection({"status=open"})}),
            "U 1.1 A; U 1.2 A; U 3.1 C; U 3.2 C; U 4.1 D");
}

TEST_F(Extractor, FieldsComeAsNamedAndPersonalOnesOnlyThen) {
  const DataSource& persons = Catalog::standard().at("ds02");
  const auto names = [&](const std::vector<std::string>& fields) {
    std::string text;
    for (const Field& field : IncidentExtractor(store, {.fields = fields}).structure(persons))
      text += field.name + " ";
    return text;
  };
  EXPECT_EQ(names({"name", "root_key", "role"}),
            "record_mode root_key node_key incident_id name role ");
  EXPECT_THAT(names({}),
              AllOf(testing::StartsWith(
                        "record_mode root_key node_key incident_id occurred_on location_id role"),
                    Not(HasSubstr(" name")), Not(HasSubstr("birth_date"))));
  EXPECT_EQ(names({"*", "name"}), names({}) + "name ");
  EXPECT_THAT(failure([&] { names({"nam"}); }),
              HasSubstr("usage: DS02 has no field 'nam'; its fields are"));
}

TEST_F(Extractor, CallsOfDifferentMethodsMayAlternateOnOneSnapshot) {
  IncidentExtractor extractor(store, {.max_size = 2});
  EXPECT_EQ(extractor.ex_ds01_incidents().value().size(), 2U);
  sql("DELETE FROM incident");
  EXPECT_EQ(extractor.ex_ds02_persons().value().size(), 2U);
  EXPECT_EQ(extractor.ex_ds01_incidents().value().column("incident_id").text().view(), "CD");
}

TEST_F(Extractor, ACellThatGotPastTheChecksIsNamedOnEveryCall) {
  sql("PRAGMA ignore_check_constraints = ON; UPDATE incident SET closed_on = 'soon' WHERE root_key "
      "= 3");
  IncidentExtractor extractor(store, {});
  for (int call = 0; call < 2; ++call) {
    EXPECT_THAT(failure([&] { extractor.ex_ds01_incidents(); }),
                HasSubstr("bad_data: incident.closed_on at root_key 3: 'soon' is not a date"));
  }
  EXPECT_THAT(failure([&] { extractor.position(); }), HasSubstr("packages left"));
}

TEST_F(Extractor, TextThatIsNotUtf8IsNamedEvenIfItsNeighbourCompletesIt) {
  for (const char* next : {"'x'", "CAST(x'a9' AS TEXT)"}) {
    sql(std::string("UPDATE incident SET title = CASE root_key WHEN 2 THEN CAST(x'c3' AS TEXT) "
                    "WHEN 3 THEN ") +
        next + " END");
    EXPECT_THAT(failure([&] { extract("DS01", {.fields = {"title"}}); }),
                HasSubstr("bad_data: incident.title at root_key"));
  }
}

TEST_F(Extractor, ASubclassCannotReadWhatItDidNotDeclare) {
  const DataSource sly{
      .name = "Z", .node = "person", .compute = [](const RowView& row, auto) {
        return row.get<std::string_view>(Model::standard().field("person.role")).has_value();
      }};
  EXPECT_THAT(failure([&] { IncidentExtractor(store, {}).extract(sly); }),
              HasSubstr("add person.role to the DataSource's reads"));
}

TEST(Catalogs, AreSearchedAndExtended) {
  Catalog catalog = Catalog::standard();
  EXPECT_EQ(catalog.search("in*").size(), 3U);
  catalog.add({.name = "ZS01", .title = "mine", .node = "cost", .fields = {"cost.amount"}});
  EXPECT_EQ(catalog.at("zs01").title, "mine");
  EXPECT_EQ(Catalog::standard().search("DS*").size(), 13U);
  EXPECT_THAT(failure([&] { catalog.add({.name = "ds01", .node = "cost"}); }),
              HasSubstr("conflict"));
  EXPECT_THAT(failure([&] { catalog.add({.name = "../x", .node = "cost"}); }),
              HasSubstr("is not a name"));
  EXPECT_THAT(
      failure([&] { catalog.add({.name = "Z", .node = "cost", .fields = {"person.role"}}); }),
      HasSubstr("no single"));
}

TEST_F(WorkspaceTest, TheExampleShowsAnUnconfirmedDeltaAgain) {
  EXPECT_EQ(output_of(EHSX_EXAMPLE " new"),
            "init\n  U INC-1 knee\n  U INC-1 hand\n"
            "a delta that is never confirmed\n  U INC-1 knee\n  D INC-1 \n"
            "the same delta again\n  U INC-1 knee\n  D INC-1 \n"
            "and then nothing\n"
            "a delta with an incident that was lost\n  0 changed, and 1 lost\n  U INC-1 knee\n"
            "ZS01\n  U INC-1 1\ndelivered ZS01.csv\n");
}

}  // namespace
}  // namespace ehsx::test
