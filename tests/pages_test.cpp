// Reading a SQLite file's pages gives what SQL gives, and a damaged file gives an error.
#include <atomic>
#include <cstdlib>
#include <fstream>
#include <random>
#include <thread>

#include "ehsx/checker.hpp"
#include "ehsx/generate.hpp"
#include "tests/support/their_database.hpp"

namespace ehsx::test {
namespace {

// Each row as a line, and each incident that is left out, read on `snapshot` in that way.
std::vector<std::string> rows_by(const char* way, const IncidentExtractor& snapshot,
                                 const std::string& source,
                                 const std::vector<std::string>& selection = {}) {
  ::setenv("EHSX_READ", way, 1);
  std::vector<std::string> lines;
  IncidentExtractor extractor(
      snapshot, {.select = parse_selection(selection),
                 .on_left_out = [&](const LeftOut& one) { lines.push_back(to_string(one)); }});
  while (const auto package = extractor.extract(Catalog::standard().at(source))) {
    for (std::size_t row = 0; row < package->size(); ++row) {
      std::string& line = lines.emplace_back();
      for (const Column& cells : package->columns())
        line += (cells.is_null(row) ? "~" : to_string(cells.value(row))) + '|';
    }
  }
  ::setenv("EHSX_READ", "pages", 1);
  return lines;
}

// What `check --debug` says of each node, and whether a mass read took SQL all the same.
std::string ways_of(const Store& store, const std::string& source) {
  const CheckReport::Steps steps =
      check(store, Catalog::standard().at(source), {.debug = true}).steps.value();
  const bool ran_sql = std::ranges::any_of(steps.statements, [](const auto& statement) {
    return statement.sql.starts_with("SELECT emit(\"");
  });
  return join(steps.reads, "; ") + (ran_sql ? "; ran SQL" : "");
}

class FilePages : public TheirDatabase {
 protected:
  FilePages() { ::setenv("EHSX_READ", "pages", 1); }

  unsigned below(std::size_t count) { return static_cast<unsigned>(random() % count); }
  std::string one_of(const std::vector<std::string>& words) { return words[below(words.size())]; }

  // Some are NULL, many are short, and some fill several pages.
  std::string text() {
    const unsigned size = below(10) > 0 ? below(70) : below(below(8) > 0 ? 5000 : 150'000);
    return below(5) == 0 ? "NULL"
                         : fmt::format("substr(replace(hex(zeroblob({0})), '00', '{1}'), 1, {0})",
                                       size, one_of({"a", "xyz", "é漢"}));
  }
  // Of each width that SQLite has.
  std::string whole_number() {
    return std::to_string(static_cast<std::int64_t>(std::uint64_t{random()} << 32 | random()) >>
                          below(64));
  }
  std::string day() { return fmt::format("date('2020-01-01', '+{} days')", below(900)); }

  // `people` has rowids and an index or is clustered, and `event` has room for later columns.
  void create(unsigned page_size, bool is_clustered) {
    theirs.reset();
    attached.reset();
    fs::remove(folder / "theirs.db");
    open(false);
    theirs->run(fmt::format(
        R"(
      PRAGMA page_size = {}; PRAGMA auto_vacuum = {}; PRAGMA journal_mode = {};
      CREATE TABLE event (what text, id integer PRIMARY KEY, day text, hurt integer, north real,
                          unused blob, state text, story text);
      CREATE TABLE people (job text, n integer NOT NULL, event integer NOT NULL, died integer{};
      CREATE TABLE bill (id integer PRIMARY KEY, event integer, sum real);
      CREATE INDEX bill_by_event ON bill (event, sum DESC))",
        page_size, below(2), below(4) > 0 ? "WAL" : "DELETE",
        is_clustered ? ", PRIMARY KEY (event, n)) WITHOUT ROWID" : ", UNIQUE (event, n))"));
  }

  void map_all() {
    map(R"(
      [node.incident]
      table = "event"
      root_key = "id"
      fields = [{ name = "title", column = "what" }, { name = "description", column = "story" },
                { name = "occurred_on", column = "day" }, { name = "occurred_at", column = "day" },
                { name = "injured_count", column = "hurt" }, { name = "latitude", column = "north" },
                { name = "status", column = "state", values = { O = "open" } },
                { name = "place", column = "later" }, { name = "region", column = "defaulted" }]
      [node.person]
      table = "people"
      root_key = "event"
      node_key = "n"
      fields = [{ name = "job_title", column = "job" }, { name = "fatality", column = "died" }]
      [node.cost]
      table = "bill"
      root_key = "event"
      node_key = "id"
      fields = [{ name = "amount", column = "sum" }])");
  }

  std::string edit() {
    const std::string key = below(30) > 0 ? std::to_string(below(1500)) : whole_number();
    switch (below(8)) {
      case 0: return fmt::format("DELETE FROM event WHERE id BETWEEN {0} AND {0} + 3", key);
      case 1: return fmt::format("UPDATE event SET story = {} WHERE id = {}", text(), key);
      case 2:
      case 3:
        return fmt::format("REPLACE INTO people VALUES ({}, {}, {}, {})", text(), below(300),
                           below(3) > 0 ? key : "7", one_of({"0", "1", "NULL", "'yes'"}));
      case 4:
        return fmt::format("REPLACE INTO bill VALUES ({}, {}, {})", below(3000),
                           below(9) > 0 ? key : "NULL", one_of({"12", "0.25", "NULL"}));
      default:
        return fmt::format(R"(REPLACE INTO event (what, id, day, hurt, north, unused, state, story)
                              VALUES ({}, {}, {}, {}, {}, zeroblob({}), {}, {}))",
                           text(), key, one_of({day(), day(), "NULL"}),
                           one_of({whole_number(), "0", "1", "NULL"}),
                           one_of({"-3", "47.25", "NULL"}), below(600),
                           one_of({"'O'", "'closed'", "NULL"}), text());
    }
  }

  void edit_often(unsigned count) {
    std::string script = "BEGIN;";
    while (count-- > 0) script += edit() + ';';
    theirs->run(script + "COMMIT");
  }

  std::vector<std::string> selection() {
    std::vector<std::string> lines;
    for (unsigned count = below(3); count > 0; --count) {
      lines.push_back(one_of({"status=open", "status E EQ closed", "title=*YZ*", "title I NP a+",
                              "injured_count>0", "injured_count I NB -1000 1", "latitude<=-3",
                              "occurred_on I BT 2020-03-01 2020-04-01", "occurred_on=2021-*",
                              "person.fatality=true", "cost.amount I NE 12"}));
    }
    return lines;
  }

  void expect_both_ways_alike(const IncidentExtractor& snapshot) {
    for (const std::string source : {"DS01", "DS02", "DS11"}) {
      for (const std::vector<std::string>& lines : {{}, selection()}) {
        const auto by_sql = rows_by("sql", snapshot, source, lines);
        EXPECT_TRUE(!by_sql.empty() || !lines.empty());
        EXPECT_TRUE(rows_by("pages", snapshot, source, lines) == by_sql) << source << join(lines);
      }
    }
  }

  std::mt19937 random{1};
};

TEST_F(FilePages, EqualSqlForAnyPageSizeAndHistory) {
  for (unsigned seed = 0; seed < (is_sanitized ? 2 : 8); ++seed) {
    SCOPED_TRACE(seed);
    random.seed(seed);
    create(512U << seed, seed % 2 == 0);
    theirs->run("PRAGMA wal_autocheckpoint = 0");
    edit_often(1500);
    theirs->run(R"(ALTER TABLE event ADD COLUMN later text;
                   ALTER TABLE event ADD COLUMN defaulted text;
                   UPDATE event SET later = 'x' WHERE id % 3 = 0)");
    map_all();
    for (const char* then : {"SELECT 1", "PRAGMA wal_checkpoint", "VACUUM"}) {
      theirs->run(then);
      edit_often(300);
      EXPECT_EQ(ways_of(*attached, "DS11"),
                "incident: from the pages of event; cost: from the pages of bill, found by "
                "bill_by_event");
      EXPECT_THAT(ways_of(*attached, "DS01") + ways_of(*attached, "DS02"), Not(HasSubstr("SQL")));
      expect_both_ways_alike(IncidentExtractor(*attached, {.threads = 1 + seed % 3}));
    }
  }
}

TEST_F(FilePages, EqualSqlBesideAWriterAndACheckpointer) {
  create(1024, true);
  theirs->run(R"(PRAGMA journal_mode = WAL; PRAGMA wal_autocheckpoint = 40;
                 ALTER TABLE event ADD COLUMN later text;
                 ALTER TABLE event ADD COLUMN defaulted text)");
  edit_often(600);
  map_all();
  std::vector<std::string> edits(2000);
  std::ranges::generate(edits, [&] { return edit(); });
  std::atomic<std::size_t> commits = 0;
  const std::jthread editor([&](const std::stop_token& stop) {
    while (!stop.stop_requested()) {
      theirs->run(edits[commits++ % edits.size()]);
      std::this_thread::sleep_for(std::chrono::microseconds(300));
    }
  });
  // This is as ehsx runs its own checkpoints, since older SQLite can lose a commit otherwise.
  const std::jthread checkpointer([&](const std::stop_token& stop) {
    Sql reader(database);
    Sql own(database);
    while (!stop.stop_requested()) {
      reader.refusal("BEGIN; SELECT count(*) FROM sqlite_schema");
      own.refusal("PRAGMA wal_checkpoint");
      reader.refusal("ROLLBACK");
      std::this_thread::sleep_for(std::chrono::milliseconds(2));
    }
  });
  for (int round = 0; round < (is_sanitized ? 3 : 20); ++round) {
    const IncidentExtractor snapshot(*attached, {.threads = 2});
    for (const std::size_t seen = commits; commits < seen + 5;) std::this_thread::yield();
    expect_both_ways_alike(snapshot);
  }
  EXPECT_THAT(ways_of(*attached, "DS01"), Not(HasSubstr("SQL")));
}

TEST_F(FilePages, OfOurOwnTablesEqualSql) {
  Transaction transaction(store);
  generate_incidents(transaction, 3000);
  generate_changes(transaction, 500);
  transaction.commit();
  sql("UPDATE incident SET description = hex(zeroblob(root_key * 3)) WHERE root_key % 50 = 0");
  EXPECT_EQ(ways_of(store, "DS03"),
            "incident: from the pages of incident_header; person: from the pages of person; "
            "injury: from the pages of injury");
  const IncidentExtractor snapshot(store, {.threads = 2});
  for (const DataSource* source : Catalog::standard().search("DS*")) {
    for (const std::vector<std::string>& lines :
         {std::vector<std::string>(), {"injury.body_part=hand", "country E EQ US"}}) {
      const auto by_sql = rows_by("sql", snapshot, source->name, lines);
      EXPECT_TRUE(!by_sql.empty() || !lines.empty());
      EXPECT_TRUE(rows_by("pages", snapshot, source->name, lines) == by_sql) << source->name;
    }
  }
}

TEST_F(FilePages, MayHaveReservedBytes) {
  create(512, true);
  theirs->run(R"(ALTER TABLE event ADD COLUMN later text;
                 ALTER TABLE event ADD COLUMN defaulted text)");
  edit_often(500);
  output_of("sqlite3 theirs.db '.filectrl reserve_bytes 24' VACUUM");
  map_all();
  EXPECT_THAT(ways_of(*attached, "DS02"), Not(HasSubstr("SQL")));
  expect_both_ways_alike(IncidentExtractor(*attached, {}));
}

TEST_F(FilePages, LeaveToSqlWhatOnlyItKnows) {
  create(4096, true);
  theirs->run(R"(INSERT INTO event (id, what) VALUES (1, 'old');
                 ALTER TABLE event ADD COLUMN later text;
                 ALTER TABLE event ADD COLUMN defaulted text DEFAULT 'North')");
  map_all();
  EXPECT_EQ(values("DS01", "region"), "North");
  EXPECT_EQ(ways_of(*attached, "DS01"), "incident: from the pages of event; ran SQL");
  theirs->run("ALTER TABLE event ADD COLUMN twice AS (id * 2); DROP INDEX bill_by_event");
  EXPECT_EQ(ways_of(*attached, "DS11"),
            "incident: by SQL, since it is no plain table; cost: by SQL, since no index finds its "
            "rows by event; ran SQL");
}

TEST_F(FilePages, WithOddKeysAreSelectedAsBySql) {
  create(4096, false);
  theirs->run(R"(
    ALTER TABLE event ADD COLUMN later text;
    ALTER TABLE event ADD COLUMN defaulted text DEFAULT NULL;
    DROP TABLE people;
    CREATE TABLE people (job text, n integer, event integer, died integer);
    CREATE INDEX people_by_event ON people (event);
    INSERT INTO event (id, what) VALUES (1, 'a'), (2, 'b'), (3, 'c');
    INSERT INTO people (event, n, job) VALUES (1, 1, 'welder'), (2, 1, 'twice'), (2, 1, 'twice'))");
  map_all();
  EXPECT_EQ(values("DS01", "title", {"person.job_title=welder"}), "a");
  theirs->run("INSERT INTO people (event, n) VALUES (3, NULL)");
  EXPECT_EQ(values("DS01", "title", {"person.node_key<1"}), "");
  theirs->run("INSERT INTO people (event, n) VALUES (printf('%.*c', 3000, 'x'), 1)");
  EXPECT_EQ(values("DS02", "job_title", {"title=a"}), "welder");
}

TEST_F(FilePages, ThatAreFoundByAnIndexComeInSeveralReads) {
  create(4096, false);
  theirs->run(R"(
    ALTER TABLE event ADD COLUMN later text;
    ALTER TABLE event ADD COLUMN defaulted text;
    WITH n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 60000)
    INSERT INTO bill SELECT i, i * 7919 % 300, i % 1009 FROM n;
    INSERT INTO event (id) SELECT DISTINCT event FROM bill)");
  map_all();
  const IncidentExtractor snapshot(*attached, {});
  const auto by_sql = rows_by("sql", snapshot, "DS01", {"cost.amount=5"});
  EXPECT_EQ(by_sql.size(), 60U);
  EXPECT_EQ(rows_by("pages", snapshot, "DS01", {"cost.amount=5"}), by_sql);
}

TEST_F(FilePages, ThatAreDamagedGiveAnErrorOrRows) {
  create(512, true);
  theirs->run(R"(PRAGMA journal_mode = DELETE; ALTER TABLE event ADD COLUMN later text;
                 ALTER TABLE event ADD COLUMN defaulted text)");
  edit_often(150);
  theirs->run(R"(UPDATE event SET what = substr(what, 1, 900), story = substr(story, 1, 900);
                 UPDATE people SET job = substr(job, 1, 900); VACUUM)");
  map_all();
  const std::string sound = read_file(database);
  int refused = 0;
  for (int round = 0; round < 300; ++round) {
    std::string bytes = sound;
    // The head of a page has its kind, its cells' places and a link to another page.
    for (int count = 0; count < 3; ++count)
      bytes[(1 + below(bytes.size() / 512 - 1)) * 512 + below(16)] = static_cast<char>(below(40));
    std::ofstream(database, std::ios::binary) << bytes;
    const std::string outcome = failure([&] {
      const IncidentExtractor snapshot(*attached, {.threads = 1});
      for (const char* source : {"DS01", "DS02", "DS11"}) rows_by("pages", snapshot, source);
    });
    EXPECT_THAT(outcome, testing::ContainsRegex("^(no error|foreign_file|bad_data)"));
    refused += outcome.contains("theirs.db is damaged") ? 1 : 0;
  }
  EXPECT_GT(refused, 100);
}

}  // namespace
}  // namespace ehsx::test
