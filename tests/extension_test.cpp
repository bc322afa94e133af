// ehsx.toml: custom fields and nodes, generic DataSources and message types.
#include "ehsx/extension.hpp"

#include "ehsx/generic.hpp"
#include "extractors/generic/generic_rows.hpp"
#include "tests/support/fixture.hpp"

namespace ehsx::test {
namespace {

using testing::ElementsAre;

class Extending : public WorkspaceTest {
 protected:
  Extending() {
    sql("INSERT INTO incident (incident_id, status) VALUES ('A', 'open'), ('B', 'open');"
        "INSERT INTO person (root_key, node_key, name) VALUES (1, 1, 'Made Up'), (1, 2, NULL), (2, "
        "1, NULL)");
  }

  ExtensionReport apply(const std::string& settings) const {
    write("ehsx.toml", settings);
    return apply_extension(folder);
  }
  // Without the header, as "a,b; c,d"; or else the error.
  std::string csv(const std::string& arguments) const {
    const Outcome run = shell("set -o pipefail; ehsx extract " + arguments +
                              R"( | tail -n +2 | tr -d '\r' | paste -sd ';' | sed 's/;/; /g')");
    return run.status == 0 ? run.out.substr(0, run.out.size() - 1) : run.err;
  }

  const std::string permits =
      "[node.permit]\nparent = 'incident'\nfields = [{ name = 'until', type = 'date' }]\n";
};

TEST_F(Extending, CustomFieldsAndNodesReachImportCaptureAndExtraction) {
  shell("ehsx extract DS01 --mode init; ehsx extract DS02 --mode init --fields role");
  write("ehsx.toml", permits + "[node.incident]\nfields = [{ name = 'shift' }]");
  EXPECT_THAT(
      csv("DS01"),
      HasSubstr(
          "ehsx.toml line 1: the store does not have permit like this yet; run 'ehsx apply'"));
  EXPECT_THAT(shell("ehsx apply").err, HasSubstr("added: permit, permit.until, incident.shift"));

  write("incident.csv", "incident_id,Shift\nC,late\n");
  write("permit.csv", "incident_id,until\nC,31.03.2024\n");
  EXPECT_EQ(shell("ehsx import incident.csv permit.csv").status, 0);
  EXPECT_EQ(csv("DS01 --fields shift"), "U,1,0,A,; U,2,0,B,; U,3,0,C,late");
  EXPECT_EQ(csv("permit --mode init --fields until --select shift=late"), "U,3,1,C,2024-03-31");
  EXPECT_THAT(writer.refusal("UPDATE permit SET until = 'May'"), HasSubstr("until must be a date"));
  sql("UPDATE incident SET shift = 'early'; DELETE FROM incident WHERE incident_id = 'B'");
  EXPECT_EQ(csv("permit --mode delta"), "D,3,1,C,");
  EXPECT_THAT(output_of("ehsx changes --field shift"), HasSubstr("early"));
  // A subscription keeps the fields of its init.
  EXPECT_EQ(csv("DS02 --mode delta"), "D,2,1,B,");
  EXPECT_THAT(csv("DS01 --mode delta"), AllOf(HasSubstr("U,3,0,C,"), Not(HasSubstr("early"))));
  EXPECT_THAT(csv("DS01 --mode init"), HasSubstr("early"));
}

TEST_F(Extending, TheApiWritesCustomRowsAndStandardIncidentsAlike) {
  apply(permits);
  const Store extended(folder);
  Incident custom(extended.model(), "C");
  custom.add("permit", {{"until", "2024-03-31"}});
  custom.root().set(Model::standard().field("title"), "t");
  Incident plain("D");
  Transaction transaction(extended);
  transaction.save(custom);
  transaction.save(plain);
  EXPECT_EQ(transaction.load("C")->rows("permit").size(), 1U);
  transaction.commit();
  EXPECT_EQ(rows("SELECT title, until FROM incident JOIN permit USING (root_key)"), "t,2024-03-31");
}

TEST_F(Extending, WhatHasDataIsNeverRemovedOrRetyped) {
  apply(permits +
        "[node.person]\nfields = [{ name = 'badge', personal = true }, { name = 'typo' }]");
  sql("UPDATE person SET badge = 'b'");
  EXPECT_THAT(
      failure([&] { apply("[node.person]\nfields = [{ name = 'badge', type = 'integer' }]"); }),
      HasSubstr("person.badge has data, so it must stay text"));
  const ExtensionReport report = apply("");
  EXPECT_THAT(report.removed, ElementsAre("permit", "person.typo"));
  EXPECT_THAT(report.kept, ElementsAre("person.badge"));
  EXPECT_THAT(output_of("ehsx extract DS02"), Not(HasSubstr("badge")));
  EXPECT_EQ(csv("DS02 --fields badge --select incident_id=B"), "U,2,1,B,b");
}

TEST_F(Extending, ApplyingDoesNotHideADroppedTrigger) {
  shell("ehsx extract DS02 --mode init");
  sql("DROP TRIGGER ehsx_person_delete; DELETE FROM person");
  apply(permits);
  EXPECT_THAT(csv("DS02 --mode delta"), HasSubstr("init needed"));
}

TEST_F(Extending, MasterDataComesAsAttributesTextsAndAHierarchy) {
  sql("INSERT INTO location (location_id, parent_id) VALUES ('a', NULL), ('b', 'a'), ('c', 'b'), "
      "('d', 'gone');"
      "INSERT INTO hours_worked (location_id, month, hours) VALUES ('c', '2024-01-01', 1.5)");
  EXPECT_EQ(csv("locations --fields parent_id --select 'location_id>a'"), "U,b,a; U,c,b; U,d,gone");
  EXPECT_EQ(csv("MD02"), "U,c,2024-01-01,employee,1.5");
  EXPECT_EQ(csv("MD03 --select language=de --select list=side --select code=left"),
            "U,side,left,de,Links");
  EXPECT_EQ(csv("MD04 --fields level,top_id,is_leaf"),
            "U,a,1,a,false; U,b,2,a,false; U,c,3,a,true; U,d,1,d,true");
  EXPECT_THAT(csv("MD01 --mode init"), HasSubstr("MD01 is full-only"));
  sql("UPDATE location SET parent_id = 'c' WHERE location_id = 'b'");
  EXPECT_THAT(csv("MD04"), HasSubstr("a cycle: 'b' is below 'c' is below 'b'"));
}

TEST_F(Extending, ATableComesInKeyOrderOnAnyThreads) {
  sql("CREATE TABLE meter (reading REAL, site TEXT, day DATE, note TEXT, PRIMARY KEY (site, day));"
      "WITH RECURSIVE n(i) AS (SELECT 0 UNION ALL SELECT i + 1 FROM n WHERE i < 4999)"
      " INSERT INTO meter SELECT i, i % 7, date('2000-01-01', (i * 37 % 5000) || ' days'), 'x' "
      "FROM n;"
      "CREATE VIEW meter_view AS SELECT * FROM meter");
  apply(
      "[source.T]\ntable = 'meter'\nhidden = ['note']\nselect = ['reading']\n"
      "[source.V]\nview = 'meter_view'\nkey = ['site', 'day']\nhidden = 'note'");
  const std::string expected = rows(
      "SELECT 'U', site, day, CAST(reading AS INT) FROM meter WHERE reading >= 10 ORDER BY 2, 3");
  for (const char* how : {"T --threads 1", "T --threads 3", "V"}) {
    EXPECT_TRUE(csv(std::string(how) + " --select 'reading>=10' --max-size 99") == expected) << how;
  }
  EXPECT_THAT(csv("T --select site=1"), HasSubstr("its selection fields are: reading"));
  EXPECT_THAT(csv("V --select note=x"), HasSubstr("V hides note"));
  EXPECT_THAT(csv("T --fields note"), HasSubstr("there is no field 'note'"));

  sql("UPDATE meter SET reading = 'high' WHERE reading = 0");
  EXPECT_THAT(csv("T --threads 3"),
              HasSubstr("T.reading at site '0', day '2000-01-01': 'high' is not"));
  sql("UPDATE meter SET reading = 0, site = NULL, day = NULL WHERE reading < 3");
  EXPECT_THAT(csv("T"), HasSubstr("a row whose key is NULL"));
  EXPECT_THAT(csv("V"), HasSubstr("two rows with site NULL, day NULL"));
}

TEST_F(Extending, AQueryWithARowNodeHasTrueDeltas) {
  const std::string source = R"([source.Q]
    row_node = 'incident'
    types = { persons = 'integer' }
    sql = 'SELECT root_key, count(*) AS persons FROM person GROUP BY root_key)";
  apply(source + ";'");
  EXPECT_EQ(csv("Q --mode init --select 'persons<2'"), "U,2,0,B,1");
  sql("INSERT INTO person (root_key, node_key) VALUES (2, 2); DELETE FROM person WHERE name NOT "
      "NULL");
  EXPECT_EQ(csv("Q --mode delta"), "U,1,0,A,1; D,2,0,B,");
  sql("UPDATE person SET role = 'witness'");
  EXPECT_EQ(csv("Q --mode delta"), "");
  sql("DELETE FROM incident WHERE incident_id = 'A'");
  EXPECT_EQ(csv("Q --mode delta"), "D,1,0,A,");
  apply(source + " HAVING count(*) < 9'");
  EXPECT_THAT(csv("Q --mode delta"), HasSubstr("init needed"));
}

TEST_F(Extending, AQueryCannotSlipAPersonalFieldOut) {
  apply(R"([source.Q]
    key = ['root_key', 'node_key']
    types = { shouted = 'text' }
    sql = 'SELECT root_key, node_key, name AS who, upper(name) AS shouted FROM person WHERE name NOT NULL')");
  EXPECT_EQ(csv("Q"), "U,1,1");
  EXPECT_EQ(csv("Q --fields who,shouted"), "U,1,1,Made Up,MADE UP");
  for (const char* query :
       {"SELECT 1 AS n, name AS x FROM person EXCEPT SELECT 1, value FROM attribute",
        "SELECT 1 AS n, j.value AS x FROM person, json_each(json_array(name)) j"}) {
    const Generic definition{.name = "Q",
                             .sql = query,
                             .types = {{"n", Type::Integer}, {"x", Type::Text}},
                             .key = {"n"}};
    EXPECT_TRUE(generic_source(store, definition).generic->columns.back().field.personal) << query;
  }
}

TEST_F(Extending, SqlIsTakenAsPeopleWriteIt) {
  sql("UPDATE incident SET occurred_on = '2024-03-01', title = 'now'");
  apply(R"toml([source.Q]
    row_node = 'incident'
    types = { year = 'integer', age = 'integer' }
    sql = """SELECT ROOT_KEY, Title, strftime('%Y', occurred_on) AS year, julianday(occurred_on) - julianday('2024-02-01') AS age
      FROM INCIDENT WHERE title IN ('union', 'random') OR title = 'now' AND incident_id = 'A'; -- fine for now""")toml");
  EXPECT_EQ(csv("Q --mode init"), "U,1,0,A,now,2024,29");
}

TEST_F(Extending, AColumnIsSelectedOnAsTheTypeThatItWasGiven) {
  sql("UPDATE incident SET occurred_on = '2024-03-01' WHERE incident_id = 'A'");
  apply(R"toml([source.Q]
    row_node = 'incident'
    types = { year = 'integer', total = 'decimal', dated = 'boolean' }
    sql = """SELECT root_key, strftime('%Y', occurred_on) AS year, root_key * 99.5 AS total,
      iif(occurred_on IS NULL, 'false', 'true') AS dated FROM incident""")toml");
  for (const std::string line : {"year=2024", "'year<3000'", "'total<100'", "dated=true"})
    EXPECT_EQ(csv("Q --select " + line), "U,1,0,A,2024,99.50,true") << line;
}

TEST_F(Extending, APersonalCodeIsInNoWarningAndAFieldThatIsMarkedLaterOnNoList) {
  const auto declare = [&](const std::string& more) {
    apply("node.incident.fields = [{ name = 'illness', codes = 'nature'" + more + " }]");
  };
  declare("");
  sql("UPDATE incident SET illness = 'Secret'");
  EXPECT_THAT(output_of("ehsx load || ehsx errors list"), HasSubstr("Secret"));
  shell("ehsx errors edit A illness=Secret2");
  declare(", personal = true");
  write("incident.csv", "incident_id,illness\nC,Secret\n");
  const std::string shown = output_of(
      "exec 2>&1; ehsx import incident.csv; ehsx errors list; ehsx "
      "errors show A; ehsx errors history");
  EXPECT_THAT(shown, AllOf(HasSubstr("is not in the code list"), Not(HasSubstr("Secret"))));
  shell("ehsx load --init");
  EXPECT_THAT(read_file(folder / "warehouse.db"), Not(HasSubstr("Secret")));
}

TEST_F(Extending, ACodeListAndAFunctionAreDataSources) {
  apply("[source.SIDES]\ncode_list = 'side'");
  EXPECT_EQ(csv("SIDES --select code=left"), "U,left,de,Links; U,left,en,Left");

  const DataSource squares =
      generic_source(store, {.name = "SQUARES",
                             .function =
                                 [](const RowSink& take) {
                                   for (const Key n : {3, 1, 2}) take(std::vector<Value>{n * n, n});
                                 },
                             .columns = {{"square", Type::Integer}, {"n", Type::Integer}},
                             .key = {"n"}});
  const Package found =
      IncidentExtractor(store, {.select = parse_selection({"square>1"})}).extract(squares).value();
  ASSERT_EQ(found.size(), 2U);
  EXPECT_EQ(found.column("square").get<Key>(0), 4);
  EXPECT_EQ(describe(squares).full_only_because, "its rows come from a function");
}

TEST_F(Extending, AMessageTypeDecidesWhichEditsCount) {
  const std::string settings = R"([source.ALERT]
    like = 'DS01'
    message_type = 'STATE'
    [source.Q]
    row_node = 'incident'
    message_type = 'STATE'
    sql = 'SELECT root_key, title, place FROM incident WHERE place IS NULL'
    [message_type.STATE]
    fields = ['status', 'severity']
    )";
  apply(settings);
  csv("ALERT --mode init --fields status,title --select region!=x");
  csv("Q --mode init");
  sql("UPDATE incident SET title = 't'");
  EXPECT_EQ(csv("ALERT --mode delta") + csv("Q --mode delta"), "");
  sql("UPDATE incident SET region = 'x', place = 'p' WHERE root_key = 1; INSERT INTO incident "
      "(incident_id) VALUES ('C')");
  EXPECT_EQ(csv("ALERT --mode delta"), "D,1,0,A,,; U,3,0,C,,");
  EXPECT_EQ(csv("Q --mode delta"), "D,1,0,A,,; U,3,0,C,,");

  apply(settings + "active = false");
  sql("UPDATE incident SET status = 'closed' WHERE root_key = 2");
  EXPECT_THAT(csv("ALERT --mode delta"), HasSubstr("message type STATE is switched off"));
  apply(settings);
  EXPECT_EQ(csv("ALERT --mode delta"), "U,2,0,B,closed,t");
}

TEST_F(Extending, ABadDefinitionIsRefusedByLineAndCause) {
  const auto delta_query = [](const std::string& select) {
    return "[source.Q]\nrow_node = 'incident'\nsql = \"" + select + "\"\ntypes = { n = 'integer' }";
  };
  const std::vector<std::tuple<std::string, int, std::string>> faults{
      {"\n[node.permit", 2, ""},
      {"\n[sources.Q]", 2, "'sources' means nothing here"},
      {"[node.permit]\nfields = []", 1, "needs parent"},
      {"[node.x]\nparent = 'injury'", 1, "needs parent"},
      {"[node.incident]\nfields = [\n{ name = 'title' }]", 3, "the name title is taken"},
      {"[node.incident]\nfields = [{ name = 'a b' }]", 2, "is not a name"},
      {"[node.incident]\nfields = [{ name = 'a', type = 'money' }]", 2, "money"},
      {"[source.Q]\ntitle = 'q'", 1, "exactly one of"},
      {"[source.DS01]\nlike = 'DS02'", 1, "has a DataSource DS01 already"},
      {"[source.Q]\ntable = 'nowhere'", 2, "no such table: nowhere"},
      {"[source.Q]\nsql = 'DELETE FROM incident RETURNING title'", 2, "must be one SELECT"},
      {"[source.Q]\nsql = 'SELECT 1; DROP TABLE cost'", 2, "one SQL statement"},
      {"[source.Q]\nsql = 'SELECT title FROM incident'", 2, "name its key"},
      {"[source.Q]\nkey = 'n'\nsql = 'SELECT count(*) AS n FROM cost'", 3,
       "cannot tell the type of n"},
      {"[source.Q]\ntable = 'location'\nhidden = 'colour'", 1, "cannot hide 'colour'"},
      {"[source.Q]\nlike = 'DS01'\nselect = 'colour'", 1, "no field 'colour'"},
      {"[source.Q]\ncode_list = 'colour'", 2, "no code list 'colour'"},
      {"[source.Q]\nlike = 'DS01'\nmessage_type = 'M'", 3, "no [message_type.M]"},
      {"[message_type.M]\nfields = 'colour'", 2, "no field 'colour'"},
      {"[role.r]\nsources = ['DS77']", 2, "'DS77' fits none"},
      {"[role.r]\npersonal = ['person.role']", 2, "'person.role' fits none"},
      {delta_query("SELECT 1 AS n FROM incident"), 3, "names 'root_key'"},
      {delta_query("SELECT root_key, 1 AS n FROM incident JOIN location USING (location_id)"), 3,
       "changes to location are not captured"},
      {delta_query("SELECT root_key, julianday('now') AS n FROM incident"), 3,
       "may change by itself"},
      {delta_query("SELECT root_key, (SELECT count(*) FROM incident WHERE place = i.place) AS n "
                   "FROM incident i"),
       3, "other incidents"},
      {delta_query("SELECT root_key, (SELECT count(*) FROM cost WHERE root_key < i.root_key) AS n "
                   "FROM incident i"),
       3, "other incidents"},
      {delta_query("SELECT root_key, closed_on < date() AS n FROM incident"), 3, "it uses date()"},
      {delta_query(
           "SELECT root_key, (SELECT count(*) FROM cost WHERE root_key = 1) AS n FROM incident"),
       3, "own incident's root_key"},
      {delta_query(
           "SELECT i.root_key, 1 AS n FROM incident i JOIN cost c ON c.root_key = i.root_key + 1"),
       3, "own incident's root_key"},
      {"[source.Q]\nrow_node = 'person'\nsql = 'SELECT root_key, node_key FROM cost'", 3,
       "its node_key is cost.node_key"},
      {"[node.ds01]\nparent = 'incident'", 1, "is taken"},
      {delta_query("SELECT root_key, rank() OVER (ORDER BY occurred_on) AS n FROM incident"), 3,
       "other incidents"},
      {delta_query("SELECT root_key, 1 AS n FROM incident ORDER BY occurred_on LIMIT 10"), 3,
       "other incidents"}};
  for (const auto& [settings, line, cause] : faults) {
    write("ehsx.toml", settings);
    EXPECT_THAT(failure([&] { Workspace::apply(folder, true); }),
                AllOf(HasSubstr(fmt::format("ehsx.toml line {}: ", line)), HasSubstr(cause)))
        << settings;
  }
  EXPECT_EQ(rows("SELECT count(*) FROM incident LEFT JOIN cost USING (root_key)"), "2");
}

}  // namespace
}  // namespace ehsx::test
