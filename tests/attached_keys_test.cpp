// Keys of an attached database compare as the database compares them, in full runs and in deltas.
#include <map>
#include <random>
#include <set>

#include "base/join.hpp"
#include "store/attached/links.hpp"
#include "store/attached/released_reading.hpp"
#include "store/orphans.hpp"
#include "tests/support/their_database.hpp"

namespace ehsx::test {
namespace {

// The spellings are SQL with {} for a number, and those of one number are all one key.
struct KeyKind {
  const char* name;
  bool in_postgres;
  const char* key_type;
  const char* link_type;
  std::vector<const char*> key_spellings;
  std::vector<const char*> link_spellings;
  bool has_useful_index = true;
};

void PrintTo(const KeyKind& kind, std::ostream* out) { *out << kind.name; }  // NOLINT

std::vector<KeyKind> key_kinds() {
  const std::vector letters{"'INC-{}'", "'inc-{}'", "'Inc-{}'"};
  const std::vector spaces{"'k{}'", "'k{} '", "'k{}  '"};
  const std::vector numbers{"{}", "'{}'", "'00{}'", "'{}.0'", "' {} '"};
  const std::vector uuid{"'abcdef00-0000-4000-8000-{:012}'"};
  return {
      {"Nocase", false, "text COLLATE NOCASE", "text COLLATE NOCASE", letters, letters},
      {"NocaseKeyOnly", false, "text COLLATE NOCASE", "text", letters, letters, false},
      {"NocaseLinkOnly", false, "text", "text COLLATE NOCASE", {"'k{}'"}, {"'k{}'"}},
      {"Rtrim", false, "text COLLATE RTRIM", "text COLLATE RTRIM", spaces, spaces},
      {"IntegerAndText", false, "integer", "text", {"{}"}, numbers},
      {"IntegerAndUntyped", false, "integer", "", {"{}"}, numbers},
      {"IntegerAndReal", false, "integer", "real", {"{}"}, {"{}"}},
      {"NumericAndText", false, "numeric(10, 0)", "varchar(10)", {"{}"}, numbers},
      {"TextAndInteger", false, "text", "integer", {"'{}'"}, {"{}"}},
      {"TextAndUntyped", false, "text", "", {"'{}'"}, {"{}", "'{}'"}},
      {"UuidAndText", false, "uuid", "text", uuid, uuid},
      {"PgCitext", true, "aside.citext", "aside.citext", letters, letters},
      {"PgCitextAndText", true, "aside.citext", "text", letters, letters, false},
      {"PgCollation", true, "text COLLATE caseless", "text COLLATE caseless", letters, letters},
      {"PgWholeNumeric", true, "numeric(10, 0)", "integer", {"{}"}, {"{}"}},
      {"PgPlainNumeric", true, "numeric", "numeric", {"{}", "{}.0"}, {"{}", "{}.00"}},
      {"PgNumericAndInteger", true, "numeric", "integer", {"{}", "{}.0"}, {"{}"}},
      {"PgIntegerAndText", true, "bigint", "varchar(20)", {"{}"}, {"'{}'"}},
      {"PgTextAndInteger", true, "text", "integer", {"'{}'"}, {"{}"}},
      {"PgUuidAndText", true, "uuid", "text", uuid, uuid},
      {"PgEnumBehindDomains", true, "label", "label", {"'k{}'"}, {"'k{}'"}},
      {"PgInstant",
       true,
       "timestamptz",
       "timestamptz",
       {"'2024-03-01 08:00:00.{:03}Z'"},
       {"'2024-03-01 10:00:00.{:03}+02'"}},
  };
}

constexpr std::array key_numbers{1, 7, 9, 10, 70, 100};

// Beside each key stands its number, by which the test knows what belongs together. An injury knows
// only its person, and an absence its incident too.
class AttachedKeys : public TheirDatabase, public testing::WithParamInterface<KeyKind> {
 protected:
  void SetUp() override {
    if (!open(GetParam().in_postgres)) GTEST_SKIP() << no_server;
    const std::string_view key_type = GetParam().key_type;
    if (key_type == "aside.citext")
      theirs->run("CREATE SCHEMA aside; CREATE EXTENSION citext SCHEMA aside");
    if (key_type == "label") {
      theirs->run(
          "CREATE TYPE labels AS ENUM ('k1', 'k7', 'k9', 'k10', 'k70', 'k100');"
          "CREATE DOMAIN inner_label AS labels; CREATE DOMAIN label AS inner_label");
    }
    if (key_type.ends_with("caseless") &&
        !theirs
             ->refusal("CREATE COLLATION caseless (provider = icu, deterministic = false,"
                       " locale = '@colStrength=secondary')")
             .empty())
      GTEST_SKIP() << "this server has no ICU";
    theirs->run(fmt::format(R"(
      CREATE TABLE event (id {key} PRIMARY KEY, n integer);
      CREATE TABLE person (id {key} PRIMARY KEY, n integer, event {link}, event_n integer);
      CREATE TABLE injury (n integer PRIMARY KEY, person {link}, person_n integer);
      CREATE TABLE absence (n integer PRIMARY KEY, person {link}, person_n integer,
                            event {link}, event_n integer);
      CREATE INDEX of_event ON person (event); CREATE INDEX of_person ON injury (person);
      CREATE INDEX away ON absence (event))",
                            fmt::arg("key", key_type), fmt::arg("link", GetParam().link_type)));
    map(R"(
      [node]
      incident = { table = "event", root_key = "id", fields = [{ name = "incident_id", column = "n" }] }
      person = { table = "person", root_key = "event", node_key = "id", fields = [{ name = "job_title", column = "n" }] }
      injury = { table = "injury", parent_key = "person", node_key = "n", fields = [{ name = "body_part", column = "n" }] }
      absence = { table = "absence", root_key = "event", parent_key = "person", node_key = "n", fields = [{ name = "kind", column = "n" }] })");
  }

  template <class Choices>
  auto any_of(const Choices& choices) {
    return choices[random() % choices.size()];
  }
  std::string key(int n) { return fmt::format(fmt::runtime(any_of(GetParam().key_spellings)), n); }
  // For two columns: the link, and its number.
  std::string link() {
    const int n = any_of(key_numbers);
    return fmt::format(fmt::runtime(any_of(GetParam().link_spellings)), n) + fmt::format(", {}", n);
  }

  void insert(int n) {
    const std::array rows{fmt::format("event VALUES ({}, {})", key(n), n),
                          fmt::format("person VALUES ({}, {}, {})", key(n), n, link()),
                          fmt::format("injury VALUES ({}, {})", n, link())};
    for (const std::string& row : rows)
      theirs->run("INSERT INTO " + row + " ON CONFLICT DO NOTHING");
    theirs->run(
        fmt::format("INSERT INTO absence SELECT n, {}, n, event, event_n FROM person WHERE n = {}"
                    " ON CONFLICT DO NOTHING",
                    fmt::format(fmt::runtime(any_of(GetParam().link_spellings)), n), n));
  }

  void edit() {
    const int n = any_of(key_numbers);
    const std::string change = any_of(std::array<std::string, 11>{
        "DELETE FROM event", "DELETE FROM person", "DELETE FROM injury", "DELETE FROM absence",
        "UPDATE event SET id = " + key(n), "UPDATE person SET id = " + key(n),
        "UPDATE person SET (event, event_n) = (" + link() + ')',
        "UPDATE injury SET (person, person_n) = (" + link() + ')'});
    change.empty() ? insert(n) : theirs->run(fmt::format("{} WHERE n = {}", change, n));
  }

  // A receiver's rows, as "incident,row" by their keys.
  using Rows = std::map<std::pair<Key, Key>, std::string>;

  static void apply(IncidentExtractor& extractor, const std::string& source, const char* field,
                    Rows& rows) {
    while (const auto package = extractor.extract(Catalog::standard().at(source))) {
      for (std::size_t row = 0; row < package->size(); ++row) {
        const std::pair at{package->column("root_key").get<Key>(row),
                           package->column("node_key").get<Key>(row)};
        rows[at] = to_string(package->column("incident_id").value(row)) + ',' +
                   to_string(package->column(field).value(row));
        if (package->is_deletion(row)) rows.erase(at);
      }
    }
  }

  std::mt19937 random{1};  // NOLINT(cert-msc32-c,cert-msc51-cpp)
};

TEST_P(AttachedKeys, LinkTheRowsThatTheDatabaseWouldInFullRunsAndDeltas) {
  struct Source {
    const char* name;
    const char* field;
    const char* from;
    Rows received;
  };
  std::array<Source, 3> sources{
      {{"DS02", "job_title", "person t JOIN event e ON e.n = t.event_n"},
       {"DS03", "body_part",
        "injury t JOIN person p ON p.n = t.person_n JOIN event e ON e.n = p.event_n"},
       {"DS04", "kind",
        "absence t JOIN person p ON p.n = t.person_n AND p.event_n = t.event_n"
        " JOIN event e ON e.n = p.event_n"}}};
  for (const int n : key_numbers) insert(n);
  install();
  ExtractOptions options{.update_mode = UpdateMode::Init, .threads = 1};
  for (int round = 0; round < 6 && !HasFailure(); ++round) {
    for (int i = 0; i < 6; ++i) edit();
    IncidentExtractor subscriber(*attached, options);
    IncidentExtractor fresh(subscriber, {});
    for (Source& source : sources) {
      SCOPED_TRACE(fmt::format("{} in round {}", source.name, round));
      Rows full;
      apply(subscriber, source.name, source.field, source.received);
      apply(fresh, source.name, source.field, full);
      EXPECT_EQ(source.received, full);
      std::multiset<std::string> found;
      for (const auto& [at, row] : full) found.insert(row);
      EXPECT_EQ(join(found, "; "),
                theirs->rows(fmt::format("SELECT e.n, t.n FROM {} ORDER BY CAST(e.n AS text), "
                                         "CAST(t.n AS text)",
                                         source.from)));
    }
    options = {.update_mode = UpdateMode::Delta, .since = subscriber.position(), .threads = 1};
  }

  std::map<std::string, std::int64_t> orphans;
  for (const Orphans& each : count_orphans(*open_reader(*attached)))
    orphans[each.table] = each.rows;
  for (const auto& [table, source] : {std::pair{"person", 0U}, {"injury", 1U}, {"absence", 2U}}) {
    EXPECT_EQ(std::to_string(orphans[table] + std::ssize(sources.at(source).received)),
              theirs->rows(std::string("SELECT count(*) FROM ") + table));
  }
  EXPECT_THAT(output_of("ehsx -C w changes"), HasSubstr("person"));
}

TEST_P(AttachedKeys, AreFoundByIndexOrElseTheIndexIsNamed) {
  for (const int n : key_numbers) insert(n);
  const Node& person = attached->model().node("person");
  const bool is_advised = index_advice(*layout_of(*attached)->mapping->find(person)).has_value();
  EXPECT_EQ(is_advised, !GetParam().has_useful_index);
  if (is_advised) return;
  const auto connection = open_reader(*attached);
  connection->begin_read();
  if (server) connection->sql().run_script("SET enable_seqscan = off");
  const RangeClause rows = connection->rows_in(person, {}, {connection->all_root_keys().value()},
                                               RangeClause::Order::Any);
  std::string statement;
  connection->sql().watch(
      [&](const std::string&, const std::string& example) { statement = example; });
  EXPECT_EQ(connection->root_keys_of(rows).size(), key_numbers.size());
  connection->sql().watch({});
  EXPECT_THAT(
      join(connection->sql().plan_of(statement)),
      testing::ContainsRegex(server ? "Index Cond: [^,]*event" : "INDEX of_event \\(event"));
}

INSTANTIATE_TEST_SUITE_P(Kinds, AttachedKeys, testing::ValuesIn(key_kinds()),
                         [](const auto& test) { return test.param.name; });

using TheirKeys = TheirDatabase;

constexpr const char* events_and_persons = R"(
  [node]
  incident = { table = "event", root_key = "id" }
  person = { table = "person", root_key = "event", node_key = "id", fields = [{ name = "job_title", column = "id" }] })";

TEST_F(TheirKeys, KeepTheHashOfTheIncidentsOwnSpelling) {
  open(false);
  theirs->run(R"(CREATE TABLE event (id text COLLATE NOCASE PRIMARY KEY);
                 CREATE TABLE person (id integer PRIMARY KEY, event text COLLATE NOCASE);
                 INSERT INTO event VALUES ('INC-1'); INSERT INTO person VALUES (1, 'INC-1'), (3, 'none'))");
  map(events_and_persons);
  const auto was_otherwise = [&] {
    return was_read_otherwise(*open_reader(*attached), attached->model().field("person.root_key"));
  };
  EXPECT_FALSE(was_otherwise());
  theirs->run("INSERT INTO person VALUES (2, 'inc-1')");
  EXPECT_TRUE(was_otherwise());
  EXPECT_EQ(output_of("ehsx -C w extract DS02 --fields job_title | tail -n +2"),
            "U,4781306255405597964,1,INC-1,1\r\nU,4781306255405597964,2,INC-1,2\r\n");
}

TEST_F(TheirKeys, LeaveAsOrphansWhatOnlyLooksLikeAKey) {
  for (const auto& [key, link, rows] : std::vector<std::array<std::string, 3>>{
           {"integer", "text", "(7); INSERT INTO person VALUES (1, '7'), (2, '7a'), (3, '7.5')"},
           {"text", "text COLLATE NOCASE",
            "('a'); INSERT INTO person VALUES (1, 'a'), (2, 'A'), (3, NULL)"},
           {"text", "integer",
            "('7'), ('08'); INSERT INTO person VALUES (1, 7), (2, 8), (3, 9)"}}) {
    open(false);
    theirs->run(fmt::format(R"(DROP TABLE IF EXISTS event; DROP TABLE IF EXISTS person;
      CREATE TABLE event (id {} PRIMARY KEY); CREATE TABLE person (id integer PRIMARY KEY, event {});
      CREATE INDEX of_event ON person (event); INSERT INTO event VALUES {})",
                            key, link, rows));
    map(events_and_persons);
    EXPECT_EQ(values("DS02", "job_title"), "1") << rows;
    EXPECT_EQ(count_orphans(*open_reader(*attached)).at(0).rows, 2) << rows;
  }
}

TEST_F(TheirKeys, AreCountedAsOrphansInOurOwnStoreToo) {
  sql(R"(INSERT INTO incident (root_key, incident_id) VALUES (1, 'A');
         INSERT INTO person (root_key, node_key) VALUES (1, 1), (2, 1);
         INSERT INTO injury (root_key, node_key, parent_key) VALUES (1, 1, 1), (1, 2, 2), (2, 1, 1))");
  EXPECT_EQ(join(count_orphans(*open_reader(store)), ", ",
                 [](const Orphans& each) { return fmt::format("{} {}", each.table, each.rows); }),
            "person 1, injury 2");
}

// The date is in every unique key, so an injury names its person by two columns.
TEST_F(TheirKeys, MayHaveTheDateByWhichTablesArePartitioned) {
  if (!open(true)) GTEST_SKIP() << no_server;
  theirs->run(R"(
    CREATE TABLE event (id int, day date, PRIMARY KEY (id, day)) PARTITION BY RANGE (day);
    CREATE TABLE person (id int, at timestamptz, event int, PRIMARY KEY (id, at)) PARTITION BY RANGE (at);
    CREATE TABLE injury (id int PRIMARY KEY, person int, at timestamptz, part text,
                         FOREIGN KEY (person, at) REFERENCES person ON DELETE CASCADE);
    CREATE TABLE events PARTITION OF event DEFAULT; CREATE TABLE persons PARTITION OF person DEFAULT;
    INSERT INTO event VALUES (1, '2024-05-01'), (2, '2024-05-02');
    INSERT INTO person VALUES (1, '2024-05-01 08:00:00.5Z', 1), (1, '2024-05-02 08:00Z', 2);
    INSERT INTO injury SELECT event, id, at, 'hand' FROM person)");
  map(R"([node]
    incident = { table = "event", root_key = "id" }
    person = { table = "person", root_key = "event", node_key = ["id", "at"] }
    injury = { table = "injury", parent_key = ["person", "at"], node_key = "id", fields = [{ name = "body_part", column = "part" }] })");
  install();
  output_of("ehsx -C w load; ehsx -C w extract DS03 --mode init --fields body_part");
  theirs->run("UPDATE injury SET part = 'eye' WHERE id = 1; DELETE FROM person WHERE event = 2");
  EXPECT_EQ(output_of("ehsx -C w extract DS03 --mode delta | tail -n +2"),
            "U,1,1,1,eye\r\nD,2,2,2,\r\n");
  output_of("ehsx -C w load; ehsx -C w verify");
}

}  // namespace
}  // namespace ehsx::test
