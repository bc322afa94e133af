// Reports, against cases that were worked out on paper.
#include "tests/support/reporting.hpp"

namespace ehsx::test {
namespace {

// A has 100,000 hours in each of January and February 2024; B has 300,000 in January alone.
//
//   1  A  January   away for 200 days, so H with K = 180
//   2  A  February  3 days away and 4 restricted, so H; a second person had first aid
//   3  B  January   10 days restricted, so I; a second person is unclassified
//   4  B  February  died, so G; there are no hours
//   5  A  no date   medical treatment, so J; it was reported in January
//   6  A  January   void
class Reports : public ReportTest {
 protected:
  Reports() {
    sql(R"(INSERT INTO location (location_id, parent_id) VALUES ('TOP', NULL), ('A', 'TOP'), ('B', 'TOP');
      INSERT INTO hours_worked (location_id, month, hours) VALUES ('A', '2024-01-01', 1e5), ('A', '2024-02-01', 1e5), ('B', '2024-01-01', 3e5);
      INSERT INTO incident (incident_id, location_id, occurred_on, reported_on, status, title) VALUES
        (1, 'A', '2024-01-10', '2024-01-10', NULL, '=1+1'), (2, 'A', '2024-02-10', '2024-02-10', NULL, 'who it was'),
        (3, 'B', '2024-01-31', '2024-01-31', NULL, NULL), (4, 'B', '2024-02-01', '2024-02-01', NULL, NULL),
        (5, 'A', NULL, '2024-01-20', NULL, NULL), (6, 'A', '2024-01-05', NULL, 'void', NULL);
      INSERT INTO person (root_key, node_key, work_related, treatment, fatality, privacy_case) VALUES
        (1, 1, 1, 'medical', 0, 0), (2, 1, 1, 'medical', 0, 1), (2, 2, 1, 'first_aid', 0, 0), (3, 1, 1, 'medical', 0, 0),
        (3, 2, NULL, 'medical', 0, 0), (4, 1, 1, NULL, 1, 0), (5, 1, 1, 'medical', 0, 0), (6, 1, 1, 'medical', 0, 0);
      INSERT INTO absence (root_key, node_key, parent_key, kind, days) VALUES
        (1, 1, 1, 'away', 200), (2, 1, 1, 'away', 3), (2, 2, 1, 'restricted', 4), (3, 1, 1, 'restricted', 10);
      INSERT INTO injury (root_key, node_key, parent_key, classification, body_part) VALUES
        (1, 1, 1, 'injury', 'hand'), (2, 1, 1, 'poisoning', NULL), (3, 1, 1, 'injury', 'hand'), (6, 1, 1, 'injury', 'hand');
      INSERT INTO cost VALUES (1, 1, 'repair', '0.10', 'EUR'), (2, 1, 'repair', '0.20', 'EUR'), (3, 1, 'repair', '5', 'USD'), (6, 1, 'repair', '9', 'USD');
      INSERT INTO release (root_key, node_key, substance, quantity, unit) VALUES (1, 1, 'oil', 0.1, 'l'), (2, 1, 'oil', 0.2, 'l'), (3, 1, 'oil', NULL, 'kg');
      INSERT INTO action (root_key, node_key, due_on, done_on) VALUES
        (1, 1, '2024-03-01', NULL), (1, 2, '2024-03-01', '2024-03-05'), (2, 1, '2024-03-11', NULL), (6, 1, '2024-03-01', NULL))");
  }
};

TEST_F(Reports, RatesCountCasesOnlyWhereThereAreHours) {
  // TOP: 3 cases, 2 with lost time and 183 days, in 500,000 hours. A: 2, 2 and 183 in 200,000. B: 1
  // in 300,000.
  EXPECT_EQ(
      report("rates",
             {"location_id", "period", "cases", "unclassified", "hours", "trir", "dart", "ltifr",
              "severity"},
             {.location = "TOP"}),
      "TOP,2024,4,1,500000,1.2,1.2,4,73.2; TOP,no date,1,0,~,~,~,~,~; "
      "A,2024,2,0,200000,2,2,10,183; A,no date,1,0,~,~,~,~,~; B,2024,2,1,300000,0.6667,0.6667,0,0");
  const Missing& missing = last.missing;
  EXPECT_EQ(std::tuple(missing.unclassified_cases, missing.months_without_hours,
                       missing.cases_without_hours, missing.incidents_without_date),
            std::tuple(1, 1, 1, 1));
  EXPECT_EQ(report("rates", {"period", "trir", "dart"},
                   {.by = Period::Month, .by_reported_date = true, .location = "A"}),
            "2024-01,4,2; 2024-02,2,2");
  EXPECT_EQ(report("rates", {"period", "deaths", "trir"}, {.by = Period::Month, .location = "B"}),
            "2024-01,0,0.6667; 2024-02,1,~");
}

TEST_F(Reports, HoursThatOnlyAParentHasCoverTheLocationsBelowIt) {
  sql("DELETE FROM hours_worked; INSERT INTO hours_worked (location_id, month, hours) VALUES "
      "('TOP', '2024-02-01', 4e5)");
  const Date february = std::chrono::year{2024} / 2 / 1;
  EXPECT_EQ(
      report("rates", {"location_id", "trir"},
             {.from = february, .to = february, .by = Period::Quarter, .by_reported_date = true}),
      "~,1; TOP,1; A,~; B,~");
}

TEST_F(Reports, TheLogAndItsSummaryAgree) {
  EXPECT_EQ(
      report("osha300",
             {"case_number", "name", "description", "outcome", "days_away", "days_restricted"}),
      "1/1,~,hand: =1+1,H,180,0; 2/1,privacy case,illness,H,3,4; 5/1,~,~,J,0,0; 3/1,~,hand,I,0,10; "
      "3/2,~,~,unclassified,~,~; 4/1,~,~,G,0,0");
  EXPECT_EQ(report("osha300a",
                   {"period", "g_deaths", "h_days_away_cases", "i_restricted_cases",
                    "j_other_cases", "k_days_away", "l_days_restricted", "m1_injuries",
                    "m4_poisonings", "type_unknown", "unclassified"},
                   {.depth = 0}),
            "2024,1,2,1,0,183,14,2,1,1,1; no date,0,0,0,1,0,0,0,0,1,0");
}

TEST_F(Reports, TheLogNeitherDescribesAPrivacyCaseNorNamesWhoMayBeOne) {
  write("ehsx.toml", "[warehouse]\nopen_lists = ['nature']\npersonal = ['DS12.name']");
  sql(R"(UPDATE person SET name = 'N' || root_key || node_key, privacy_case = NULL, treatment = 'medical';
    UPDATE incident SET title = 'title';
    UPDATE injury SET nature = 'sexual_assault', body_part = 'intimate', classification = 'injury'
      WHERE root_key = 2;
    INSERT INTO injury (root_key, node_key, parent_key, nature) VALUES (1, 2, 1, 'PTSD'), (4, 1, 1, 'Crush');
    UPDATE person SET privacy_case = 0 WHERE root_key = 4)");
  EXPECT_EQ(report("osha300", {"case_number", "name", "description"}, {.names = true}),
            "1/1,withheld,hand; 2/1,privacy case,injury; 2/2,N22,~; 5/1,N51,title; "
            "3/1,N31,hand: title; 3/2,N32,title; 4/1,N41,Crush: title");
  EXPECT_THAT(last.notes, testing::Contains(HasSubstr("Withheld: 1 name")));
}

TEST_F(Reports, ADeepTreeAddsUpAtEveryLevel) {
  // 1 is at the top and 60 at the bottom. Only 30 has hours, and each has one case.
  sql(R"(DELETE FROM incident; DELETE FROM hours_worked;
    WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 60)
    INSERT INTO location (location_id, parent_id) SELECT i, nullif(i - 1, 0) FROM n;
    INSERT INTO hours_worked (location_id, month, hours) VALUES ('30', '2024-01-01', 2e5);
    INSERT INTO incident (incident_id, location_id, occurred_on)
      SELECT location_id, location_id, '2024-01-05' FROM location WHERE location_id + 0 > 0;
    INSERT INTO person (root_key, node_key, outcome) SELECT root_key, 1, 'other' FROM incident;
    INSERT INTO cost SELECT root_key, 1, NULL, '1', 'EUR' FROM incident)");
  const std::vector<std::string> columns{"location_id", "cases", "months_without_hours", "trir"};
  EXPECT_EQ(report("rates", columns, {.location = "29", .depth = 2}),
            "29,32,0,32; 30,31,0,31; 31,30,30,~");
  EXPECT_EQ(report("rates", columns, {.depth = 1}), "~,60,0,60; 1,60,0,60");
  EXPECT_THAT(
      report("costs", {"location_id", "amount"}),
      AllOf(testing::StartsWith("~,60.00; 1,60.00; 2,59.00"), testing::EndsWith("60,1.00")));
  EXPECT_THAT(output_of("ehsx report costs"), HasSubstr('\n' + std::string(40, ' ') + "(60) 60"));
}

TEST_F(Reports, SumsKeepCurrenciesAndUnitsApartAndLeaveVoidIncidentsOut) {
  EXPECT_EQ(report("costs", {"currency", "amount"}, {.depth = 0}), "EUR,0.30; USD,5.00");
  EXPECT_EQ(report("releases", {"unit", "releases", "quantity"}, {.depth = 0}), "kg,1,~; l,2,0.3");
  EXPECT_EQ(report("actions", {"incident_id", "action", "days_overdue"},
                   {.as_of = std::chrono::year{2024} / 3 / 11}),
            "1,1,10");
  for (const bool by_reported_date : {false, true}) {
    EXPECT_THAT(report("cases", {"body_part", "cases", "injuries"},
                       {.by_reported_date = by_reported_date, .depth = 0, .group = "body_part"}),
                HasSubstr("hand,2,2"));
    EXPECT_EQ(last.missing.unclassified_cases, 1);
  }
}

TEST_F(Reports, EveryFormSaysWhatIsMissing) {
  EXPECT_THAT(shell("ehsx report").err, HasSubstr("which is not loaded"));
  shell("ehsx load");
  sql("UPDATE incident SET location_id = 'C' WHERE root_key = 3");
  shell("ehsx load --on-error red");
  for (const std::string& name : report_names()) {
    const auto says_it = AllOf(HasSubstr("1 incident on the error stack"),
                               HasSubstr("1 request not released yet (2)"));
    EXPECT_THAT(output_of("ehsx report " + name), says_it);
    EXPECT_EQ(
        nlohmann::json::parse(output_of("ehsx --json report " + name))["missing"]["held_incidents"],
        1);
    EXPECT_THAT(output_of("ehsx report " + name +
                          " --out r.xlsx && /usr/bin/python3 -c \"import openpyxl; "
                          "print(list(openpyxl.load_workbook('r.xlsx').active.values))\""),
                says_it);
  }
}

}  // namespace
}  // namespace ehsx::test
