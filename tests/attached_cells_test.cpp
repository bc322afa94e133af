// Cells of an attached database are read as their programs mean them.
#include "base/join.hpp"
#include "store/attached/released_reading.hpp"
#include "store/attached/table_facts.hpp"
#include "tests/support/their_database.hpp"

namespace ehsx::test {
namespace {

// The incidents 1, 2 and so on, with one cell each.
class AttachedCells : public TheirDatabase {
 protected:
  void fill(const std::string& declared, const std::string& field,
            const std::vector<std::string>& cells, const std::string& more = {},
            const std::string& top = {}) {
    theirs->run(fmt::format(R"(DROP TABLE IF EXISTS event;
      CREATE TABLE event (id integer PRIMARY KEY, cell {}, title text DEFAULT 't'))",
                            declared));
    for (std::size_t i = 0; i < cells.size(); ++i)
      theirs->run(fmt::format("INSERT INTO event (id, cell) VALUES ({}, {})", i + 1, cells[i]));
    const bool is_cost = field == "amount";
    const std::string line = fmt::format("{{ name = '{}', column = 'cell'{} }}", field, more);
    map(fmt::format(R"({}
      node.incident = {{ table = "event", root_key = "id", fields = [{{ name = "title", column = "id" }}, {}] }}
      node.cost = {{ table = "event", root_key = "id", node_key = "id", fields = [{}] }})",
                    top, is_cost ? "" : line, is_cost ? line : ""));
  }

  std::string read(const std::string& declared, const std::string& field,
                   const std::vector<std::string>& cells, const std::string& more = {}) {
    fill(declared, field, cells, more);
    return values(field == "amount" ? "DS11" : "DS01", field);
  }

  std::string chosen_by(const std::vector<std::string>& selection) const {
    return values("DS01", "title", selection);
  }

  bool was_otherwise(const std::string& field) const {
    return was_read_otherwise(*open_reader(*attached), attached->model().field(field));
  }
};

class SqliteCells : public AttachedCells {
  void SetUp() override { open(false); }
};

class PostgresCells : public AttachedCells {
  void SetUp() override {
    if (!open(true)) GTEST_SKIP() << no_server;
  }
};

TEST_F(SqliteCells, HaveInstantsInAnyUsualSpelling) {
  const std::vector<std::string> spellings{"1711873800",
                                           "1711873800000",
                                           "'1711873800'",
                                           "julianday('2024-03-31 08:30')",
                                           "'2024-03-31 08:30'",
                                           "'2024-03-31T08:30:00.000Z'",
                                           "'2024-03-31T10:30:00+02:00'",
                                           "'2024-03-31T10:30:00+0200'",
                                           "'2024-03-31 10:30:00+02'",
                                           "'2024-03-31 05:00:00 -0330'",
                                           "'2024-03-31 10:30:00 +0200 CEST'",
                                           "'2024-03-31 08:30:00 UTC'"};
  EXPECT_EQ(read("", "occurred_at", spellings),
            join(std::vector<std::string>(spellings.size(), "2024-03-31T08:30:00Z"), " "));
  EXPECT_EQ(read("", "occurred_on", spellings),
            join(std::vector<std::string>(spellings.size(), "2024-03-31"), " "));
  EXPECT_EQ(
      read("", "occurred_at",
           {"1711873800.25", "1711873800123", "'2024-03-31 08:30:00.1234567'", "'2024-03-31'"}),
      "2024-03-31T08:30:00.25Z 2024-03-31T08:30:00.123Z 2024-03-31T08:30:00.123456Z "
      "2024-03-31T00:00:00Z");
}

TEST_F(SqliteCells, AreNotTakenForTimesThatTheyMayNotMean) {
  EXPECT_EQ(read("", "occurred_at",
                 {"0", "45382", "20240331", "1e300", "'2024-02-30 08:00'", "'2024-03-31 08:30 CET'",
                  "'2024-03-31 8:30'", "'2024-03-31 08:30+2'"}),
            "!1 !2 !3 !4 !5 !6 !7 !8");
  EXPECT_EQ(read("", "closed_on", {"0", "-86400000", "864000000"}, ", unit = 'milliseconds'"),
            "1970-01-01 1969-12-31 1970-01-11");
  EXPECT_THAT(failure([&] { fill("", "closed_on", {}, ", unit = 'days'"); }),
              HasSubstr("there are seconds, milliseconds, julian_days"));
}

TEST_F(SqliteCells, HaveNumbersAndFlagsAndMayBeEmpty) {
  EXPECT_EQ(read("", "amount", {"0.1 + 0.2", "12", "'+1.50'", "0.0001", "''", "1.0 / 3", "1e20"}),
            "0.30 12.00 1.50 0.0001 ~ !6 !7");
  EXPECT_EQ(read("", "injured_count", {"2.0", "' 3 '", "'9007199254740993'", "''", "2.5", "'x'"}),
            "2 3 9007199254740993 ~ !5 !6");
  EXPECT_EQ(read("real", "latitude", {"48", "''", "'north'"}), "48 ~ !3");
  EXPECT_EQ(read("", "significant", {"'Yes'", "0", "1.0", "''", "2"}), "true false true ~ !5");
  EXPECT_EQ(read("text", "closed_on", {"''", "' '", "'infinity'"}), "~ ~ ~");
  EXPECT_EQ(read("", "status", {"0.1 + 0.2", "''", "7"}), "0.3  7");
}

TEST_F(SqliteCells, AreSelectedAsTheyAreReadAndReportedIfBad) {
  fill("", "closed_on", {"1711873800", "'2024-01-01 10:00'", "''", "'soon'"});
  EXPECT_EQ(chosen_by({"closed_on>2024-02-01"}), "1 !4");
  EXPECT_EQ(chosen_by({"closed_on<2024-02-01"}), "2 !4");
  EXPECT_EQ(chosen_by({"closed_on!=2024-03-31"}), "2 3 !4");
  EXPECT_EQ(chosen_by({"closed_on>2024-02-01", "title!=4"}), "1");
  fill("", "amount", {"5", "'much'"});
  EXPECT_EQ(chosen_by({"cost.amount>1"}), "1 !2");
}

TEST_F(SqliteCells, TellWhetherTheFirstReleaseReadThemOtherwise) {
  for (const auto& [field, same, other] : std::vector<std::array<std::string, 3>>{
           {"occurred_at", "'2024-03-31 08:30:00.000+02:00'", "'2024-03-31 08:30:00.5'"},
           {"occurred_at", "'soon'", "1711873800"},
           {"closed_on", "'2024-03-31 08:30'", "''"},
           {"significant", "'Y'", "''"},
           {"latitude", "48", "''"},
           {"amount", "12.5", "'+1'"}}) {
    const std::string path = field == "amount" ? "cost.amount" : field;
    fill("", field, {same, "NULL"});
    EXPECT_FALSE(was_otherwise(path)) << same;
    fill("", field, {same, other});
    EXPECT_TRUE(was_otherwise(path)) << other;
  }
}

TEST_F(PostgresCells, TakeInfinityForAnOpenEnd) {
  for (const char* declared : {"date", "timestamp", "timestamptz"}) {
    EXPECT_EQ(read(declared, "closed_on",
                   {"'infinity'", "'-infinity'", "'2024-03-31 12:00'", "'12024-01-01'"}),
              "~ ~ 2024-03-31 !4");
    EXPECT_EQ(chosen_by({"closed_on>2024-01-01"}), "3 !4");
    EXPECT_EQ(chosen_by({"closed_on E LT 2025-01-01"}), "1 2 !4");
    EXPECT_TRUE(was_otherwise("closed_on"));
  }
}

TEST_F(PostgresCells, AreReportedIfBadThoughOnlySelectedOn) {
  fill("text", "significant", {"'yes'", "'no'", "''", "'perhaps'"});
  EXPECT_EQ(chosen_by({"significant=true"}), "1 !4");
  fill("numeric", "amount", {"5", "0", "'NaN'", "0.00001"});
  EXPECT_EQ(chosen_by({"cost.amount=4..6"}), "1 !3 !4");
  fill("float8", "latitude", {"5", "0", "'NaN'"});
  EXPECT_EQ(chosen_by({"latitude<1"}), "2 !3");
}

TEST_F(PostgresCells, HaveSummerTimeInAZoneThatIsAlsoAnAbbreviation) {
  fill("timestamptz", "occurred_on", {"'2024-01-01 23:30+01'"}, "", "time_zone = 'CET'");
  EXPECT_FALSE(was_otherwise("occurred_on"));
  theirs->run("INSERT INTO event VALUES (2, '2024-07-01 00:30+02')");
  EXPECT_EQ(values("DS01", "occurred_on"), "2024-01-01 2024-07-01");
  EXPECT_TRUE(was_otherwise("occurred_on"));
  fill("timestamp", "occurred_at", {"'2024-07-01 12:00:00.25'"}, "", "time_zone = 'EET'");
  EXPECT_EQ(values("DS01", "occurred_at"), "2024-07-01T09:00:00.25Z");
}

TEST_F(PostgresCells, HaveTheTypeBehindTheirDomains) {
  theirs->run(R"(
    CREATE TYPE datetime_kind AS ENUM ('exact'); CREATE DOMAIN kind AS datetime_kind;
    CREATE DOMAIN cents AS numeric(12, 2); CREATE DOMAIN price AS cents;
    CREATE DOMAIN instant AS timestamptz; CREATE DOMAIN stamp AS instant;
    CREATE TABLE t (a datetime_kind, b kind, c price, d stamp, e timestamptz[], f numeric, g numeric(10, 0)))");
  EXPECT_EQ(
      join(table_facts(*DatabaseAddress::named(database, ".").connect(Access::Read), {.name = "t"})
               .columns,
           " ",
           [](const ColumnFacts& column) { return std::string(type_name(column.type.value())); }),
      "text text decimal timestamp text real integer");
  EXPECT_EQ(read("stamp", "occurred_at", {"'2024-03-31 10:30+02'"}), "2024-03-31T08:30:00Z");
  EXPECT_EQ(read("kind", "status", {"'exact'"}), "exact");
  EXPECT_EQ(read("numeric", "latitude", {"0.03125"}), "0.03125");
  EXPECT_EQ(read("timestamptz[]", "status", {"'{2024-03-31 10:30+02}'"}),
            R"({"2024-03-31 08:30:00+00"})");
}

TEST_F(PostgresCells, AreReadByARoleWithRightsOnColumnsOnly) {
  fill("text", "status", {"'open'"});
  const std::string reader = server->role("other");
  theirs->run("GRANT SELECT (id) ON event TO " + reader);
  const std::string mapping = read_file(folder / "w/store.toml");
  write("w/store.toml",
        fmt::format("database = '{}'{}", server->url("other"), mapping.substr(mapping.find('\n'))));
  EXPECT_THAT(shell("ehsx -C w extract DS01").err, HasSubstr("this role may not read event.cell"));
  theirs->run("GRANT SELECT (cell) ON event TO " + reader);
  attached = std::make_unique<Store>(folder / "w");
  EXPECT_EQ(values("DS01", "status"), "open");
  const IncidentExtractor running(*attached, {.threads = 2});
  EXPECT_THAT(theirs->refusal("BEGIN; LOCK event NOWAIT"), HasSubstr("could not obtain lock"));
}

}  // namespace
}  // namespace ehsx::test
