// The checker, and roles.
#include "ehsx/queue.hpp"
#include "tests/support/fixture.hpp"

namespace ehsx::test {
namespace {

using nlohmann::json;

class Checking : public WorkspaceTest {
 protected:
  Checking()
      : WorkspaceTest(R"([role.plant]
          sources = ['DS01', 'DS02', 'DS12', 'MD*']
          locations = ['north']
          [role.nurse]
          personal = ['person.name'])") {
    sql("INSERT INTO location (location_id, parent_id) VALUES ('north', NULL), ('dock', 'north'), "
        "('south', NULL);"
        "INSERT INTO incident (incident_id, status, location_id) VALUES"
        " ('A', 'open', 'dock'), ('B', 'open', 'south'), ('C', 'closed', 'north'), ('D', 'open', "
        "NULL);"
        "INSERT INTO person (root_key, node_key, name) VALUES (1, 1, 'Made Up'), (2, 1, NULL)");
  }

  json check(const std::string& arguments) const {
    return json::parse(output_of("ehsx --json check " + arguments));
  }
  std::string refusal(const std::string& role, const std::string& source,
                      ExtractOptions options) const {
    options.role = workspace.role(role);
    return failure([&] { extract(source, options); });
  }
};

TEST_F(Checking, TakesSoManyCallsOfSoManyRecordsAndSaysIfThereIsMore) {
  shell("ehsx generate --incidents 1626");
  const json all = check("DS01 --records 500 --calls 4");
  EXPECT_EQ(all["packages"], json({500, 500, 500, 130}));
  EXPECT_EQ(all["complete"], true);
  const json usual = check("DS01");
  EXPECT_EQ(usual["packages"], json(std::vector(10, 100)));
  EXPECT_EQ(usual["complete"], false);
  EXPECT_EQ(usual["total_rows"], nullptr);
  EXPECT_EQ(check("DS01 --count")["total_rows"], 1630);
  EXPECT_EQ(check("DS01 --records 815 --calls 2")["complete"], true);
  EXPECT_THAT(output_of("ehsx check DS01"), HasSubstr("stopped early"));
  EXPECT_EQ(check("DS01 --records 2 --package 2")["rows"][0]["incident_id"], "C");
  EXPECT_EQ(check("MD04 --records 1 --calls 1")["complete"], false);
}

TEST_F(Checking, RunsInEveryModeAndChangesNothing) {
  shell("ehsx extract DS01 --mode init --select status=open");
  sql("UPDATE incident SET title = 't'");
  const std::string dump = "sqlite3 queue.db .dump; sqlite3 incidents.db .dump";
  const std::string before = output_of(dump);
  for (const auto& [mode, packages] : std::map<std::string, json>{{"full", {4}},
                                                                  {"init", {4}},
                                                                  {"init-empty", json::array()},
                                                                  {"delta", {3}},
                                                                  {"repeat", {3}}}) {
    EXPECT_EQ(check("DS01 --mode " + mode)["packages"], packages) << mode;
  }
  EXPECT_TRUE(output_of(dump) == before);
  sql("DROP TRIGGER ehsx_cost_delete");
  check("DS01 --mode init");
  EXPECT_EQ(rows("SELECT count(*) FROM sqlite_schema WHERE name = 'ehsx_cost_delete'"), "0");
}

TEST_F(Checking, DebugShowsTablesKeysAndSql) {
  shell("ehsx extract DS02 --mode init --select location_id=dock");
  sql("UPDATE person SET role = 'witness'");
  ::setenv("EHSX_READ", "pages", 1);
  EXPECT_THAT(output_of("ehsx check DS02 --debug"), HasSubstr("person: from the pages of person"));
  ::setenv("EHSX_READ", "sql", 1);
  const json steps = check("DS02 --mode delta --debug")["steps"];
  EXPECT_EQ(steps["reads"][1], "person: by SQL, since EHSX_READ says so");
  EXPECT_EQ(steps["base_tables"], json({"incident", "person"}));
  EXPECT_EQ(steps["keys_after_delta"]["first"], json({1, 2}));
  EXPECT_EQ(steps["keys_after_filter"]["first"], json({1}));
  EXPECT_THAT(steps["statements"].dump(),
              AllOf(HasSubstr("FROM change_document"), HasSubstr("SEARCH t USING PRIMARY KEY")));
}

TEST_F(Checking, ExplainsOneIncident) {
  shell("ehsx extract DS02 --mode init --select status=open");
  sql("UPDATE incident SET title = 't' WHERE root_key = 1; UPDATE person SET name = 'Other Name' "
      "WHERE root_key = 1;"
      "UPDATE incident SET status = 'closed' WHERE root_key = 2; UPDATE incident SET location_id = "
      "'x' WHERE root_key = 3");
  const auto why = [&](const std::string& id) {
    return output_of("ehsx check DS02 --mode delta --explain " + id);
  };
  EXPECT_THAT(why("A"),
              AllOf(HasSubstr("none of its changes counts"),
                    HasSubstr("DS02 does not read incident.title"), Not(HasSubstr("Other Name"))));
  EXPECT_THAT(why("B"),
              AllOf(HasSubstr("0 U rows and 1 D row"),
                    HasSubstr("change 12: status of incident went from 'open' to 'closed'"),
                    HasSubstr(R"(not met  status I EQ "open")")));
  EXPECT_THAT(why("C"), HasSubstr("it is outside the selection"));
  EXPECT_THAT(why("D"), HasSubstr("it has not changed"));
  sql("DELETE FROM incident WHERE root_key = 1");
  EXPECT_THAT(why("A"), HasSubstr("incident was deleted"));
}

TEST_F(Checking, ARoleGetsItsLocationsWithAllBelowThem) {
  EXPECT_EQ(extract("DS01", {.role = workspace.role("plant")}), "U 1.0 A; U 3.0 C");
  EXPECT_EQ(extract("DS01", {.select = parse_selection({"location_id=south", "location_id=dock"}),
                             .role = workspace.role("plant")}),
            "U 1.0 A");
  EXPECT_EQ(extract("DS01", {.role = Role{.locations = std::vector<std::string>()}}), "");
  EXPECT_THAT(shell("ehsx check DS01 --role plant --explain B").err,
              HasSubstr("there is no incident 'B'"));
}

TEST_F(Checking, ARoleIsRefusedWhatItMayNotSee) {
  const auto selecting = [](const char* line) {
    return ExtractOptions{.select = parse_selection({line})};
  };
  EXPECT_THAT(refusal("plant", "DS11", {}), HasSubstr("forbidden: DataSource DS11 is refused"));
  EXPECT_THAT(refusal("plant", "DS01", {.update_mode = UpdateMode::Init}), HasSubstr("full runs"));
  EXPECT_THAT(refusal("plant", "MD01", {.fields = {"*"}}), HasSubstr("forbidden: location MD01"));
  EXPECT_THAT(refusal("plant", "DS12", {.fields = {"name"}}), HasSubstr("forbidden: field name"));
  EXPECT_THAT(refusal("plant", "DS01", selecting("person.name=M*")),
              HasSubstr("forbidden: selection person.name"));
  EXPECT_THAT(refusal("plant", "DS01", selecting("cost.amount>5")),
              HasSubstr("does not have DS11"));
  EXPECT_THAT(refusal("nurse", "DS02", {.fields = {"name", "sex"}}),
              HasSubstr("forbidden: field sex"));
  EXPECT_EQ(
      refusal("nurse", "DS12", {.select = parse_selection({"person.name=M*"}), .fields = {"name"}}),
      "no error");
}

TEST_F(Checking, ARoleDoesNotGetThroughTheQueueWhatItIsRefused) {
  shell("ehsx extract DS02 --mode init --fields sex >/dev/full");
  for (const char* mode : {"delta", "repeat"}) {
    for (const char* command : {"extract", "check", "queue open"}) {
      const Outcome run = shell(fmt::format("ehsx {} DS02 --role nurse --mode {}", command, mode));
      EXPECT_THAT(run.err, HasSubstr("field sex is refused")) << command;
    }
  }
}

TEST_F(Checking, NorByRepeatingARequestOfAnEarlierSubscription) {
  output_of(
      "ehsx extract DS02 --mode init --fields sex; ehsx queue open DS02 --mode init; ehsx queue "
      "close 2");
  EXPECT_THAT(shell("ehsx extract DS02 --role nurse --mode repeat").err,
              HasSubstr("field sex is refused"));
}

TEST_F(Checking, DoesNotTakeAComputedFieldForTheStoredOne) {
  EXPECT_THAT(shell("ehsx check DS12 --select outcome=J").err,
              HasSubstr("the store has is person.outcome"));
}

TEST_F(Checking, TakesFieldsAsAnExtractDoes) {
  EXPECT_THAT(output_of("ehsx check DS02 --fields DS02.name --package 1"), HasSubstr("Made Up"));
  EXPECT_THAT(shell("ehsx check DS04 --select 'days>=1' --select 'absence.days<=9'").err,
              HasSubstr("write it one way"));
}

TEST_F(Checking, TheTraceListsEachCheckAlsoWhenOneFails) {
  const Outcome run =
      shell("ehsx --json check DS02 --role plant --fields name --select status=open");
  EXPECT_EQ(run.status, 1);
  std::string trace;
  const json report = json::parse(run.out);
  for (const json& each : report["authorisation"])
    trace += each["object"].get<std::string>() + (each["passed"] ? "+ " : "- ");
  EXPECT_EQ(trace, "DataSource+ mode+ location+ field- selection+ ");
}

}  // namespace
}  // namespace ehsx::test
