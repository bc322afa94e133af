// A figure is right, or is not given. Each is worked out in the comments.
#include "base/join.hpp"
#include "tests/support/reporting.hpp"

namespace ehsx::test {
namespace {

using namespace std::chrono_literals;

// The plant P has 200,000 hours of employees in March 2024, so each of their cases adds 1 to its
// TRIR. Incident A is there.
class Figures : public ReportTest {
 protected:
  Figures() {
    sql(R"(INSERT INTO location (location_id) VALUES ('P');
      INSERT INTO hours_worked (location_id, month, hours) VALUES ('P', '2024-03-01', 200000);
      INSERT INTO incident (incident_id, occurred_on, location_id) VALUES ('A', '2024-03-05', 'P'))");
  }

  void add_case(const std::string& settings = "job_title = NULL") {
    sql(
        fmt::format("INSERT INTO person (root_key, node_key, work_related, treatment) VALUES (1, "
                    "{0}, 1, 'medical');"
                    "UPDATE person SET {1} WHERE node_key = {0}",
                    ++persons_, settings));
  }
  std::string at_plant(const std::string& name, const std::vector<std::string>& columns,
                       ReportOptions options = {}) {
    options.location = "P";
    return report(name, columns, options);
  }
  std::string notes() const { return join(last.notes, "\n"); }

 private:
  int persons_ = 0;
};

TEST_F(Figures, EachGroupOfWorkersGoesAgainstItsOwnHours) {
  for (const char* type :
       {"'employee'", "'temporary'", "NULL", "'contractor'", "'visitor'", "'public'"})
    add_case(std::string("employment_type = ") + type);
  add_case("employment_type = 'contractor', supervised_day_to_day = 1");
  sql("INSERT INTO injury (root_key, node_key, parent_key) SELECT 1, node_key, node_key FROM "
      "person");
  const auto rates = [&](Workers workers) {
    return at_plant("rates", {"cases", "cases_with_hours", "hours", "trir"}, {.workers = workers});
  };
  EXPECT_EQ(rates(Workers::Own), "4,4,200000,4");
  EXPECT_THAT(notes(),
              HasSubstr("Left out: 1 case of contractors, and 2 cases of visitors or the public"));
  EXPECT_EQ(rates(Workers::Contractors), "1,0,~,~");
  EXPECT_EQ(rates(Workers::All), "7,4,200000,4");
  EXPECT_EQ(last.missing.cases_without_hours, 3);

  // 4 in 250,000 hours; 1 in 50,000; and those 5 in 300,000.
  sql("INSERT INTO hours_worked VALUES ('P', '2024-03-01', 'temporary', 5e4), ('P', '2024-03-01', "
      "'contractor', 5e4)");
  EXPECT_EQ(rates(Workers::Own), "4,4,250000,3.2");
  EXPECT_EQ(rates(Workers::Contractors), "1,1,50000,4");
  EXPECT_EQ(rates(Workers::All), "7,5,300000,3.3333");
  EXPECT_EQ(at_plant("osha300", {"case_number"}), "A/1; A/2; A/3; A/7");
  EXPECT_EQ(at_plant("osha300a", {"j_other_cases"}), "4");
  EXPECT_EQ(at_plant("cases", {"cases", "injuries"}), "4,4");
  EXPECT_EQ(at_plant("cases", {"cases", "injuries"}, {.workers = Workers::Contractors}), "1,1");
}

TEST_F(Figures, HoursByDepartmentCoverACaseAtThePlantAndOneWithoutALocation) {
  add_case();
  sql("INSERT INTO location (location_id, parent_id) VALUES ('P-1', 'P'); UPDATE hours_worked SET "
      "location_id = 'P-1'");
  EXPECT_EQ(at_plant("rates", {"location_id", "trir"}), "P,1; P-1,0");
  sql("UPDATE incident SET location_id = NULL");
  EXPECT_EQ(report("rates", {"location", "trir"}, {.depth = 1}),
            "all locations,1; P,0; no location,~");
}

TEST_F(Figures, AnAbsenceThatStillLastsCountsUpToTheDayOfTheReport) {
  add_case();
  sql("INSERT INTO absence VALUES (1, 1, 1, 'restricted', '2024-03-06', '2024-03-10', NULL), (1, "
      "2, 1, 'away', '2024-03-11', NULL, NULL)");
  // 5 restricted days, and then the 11th to the 31st; or else the rest of 180.
  const ReportOptions march{.as_of = 2024y / 3 / 31};
  EXPECT_EQ(at_plant("osha300a", {"k_days_away", "l_days_restricted"}, march), "21,5");
  EXPECT_THAT(notes(), HasSubstr("Not final: the days of 1 case"));
  EXPECT_EQ(at_plant("rates", {"severity"}, march), "21");
  EXPECT_EQ(at_plant("cases", {"days_away"}, march), "21");
  EXPECT_EQ(at_plant("osha300", {"days_away", "days_open"}), "175,true");
  EXPECT_EQ(extract("DS12", {.fields = {"days_away"}}), "U 1.1 A 1");
}

TEST_F(Figures, AnAbsenceWithoutAnEndLastsUntilTheNextBegins) {
  add_case();
  sql("INSERT INTO absence VALUES (1, 1, 1, 'away', '2024-03-06', NULL, NULL), (1, 2, 1, "
      "'restricted', '2024-03-11', '2024-03-20', NULL)");
  EXPECT_EQ(at_plant("osha300", {"days_away", "days_restricted"}), "5,10");
}

TEST_F(Figures, ADeathShowsEvenIfItIsUnclassifiedAndAWitnessIsNoneOfTheInjured) {
  sql("UPDATE incident SET fatality_count = 1, injured_count = 2");
  add_case("fatality = 1, work_related = NULL");
  add_case("role = 'witness', treatment = 'none'");
  EXPECT_EQ(at_plant("rates", {"deaths", "injured_only_counted", "trir"}), "1,1,~");
  EXPECT_THAT(notes(), HasSubstr("1 death among the unclassified"));
}

TEST_F(Figures, WhatASourceOnlyCountsIsShownAndGivesNoRateOfZero) {
  sql("UPDATE incident SET fatality_count = 15, injured_count = 170");
  const std::vector<std::string> columns{"deaths", "injured_only_counted", "trir"};
  EXPECT_EQ(at_plant("rates", columns), "15,170,~");
  add_case("fatality = 1");
  add_case("treatment = 'first_aid'");
  EXPECT_EQ(at_plant("rates", columns), "15,168,1");
  at_plant("osha300", {"outcome"});
  EXPECT_THAT(notes(), HasSubstr("Missing: 14 deaths"));
}

TEST_F(Figures, AReportSaysWhenItWasLoadedAndWhatWaits) {
  report("costs", {});
  EXPECT_EQ(last.missing.waiting_changes, 0);
  EXPECT_LT(std::chrono::system_clock::now() - last.loaded_at.value(), 10min);
  sql("UPDATE hours_worked SET hours = 1000.5; UPDATE incident SET title = 'new'");
  EXPECT_THAT(output_of("ehsx report rates"), HasSubstr("Not loaded yet: 2 changes"));
  EXPECT_THAT(output_of("ehsx load; ehsx report rates"),
              AllOf(HasSubstr("1000.5"), HasSubstr("has not changed since")));
}

TEST_F(Figures, ASiteWithoutCasesGetsItsZerosAndAnOptionThatDoesNotApplyIsRefused) {
  sql("INSERT INTO location (location_id) VALUES ('Q')");
  EXPECT_EQ(report("osha300a", {"location_id", "period", "g_deaths"},
                   {.from = 2023y / 1 / 1, .to = 2023y / 12 / 1}),
            "~,2023,0; P,2023,0; Q,2023,0");
  for (const char* arguments :
       {"costs --names", "osha300 --by month", "rates --group type", "releases --workers all"})
    EXPECT_EQ(shell(std::string("ehsx report ") + arguments).status, 2) << arguments;
}

TEST_F(Figures, TheDoubtsAreListed) {
  add_case("recordable = 0");
  add_case("treatment = 'emergency'");
  add_case("outcome = 'restricted', privacy_case = 1");
  sql("INSERT INTO injury (root_key, node_key, parent_key, classification) VALUES (1, 1, 3, "
      "'injury')");
  sql(R"(UPDATE incident SET title = 'Fall ';
    INSERT INTO incident (incident_id, occurred_on, location_id, title, injured_count)
    VALUES ('B', '2024-03-05', 'P', 'fall', 0), ('C', '2024-01-09', 'P', 'fall', 2);
    INSERT INTO hours_worked (location_id, month, hours) VALUES ('P', '2024-05-01', 20000), ('P', '2024-06-01', 21000))");
  EXPECT_EQ(report("doubts", {"doubt", "date", "incident_id", "person"}),
            "contradiction,2024-03-05,A,1; duplicate,2024-03-05,B,~; hours gap,2024-04-01,~,~; "
            "hours jump,2024-05-01,~,~; no hours,2024-01-01,~,~; only counted,2024-01-09,C,~; "
            "open,2024-03-05,A,3; privacy,2024-03-05,A,3; unclassified,2024-03-05,A,2");
  for (const std::string& name : report_names()) {
    report(name, {});
    EXPECT_EQ(last.missing.contradictions, 1) << name;
  }
}

TEST_F(Figures, AnEditOnTheStackReachesThemOrIsRefused) {
  add_case("employment_type = 'sub'");
  sql("INSERT INTO injury (root_key, node_key, parent_key, classification, nature) VALUES (1, 1, "
      "1, 'injury', 'cut')");
  EXPECT_EQ(shell("ehsx load").status, 3);
  EXPECT_THAT(shell("ehsx errors edit A nature=fracture --source DS03").err,
              HasSubstr("correct it at the source"));
  shell("ehsx errors edit A classification=poisoning --source DS03");
  output_of("ehsx errors edit A employment_type=contractor; ehsx errors retry; ehsx verify");
  EXPECT_EQ(at_plant("osha300a", {"m4_poisonings"}, {.workers = Workers::Contractors}), "1");
}

}  // namespace
}  // namespace ehsx::test
