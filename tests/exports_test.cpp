// Files as systems and spreadsheets write them, and files that are accidents. All people here are
// made up.
#include "base/join.hpp"
#include "tests/support/importing.hpp"

namespace ehsx::test {
namespace {

using namespace std::chrono_literals;

class Exports : public ImportTest {
 protected:
  // An incident each week from 2023 on, with the title that `title_of` gives its number.
  static std::string weeks(
      int first, int last,
      const std::function<std::string(int)>& title_of = [](int) { return "fall"; }) {
    std::string text = "incident_id,occurred_on,title\n";
    for (int week = first; week <= last; ++week)
      text +=
          fmt::format("I{},{},{}\n", week,
                      to_string(Date(2023y / 1 / 1) + std::chrono::weeks{week}), title_of(week));
    return text;
  }

  std::string flat(const std::string& lines) {
    return import(
        {{"flat.csv", "No,Title,Name,Job,Part,Away,Cause,Cost,Note\n" + lines}, {"flat.toml", R"(
      ignore = ["Note"]
      incident = { incident_id = "No", title = "Title" }
      cause = [{ description = "Cause" }]
      cost = [{ amount = "Cost" }]
      [[person]]
      name = "Name"
      job_title = "Job"
      injury = [{ body_part = "Part" }]
      absence = [{ kind = { value = "away" }, days = "Away" }])"}});
  }
  // Persons, injuries, days away, causes and costs.
  std::string tally(const std::string& lines) {
    std::string outcome = flat(lines);
    if (outcome.starts_with("bad_input")) return outcome;
    return rows(
        R"(SELECT (SELECT count(*) FROM person), (SELECT count(*) FROM injury), (SELECT sum(days) FROM absence),
                          (SELECT count(*) FROM cause), (SELECT sum(CAST(amount AS integer)) FROM cost))");
  }
  std::string warnings() const { return join(report.warnings, "\n"); }
};

TEST_F(Exports, ARowForEachPersonOrBodyPartIsOneIncidentAndOnePerson) {
  EXPECT_EQ(
      tally("A,t,Ann,,hand,5,oil,,\nB,u,,,,,,,\nA,,Ann,,knee,5,oil,,\nA,t,Bob,,eye,2,oil,,\n"),
      "2,3,7,1,~");
  EXPECT_EQ(flat("A,t,Bob,,eye,2,oil,,\nA,t,Ann,,knee,5,oil,,\nA,t,Ann,,hand,,oil,,\n"),
            "0 new, 0 edited, 0 gone");
  // A row for each cause of each person; and for each note, which nothing maps.
  EXPECT_EQ(tally("A,t,Ann,,hand,5,oil,,\nA,t,Ann,,hand,5,ice,,\nA,t,Bob,,eye,5,oil,,\nA,t,Bob,,"
                  "eye,5,ice,,\n"),
            "2,2,10,2,~");
  EXPECT_EQ(tally("A,t,Ann,,hand,5,oil,9,x\nA,t,Ann,,hand,5,oil,9,y\n"), "1,1,5,1,9");
}

TEST_F(Exports, AChildThatRepeatsInSomeOfTheRowsIsOne) {
  EXPECT_EQ(tally("A,t,Ann,,hand,5,,,\nA,t,Ann,,knee,5,,,\nA,t,Ann,,hand,3,,,\n"), "1,2,8,0,~");
}

TEST_F(Exports, RowsWithoutANameAreEachTheirOwn) {
  EXPECT_EQ(tally("A,t,,Welder,hand,5,oil,,x\nA,t,,Welder,hand,5,oil,,y\n"), "2,2,10,1,~");
  EXPECT_EQ(tally("A,t,,,,,,100,x\nA,t,,,,,,100,y\n"), "0,0,~,0,200");
  EXPECT_EQ(tally("A,t,Ann,,,,,100,\nA,t,Bob,,,,,100,\nA,t,Cy,,,,,50,\n"), "3,0,~,0,250");
  EXPECT_EQ(tally("A,t,Ann,,,,,100,\nA,t,Bob,,,,,100,\n"), "2,0,~,0,100");
  EXPECT_THAT(warnings(), HasSubstr("line 2: incident 'A' has this cost in several rows"));
}

TEST_F(Exports, RowsOfOneIncidentMustAgree) {
  EXPECT_THAT(flat("A,t,Ann,,,,,,\nA,u,Bob,,,,,,\n"),
              HasSubstr("line 3: incident 'A' has another title in line 2"));
  EXPECT_THAT(flat("A,t,,Welder,,,,,\nA,t,,Welder,,,,,\n"),
              HasSubstr("line 3: incident 'A' is in an earlier row too"));
  EXPECT_EQ(tally("A,t,Ann,Welder,,,,,\nA,t,Ann,Driver,,,,,\n"), "2,0,~,0,~");
  EXPECT_THAT(warnings(), AllOf(HasSubstr("another job_title in line 2"), Not(HasSubstr("Ann"))));
}

TEST_F(Exports, AnIncidentUnderANewIdIsRenumberedIfTheOldOneIsSurelyGone) {
  incidents(weeks(1, 4));
  const std::string second = "2023-01-15,fall\n";
  EXPECT_EQ(incidents("incident_id,occurred_on,title\nX," + second, {.dry_run = true}),
            "1 new, 0 edited, 0 gone");
  EXPECT_THAT(warnings(), HasSubstr("'X' is new, and much like 'I2'"));
  EXPECT_EQ(incidents(weeks(1, 4) + "X," + second, {.dry_run = true}), "1 new, 0 edited, 0 gone");
  EXPECT_EQ(warnings(), "");
  EXPECT_EQ(incidents(weeks(3, 4) + "X," + second), "0 new, 1 edited, 0 gone");
  EXPECT_EQ(rows("SELECT incident_id FROM incident WHERE root_key = 2"), "X");
  EXPECT_EQ(incidents(weeks(1, 5), {.id_prefix = "N-", .snapshot = true}),
            "1 new, 4 edited, 0 gone");
  EXPECT_EQ(report.renumberings.at(1).old_id + ' ' + report.renumberings.at(1).new_id, "X N-I2");
}

TEST_F(Exports, OneThatDiffersInMoreThanItsIdIsPointedOut) {
  flat("A,t,Ann,,hand,5,,,\nB,u,,,,,,,\n");
  sql("UPDATE incident SET severity = 'low'");
  EXPECT_EQ(flat("A2,t,Ann,,hand,6,,,\nB,u,,,,,,,\n"), "1 new, 0 edited, 0 gone");
  EXPECT_THAT(warnings(), HasSubstr("'A2' is new, and much like 'A'"));
}

TEST_F(Exports, AStrayQuoteThatSwallowsRowsStopsTheImportOrDeletesNothing) {
  incidents(weeks(1, 30));
  for (const int closing : {11, 18}) {
    const std::string broken = weeks(1, 30, [&](int week) {
      return week == 10 ? "\"Big press" : week == closing ? "pipe 5\"" : "fall";
    });
    EXPECT_THAT(incidents(broken, {.snapshot = true}),
                HasSubstr("line 11: cell 3 begins with a stray quote"));
    EXPECT_EQ(incidents(broken, {.snapshot = true, .rejects = folder / "bad.csv"}),
              "0 new, 0 edited, 0 gone");
  }
  EXPECT_EQ(incidents(weeks(
                31, 31, [](int) { return "\"He fell.\nLater, at 9, he left.\nAnn, Bob, Cy\""; })),
            "1 new, 0 edited, 0 gone");
}

TEST_F(Exports, SwallowedRowsAreToldFromANarrativeWithManyCommas) {
  const std::string head =
      "incident_id,occurred_on,status,place,region,title\nA1,2024-01-02,open,x,y,";
  EXPECT_THAT(
      incidents(head + "\"Jam\nA2,2024-01-03,open,x,y,cut, deep\nA3,2024-01-04,open,x,y,5\"\n"),
      HasSubstr("stray quote"));
  EXPECT_EQ(incidents(head + "\"Fell.\nBruises to arm, hip, knee, ankle, wrist, and back.\"\n"),
            "1 new, 0 edited, 0 gone");
}

TEST_F(Exports, AQuoteThatIsNotDoubledCostsOneRow) {
  for (const char* end : {"\n", ""}) {
    EXPECT_THAT(
        incidents(
            std::string("incident_id,title\n\"A\",\"a 6\\\" pipe\"\r\n\"B\",\"trip\"\nC,\"x\"y") +
                end,
            {.rejects = folder / "bad.csv"}),
        HasSubstr("0 edited"));
    EXPECT_EQ(report.rejected_rows, 2U);
    EXPECT_EQ(rows("SELECT incident_id, title FROM incident"), "B,trip");
  }
}

TEST_F(Exports, IdsThatNowStandForOtherIncidentsStopTheImport) {
  incidents(
      "incident_id,occurred_on,title\n1,2023-01-05,Slip on "
      "ice\n2,2023-02-01,Cut\n3,2023-03-01,Burn\n");
  EXPECT_THAT(incidents("incident_id,occurred_on,title\n1,2024-01-09,Forklift hit a rack\n"),
              HasSubstr("'1' would move from 2023-01-05 to 2024-01-09, with another text"));
  EXPECT_THAT(incidents("incident_id,occurred_on,title\n1,2023-01-12,Slip on oil\n"),
              HasSubstr("other incidents"));
  const std::string redated = "incident_id,occurred_on\n1,2023-01-09\n2,2023-02-07\n3,2023-03-01\n";
  EXPECT_THAT(incidents(redated), HasSubstr("--id-prefix"));
  EXPECT_EQ(incidents(redated, {.allow_reused_ids = true}), "0 new, 2 edited, 0 gone");
  EXPECT_EQ(incidents("incident_id,occurred_on,title\n1,2024-01-09,Slip on ice at the gate\n"),
            "0 new, 1 edited, 0 gone");
}

TEST_F(Exports, ARollingExportAgesNoIncidentOut) {
  incidents(weeks(1, 104));
  for (const std::string& rolling :
       {weeks(2, 105), weeks(6, 104), weeks(7, 104) + "I1,2023-01-08,fall\n"})
    EXPECT_THAT(incidents(rolling, {.snapshot = true}),
                HasSubstr("If it is a rolling export, add --from"));
  EXPECT_EQ(incidents(weeks(30, 49) + weeks(51, 104).substr(30),
                      {.snapshot = true, .span = {.from_oldest = true}}),
            "0 new, 0 edited, 1 gone");
  write("incident.csv", weeks(61, 69));
  EXPECT_THAT(output_of("ehsx import incident.csv --snapshot --from 2024-02-25 --to 2024-04-28"),
              HasSubstr("1 gone"));
  EXPECT_EQ(rows("SELECT count(*) FROM incident"), "102");
}

TEST_F(Exports, CellsAsSpreadsheetsAndServersWriteThem) {
  incidents(
      "incident_id,occurred_on,occurred_at\nA,45382,45382.5\nB,2024-04-01T02:30:00Z,2040-07-01 "
      "12:00\nC,2024-04-01T00:00:00Z,2040-01-01 12:00\n",
      {.spelling = {.time_zone = "America/New_York"}});
  EXPECT_EQ(rows("SELECT occurred_on, occurred_at FROM incident"),
            "2024-03-31,2024-03-31T16:00:00Z; 2024-03-31,2040-07-01T16:00:00Z; "
            "2024-04-01,2040-01-01T17:00:00Z");
  const auto costs = [&](const std::string& lines) {
    return import({{"cost.csv", "incident_id,amount,currency\n" + lines}});
  };
  costs("A,\"$1,234.50\",USD\nA,(€5),EUR\nA,-7 CHF,CHF\n");
  EXPECT_EQ(rows("SELECT amount FROM cost"), "1234.50; -5.00; -7.00");
  EXPECT_THAT(costs("A,€5,USD\n"), HasSubstr("is in €, but its currency is 'USD'"));
  EXPECT_THAT(costs("A,€5,\nA,$5,\n"),
              HasSubstr("line 3, amount: the value is in $, and an earlier one in €"));
}

TEST_F(Exports, TextIsDecodedToItsLastLetterAndNoFurtherThanUnicode) {
  incidents("incident_id,place\nA,HANOI", {.spelling = {.encoding = "windows-1258"}});
  EXPECT_EQ(rows("SELECT place FROM incident"), "HANOI");
  EXPECT_THAT(incidents("incident_id,place\nA,x\nB,\xf4\x90\x80\x80\n"),
              HasSubstr("line 3: the text is not UTF-8"));
}

TEST_F(Exports, OshasPublishedCasesKeepEstablishmentsOfOneNameApart) {
  import({{"ita.csv",
           "ID,establishment_ID,establishment_name,case_number,date_of_incident,incident_outcome,"
           "dafw_num_away,djtr_num_tr,"
           "type_of_incident,year_of_filing,job_description,New_incident_location,New_incident_"
           "description,New_nar_what_happened\n"
           "1,11,Main,1,6/9/2025,2,5,0,1,2025,Welder,Bay,Cut,Ann "
           "slipped\n2,12,Main,1,6/19/2025,4,0,0,1,2025,Fitter,Yard,Fall,Bob fell\n"}});
  EXPECT_EQ(extract("DS12", {.fields = {"location_id", "outcome"}}),
            "U 1.1 11/2025/1 11 H; U 2.1 12/2025/2 12 J");
}

}  // namespace
}  // namespace ehsx::test
