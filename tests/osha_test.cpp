// DS12, on cases worked out on paper. The event is on 10 January 2024.
#include "tests/support/fixture.hpp"

namespace ehsx::test {
namespace {

class Osha : public WorkspaceTest {
 protected:
  Osha() {
    sql("INSERT INTO incident (root_key, incident_id, occurred_on) VALUES (1, 'A', '2024-01-10')");
  }

  // Outcome, K, L and whether they are open; or "no case". An absence is kind, first, last, days.
  std::string classify(const std::string& person, const std::vector<std::string>& absences = {}) {
    sql("REPLACE INTO person (root_key, node_key, work_related) VALUES (1, 1, 1); UPDATE person "
        "SET " +
        person);
    for (std::size_t i = 0; i < absences.size(); ++i) {
      sql("INSERT INTO absence VALUES (1, " + std::to_string(i) + ", 1, " + absences[i] + ")");
    }
    return fields({"outcome", "days_away", "days_restricted", "days_open"});
  }

  std::string days(const std::vector<std::string>& absences) {
    return classify("treatment = 'medical'", absences);
  }

  std::string fields(const std::vector<std::string>& names) const {
    const std::string row = extract("DS12", {.fields = names});
    return row.empty() ? "no case" : row.substr(std::string("U 1.1 A ").size());
  }
};

TEST_F(Osha, TheWorstOutcomeDecides) {
  const std::string away = "'away', '2024-01-11', '2024-01-12', NULL";
  const std::string restricted = "'restricted', '2024-01-13', '2024-01-15', NULL";
  EXPECT_EQ(classify("fatality = 1", {away}), "G 0 0 false");
  EXPECT_EQ(classify("treatment = 'first_aid'", {away, restricted}), "H 2 3 false");
  EXPECT_EQ(classify("outcome = 'other'", {restricted}), "I 0 3 false");
  EXPECT_EQ(classify("treatment = 'medical'"), "J 0 0 false");
  EXPECT_EQ(classify("treatment = 'first_aid', lost_consciousness = 1"), "J 0 0 false");
  EXPECT_EQ(classify("treatment = 'medical', died_on = '2024-02-01'"), "G 0 0 false");
  EXPECT_EQ(classify("significant_diagnosis = 1"), "J 0 0 false");
}

TEST_F(Osha, WhatIsNotRecordableIsNoCase) {
  EXPECT_EQ(classify("treatment = 'first_aid'"), "no case");
  EXPECT_EQ(classify("treatment = 'none', work_related = NULL"), "no case");
  EXPECT_EQ(classify("role = 'witness'"), "no case");
  EXPECT_EQ(classify("fatality = 1, work_related = 0"), "no case");
  EXPECT_EQ(classify("treatment = 'observation'"), "no case");
  EXPECT_EQ(classify("treatment = NULL, recordable = 0"), "no case");
  EXPECT_EQ(classify("role = 'involved', work_related = NULL"), "no case");
  EXPECT_EQ(classify("name = 'Made Up', work_related = NULL"), "no case");
  sql("UPDATE incident SET status = 'void'");
  EXPECT_EQ(classify("fatality = 1"), "no case");
}

TEST_F(Osha, WhatTheSourceLeavesOpenIsUnclassified) {
  for (const char* person :
       {"treatment = NULL", "treatment = 'hospitalised'", "treatment = 'unheard of'",
        "treatment = 'emergency'", "role = 'injured', work_related = NULL", "recordable = 1",
        "fatality = 1, work_related = NULL", "recordable = 1, work_related = 0",
        "outcome = 'odd'"}) {
    EXPECT_EQ(classify(person), "unclassified ~ ~ ~") << person;
  }
  for (const char* absence : {"NULL, NULL, NULL, 4", "'away', '2024-01-20', '2024-01-11', NULL",
                              "'away', NULL, NULL, -5", "'away', '2023-01-11', '2023-01-20', 10"}) {
    EXPECT_EQ(classify("treatment = 'first_aid'", {absence}), "unclassified ~ ~ ~") << absence;
  }
}

TEST_F(Osha, SomeInjuriesAreCasesWhateverTheirTreatment) {
  for (const auto& [nature, expected] :
       std::map<std::string, std::string>{{"cut", "no case"},
                                          {"fracture", "J other_illness"},
                                          {"cracked_tooth", "J other_illness"},
                                          {"punctured_eardrum", "J other_illness"},
                                          {"cancer", "J other_illness"},
                                          {"chronic_disease", "J other_illness"},
                                          {"medical_removal", "I other_illness"},
                                          {"contaminated_sharp", "J injury"},
                                          {"threshold_shift", "J hearing_loss"},
                                          {"tuberculosis", "J respiratory"}}) {
    classify("treatment = 'first_aid'");
    sql("INSERT INTO injury (root_key, node_key, parent_key, classification, nature) VALUES (1, 1, "
        "1, 'other_illness', '" +
        nature + "')");
    EXPECT_EQ(fields({"outcome", "case_type"}), expected) << nature;
  }
}

TEST_F(Osha, SupervisionDecidesWhoseCaseItIsAndOtherwiseTheTypeOfWorker) {
  for (const auto& [person, expected] :
       std::map<std::string, std::string>{{"NULL, NULL", "own"},
                                          {"'employee', NULL", "own"},
                                          {"'temporary', NULL", "own"},
                                          {"'apprentice', NULL", "own"},
                                          {"'contractor', 1", "own"},
                                          {"'contractor', NULL", "contractors"},
                                          {"'temporary', 0", "contractors"},
                                          {"'visitor', NULL", "others"},
                                          {"'public', 0", "others"}}) {
    classify("treatment = 'medical', (employment_type, supervised_day_to_day) = (" + person + ')');
    EXPECT_EQ(fields({"workers"}), expected) << person;
  }
}

TEST_F(Osha, AContradictionIsNamedAndNeverDropped) {
  const auto doubt = [&](const std::string& person, const std::vector<std::string>& absences = {}) {
    classify(person, absences);
    return fields({"outcome", "contradiction"});
  };
  const std::string away = "'away', NULL, NULL, 12";
  EXPECT_EQ(doubt("recordable = 0", {away}),
            "unclassified marked not recordable, but the facts make a case");
  EXPECT_EQ(doubt("recordable = 0, work_related = 0", {away}), "no case");
  EXPECT_EQ(doubt("recordable = 1, work_related = 0"),
            "unclassified marked recordable, but not work-related");
  EXPECT_EQ(doubt("recordable = 1, treatment = 'first_aid'"),
            "unclassified marked recordable, but with no more than first aid");
  EXPECT_EQ(doubt("outcome = 'other'", {away}), "H the stated outcome is milder than the facts");
  EXPECT_EQ(doubt("outcome = 'death', fatality = 0"), "G a death is both stated and denied");
  EXPECT_EQ(doubt("outcome = 'days_away'", {away}), "H ~");
}

TEST_F(Osha, AStatedOutcomeIsEnough) {
  EXPECT_EQ(classify("outcome = 'restricted'"), "I 0 1 true");
  EXPECT_EQ(classify("work_related = NULL, outcome = 'other'"), "J 0 0 false");
  EXPECT_EQ(classify("work_related = NULL, outcome = 'days_away'"), "H 1 0 true");
}

TEST_F(Osha, DaysCountFromTheDayAfterAndOnlyOnce) {
  EXPECT_EQ(days({"'away', '2024-01-10', '2024-01-10', NULL"}), "J 0 0 false");
  EXPECT_EQ(days({"'away', '2024-01-10', '2024-03-01', NULL"}), "H 51 0 false");
  EXPECT_EQ(
      days({"'away', '2024-01-11', '2024-01-20', NULL", "'away', '2024-01-15', '2024-01-25', NULL",
            "'restricted', '2024-01-20', '2024-01-31', NULL"}),
      "H 15 6 false");
  EXPECT_EQ(days({"'away', NULL, NULL, 4", "'restricted', NULL, NULL, 9"}), "H 4 9 false");
  EXPECT_EQ(days({"'away', NULL, NULL, 0"}), "J 0 0 false");
}

TEST_F(Osha, CountingStopsAt180AndHKeepsADay) {
  EXPECT_EQ(
      days({"'away', '2024-01-11', NULL, 100", "'restricted', '2024-04-20', '2025-01-01', NULL"}),
      "H 100 80 false");
  EXPECT_EQ(
      days({"'restricted', '2024-01-11', NULL, 200", "'away', '2024-12-01', '2024-12-31', NULL"}),
      "H 1 179 false");
  EXPECT_EQ(days({"'restricted', '2024-03-11', '2024-12-31', NULL", "'away', NULL, NULL, 60"}),
            "H 60 120 false");
  EXPECT_EQ(days({"'away', '2024-01-11', NULL, 9223372036854775807"}), "H 180 0 false");
}

TEST_F(Osha, AnAbsenceWithNoEndUsesItsEstimateOrIsOpen) {
  EXPECT_EQ(days({"'away', '2024-01-11', NULL, 30"}), "H 30 0 false");
  EXPECT_EQ(days({"'away', '2024-01-11', NULL, NULL"}), "H 1 0 true");
}

TEST_F(Osha, TheMainInjuryGivesTheTypeAndAPrivacyCaseHasNoName) {
  classify("treatment = 'medical', name = 'N'");
  sql("INSERT INTO injury VALUES (1, 1, 1, 'injury', 'cut', 'hand', NULL, 0), (1, 2, 1, "
      "'poisoning', 'other', 'lungs', NULL, 1)");
  EXPECT_EQ(fields({"case_type", "body_part", "privacy_case", "name"}), "poisoning lungs false N");
  sql("UPDATE injury SET nature = 'contaminated_sharp' WHERE node_key = 1");
  EXPECT_EQ(fields({"name"}), "~");
  sql("DELETE FROM injury; UPDATE person SET privacy_case = 1");
  EXPECT_EQ(fields({"case_type", "privacy_case", "name"}), "~ true ~");
}

TEST_F(Osha, ACodeThatMayStandForAPrivacyCaseTakesTheNameUntilTheSourceDecides) {
  classify("treatment = 'medical', name = 'N'");
  for (const char* codes : {"'PTSD', 'head'", "'cut', 'Groin'"}) {
    sql(
        fmt::format("REPLACE INTO injury VALUES (1, 1, 1, NULL, {}, NULL, 0); UPDATE person SET "
                    "privacy_case = NULL",
                    codes));
    EXPECT_EQ(fields({"privacy_case", "name"}), "false ~") << codes;
    sql("UPDATE person SET privacy_case = 0");
    EXPECT_EQ(fields({"name"}), "N") << codes;
  }
}

}  // namespace
}  // namespace ehsx::test
