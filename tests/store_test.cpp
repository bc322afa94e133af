// The model's types, the C++ API that writes incidents, and generated data.
#include <cmath>

#include "ehsx/generate.hpp"
#include "tests/support/fixture.hpp"

namespace ehsx::test {
namespace {

class StoreApi : public WorkspaceTest {
 protected:
  void save(Incident& incident) const {
    Transaction transaction(store, "ana");
    transaction.save(incident);
    transaction.commit();
  }

  Incident load(const std::string& id) const { return Transaction(store).load(id).value(); }

  static Incident sample() {
    Incident incident(
        "A",
        {{"occurred_on", "2024-02-29"}, {"significant", true}, {"latitude", 5}, {"title", ""}});
    const Row& first = incident.add("person", {{"name", "Zoë"}});
    const Row& second = incident.add("person");
    incident.add(second, "injury", {{"body_part", "hand"}});
    incident.add(first, "injury", {{"body_part", "eye"}});
    incident.add("cost", {{"amount", "9007199254740993.01"}});
    return incident;
  }
};

TEST_F(StoreApi, AnIncidentComesBackAsItWasSaved) {
  Incident made = sample();
  save(made);
  Incident loaded = load("A");
  EXPECT_EQ(loaded.root_key(), 1);
  for (const Field& field : Model::standard().root().fields)
    EXPECT_EQ(loaded.root().get(field), made.root().get(field));
  EXPECT_EQ(loaded.root().get("title"), Value(""));
  EXPECT_EQ(to_string(loaded.find("cost", 1)->get("amount")), "9007199254740993.01");
  const std::vector<Row*> injuries = loaded.children(*loaded.find("person", 1), "injury");
  ASSERT_EQ(injuries.size(), 1U);
  EXPECT_EQ(injuries[0]->get("body_part"), Value("eye"));
}

TEST_F(StoreApi, SavingWritesOnlyWhatWasEdited) {
  Incident incident = sample();
  save(incident);
  sql("UPDATE incident SET severity = 'high'");
  incident.root().set({{"status", "open"}, {"title", ""}});
  incident.remove(*incident.find("person", 2));
  EXPECT_EQ(incident.add("person").node_key(), 3);
  save(incident);
  EXPECT_EQ(rows("SELECT status, severity FROM incident"), "open,high");
  EXPECT_EQ(rows("SELECT operation, node, node_key FROM change_document WHERE number > 7"),
            "D,injury,1; D,person,2; U,incident,0; I,person,3");
  EXPECT_FALSE(Transaction(store).save(incident));
}

TEST_F(StoreApi, NothingStaysWithoutACommit) {
  Incident incident = sample();
  Transaction(store).save(incident);
  EXPECT_EQ(rows("SELECT (SELECT count(*) FROM incident), count(*) FROM change_document"), "0,0");
  EXPECT_THAT(failure([&] { save(incident); }), HasSubstr("a transaction that was undone"));
}

TEST_F(StoreApi, RemovingTakesTheChildrenToo) {
  Incident incident = sample();
  Transaction transaction(store);
  transaction.save(incident);
  EXPECT_TRUE(transaction.remove("A"));
  EXPECT_FALSE(transaction.remove("A"));
  transaction.commit();
  EXPECT_EQ(rows("SELECT (SELECT count(*) FROM person), count(*) FROM injury"), "0,0");
}

TEST_F(StoreApi, AFailedSaveCannotBeCommitted) {
  Incident first = sample();
  Incident second = sample();
  Transaction transaction(store);
  transaction.save(first);
  EXPECT_THAT(failure([&] { transaction.save(second); }),
              HasSubstr("conflict: incident 'A' exists already"));
  EXPECT_THAT(failure([&] { transaction.commit(); }), HasSubstr("failed"));
}

TEST_F(StoreApi, AChildIsNotAddedToAnIncidentThatWasDeletedMeanwhile) {
  Incident incident = sample();
  save(incident);
  sql("DELETE FROM incident");
  incident.add("cause");
  EXPECT_THAT(failure([&] { save(incident); }), HasSubstr("deleted or renamed meanwhile"));
}

TEST_F(StoreApi, NorToTheOneThatGotItsKeyAfterARollback) {
  std::optional<Incident> loaded;
  {
    Transaction undone(store);
    Incident first("A");
    undone.save(first);
    loaded = undone.load("A");
  }
  sql("INSERT INTO incident (incident_id) VALUES ('B')");
  loaded->add("cause");
  EXPECT_THAT(failure([&] { save(*loaded); }), HasSubstr("meanwhile"));
}

TEST_F(StoreApi, AnInstantInMillisecondsAndAnotherNodesFieldAreRefused) {
  Incident incident("A");
  const Timestamp too_late{std::chrono::seconds{1'700'000'000'000}};
  EXPECT_THAT(failure([&] { incident.root().set("occurred_at", too_late); }),
              HasSubstr("'out of range' is not an instant"));
  EXPECT_THAT(failure([&] { incident.root().get(store.model().field("injury.side")); }),
              HasSubstr("has no field side"));
}

TEST_F(StoreApi, ANewPersonDoesNotAdoptAnOrphan) {
  sql("INSERT INTO incident (incident_id) VALUES ('A'); INSERT INTO injury (root_key, node_key, "
      "parent_key) VALUES (1, 1, 1)");
  Incident incident = load("A");
  EXPECT_TRUE(incident.rows("injury").empty());
  incident.add(incident.add("person"), "injury");
  save(incident);
  EXPECT_EQ(extract("DS03", {.fields = {"parent_key"}}), "U 1.2 A 2");
}

TEST_F(StoreApi, NorDoesANewIncident) {
  sql("INSERT INTO cause (root_key, node_key) VALUES (1, 1)");
  Incident incident = sample();
  save(incident);
  EXPECT_EQ(extract("DS08"), "");
}

TEST_F(StoreApi, WrongValuesAndPlacesAreRefusedByName) {
  Incident incident = sample();
  const auto set = [&](const char* field, const Value& value) {
    return failure([&] { incident.root().set(field, value); });
  };
  EXPECT_EQ(set("occurred_on", "2023-02-29"),
            "usage: occurred_on: '2023-02-29' is not a date such as 2024-03-31");
  EXPECT_THAT(set("title", "\xff"), HasSubstr("is not UTF-8"));
  EXPECT_THAT(set("latitude", std::nan("")), HasSubstr("is not a number"));
  EXPECT_THAT(set("colour", 1), HasSubstr("incident has no field 'colour'"));
  EXPECT_THAT(set("root_key", 1), HasSubstr("cannot be set"));
  EXPECT_THAT(set("incident_id", Null()), HasSubstr("cannot be empty"));
  EXPECT_THAT(failure([&] { incident.add("cost", {{"amount", 0.1}}); }),
              HasSubstr("is not an amount"));
  EXPECT_EQ(incident.rows("cost").size(), 1U);
  EXPECT_THAT(failure([&] { incident.add("injury"); }),
              HasSubstr("injury is not a child of incident"));
  incident.add("investigation");
  EXPECT_THAT(failure([&] { incident.add("investigation"); }), HasSubstr("conflict"));
}

TEST_F(StoreApi, MasterDataIsAddedOrEdited) {
  Transaction transaction(store);
  transaction.put("location", {{"location_id", "L"}, {"name", "Old"}, {"country", "DE"}});
  transaction.put("location", {{"location_id", "L"}, {"name", "New"}});
  transaction.commit();
  EXPECT_EQ(rows("SELECT location_id, name, country FROM location"), "L,New,DE");
  EXPECT_EQ(rows("SELECT text FROM code_text WHERE code = 'near_miss' ORDER BY language"),
            "Beinaheunfall; Near miss");
}

// What the table lets an SQL writer store is exactly what the reader can read.
TEST_F(StoreApi, TheTablesAndTheReaderAgreeOnEveryType) {
  sql("INSERT INTO incident (incident_id) VALUES ('A'); INSERT INTO cost (root_key, node_key) "
      "VALUES (1, 1)");
  const std::map<std::string, std::vector<std::string>> tried{
      {"incident.occurred_on",
       {"2024-02-29", "2023-02-29", "0001-01-01", "2024-2-1", "2024-02-01 10:00", "", "now",
        "2460000.50"}},
      {"incident.occurred_at",
       {"2024-02-29T23:59:59Z", "1969-12-31T00:00:01Z", "2024-02-29T24:00:00Z",
        "2024-02-29 10:00:00", "2024-02-29"}},
      {"incident.significant", {"0", "1", "2", "yes"}},
      {"incident.injured_count", {"-3", "1.5", "x"}},
      {"cost.amount",
       {"0", "-0.5", "12.", "1.23450", "1.23456", ".5", "1e3", "1,5", "--1", "1-", "1.2.3", "", "-",
        std::string(30, '9') + ".9999", "-" + std::string(30, '9'), std::string(31, '9')}}};
  for (const auto& [path, texts] : tried) {
    const Field& field = Model::standard().field(path);
    for (const std::string& text : texts) {
      const std::string refusal =
          writer.refusal("UPDATE " + field.node->name + " SET " + field.name + " = '" + text + "'");
      EXPECT_EQ(refusal.empty(), parse_value(field.type, text).has_value()) << path << " " << text;
      EXPECT_TRUE(refusal.empty() || refusal.contains(field.name)) << refusal;
    }
  }
}

TEST(Values, HaveOneSpelling) {
  const auto respelt = [](Type type, const char* text) {
    return to_string(parse_value(type, text).value());
  };
  EXPECT_EQ(respelt(Type::Decimal, "7"), "7.00");
  EXPECT_EQ(respelt(Type::Decimal, "-0.0050"), "-0.005");
  EXPECT_EQ(respelt(Type::Decimal, "999999999999999999999999999999.9999"),
            "999999999999999999999999999999.9999");
  EXPECT_EQ(respelt(Type::Real, "1e-4"), "0.0001");
  EXPECT_EQ(respelt(Type::Real, "-1e300"), "-1e+300");
  EXPECT_EQ(respelt(Type::Timestamp, "1969-12-31T23:59:59Z"), "1969-12-31T23:59:59Z");
}

TEST_F(StoreApi, EveryDayOfFourCenturiesReadsAndWritesAsSqliteHasIt) {
  Date day = std::chrono::year{1799} / 12 / 31;
  std::istringstream days(
      rows("WITH RECURSIVE d(t) AS (SELECT '1799-12-31' UNION ALL SELECT date(t, '+1 day') FROM d "
           "WHERE t < '2201')"
           " SELECT group_concat(t, ' ') FROM d"));
  for (std::string text; days >> text; day += std::chrono::days{1}) {
    ASSERT_EQ(to_string(day), text);
    ASSERT_EQ(parse_value(Type::Date, text), Value(day));
  }
}

TEST_F(StoreApi, GeneratedDataIsValidAndVaried) {
  Transaction transaction(store);
  generate_incidents(transaction, 6000, 3);
  generate_changes(transaction, 200);
  transaction.commit();
  EXPECT_EQ(rows("PRAGMA integrity_check"), "ok");
  for (const Node& node : Model::standard().nodes()) {
    EXPECT_NE(rows("SELECT count(*) FROM " + node.name), "0") << node.name;
    for (const Field& field : node.fields) {
      if (field.codes.empty()) continue;
      EXPECT_EQ(rows("SELECT " + field.name + " FROM " + node.name + " WHERE " + field.name +
                     " NOT IN (SELECT code FROM code_text WHERE list = '" + field.codes + "')"),
                "");
    }
  }
  EXPECT_EQ(rows("SELECT count(*) FROM incident WHERE location_id NOT IN (SELECT location_id FROM "
                 "hours_worked)"),
            "0");
  EXPECT_EQ(rows("SELECT max(length(description)) > 2000, sum(description IS NULL) > 0, "
                 "sum(description GLOB '*[^ -~]*') > 0,"
                 " (SELECT max(node_key) >= 100 FROM person) FROM incident"),
            "1,1,1,1");
}

TEST_F(StoreApi, TheSameSeedGeneratesTheSame) {
  const auto hash = [&](const std::string& name, const std::string& seed) {
    return output_of("ehsx -C " + name + " init && ehsx -C " + name +
                     " generate --incidents 50 --changes 20 --seed " + seed + " && ehsx -C " +
                     name + " extract DS03 | sha256sum");
  };
  const std::string first = hash("a", "5");
  EXPECT_EQ(hash("b", "5"), first);
  EXPECT_NE(hash("c", "6"), first);
}

TEST_F(StoreApi, GeneratedChangesLeaveRealIncidentsAlone) {
  sql("INSERT INTO incident (incident_id) VALUES ('REAL')");
  Transaction transaction(store);
  EXPECT_THAT(failure([&] { generate_changes(transaction, 1); }),
              HasSubstr("no generated incident"));
  generate_incidents(transaction, 1);
  generate_changes(transaction, 100);
  transaction.commit();
  EXPECT_EQ(rows("SELECT count(*) FROM change_document WHERE root_key = 1"), "1");
}

}  // namespace
}  // namespace ehsx::test
