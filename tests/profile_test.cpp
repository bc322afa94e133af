// The language of import profiles, on made-up files.
#include "tests/support/importing.hpp"

namespace ehsx::test {
namespace {

using Profiles = ImportTest;

TEST_F(Profiles, MakeChildrenFromCellsFlagsAndCounts) {
  const std::string profile = R"toml(
    null = ["n/a"]
    new_codes = "en"
    [incident]
    incident_id = { sql = "[Year] || '/[x]' || [No]" }
    status = { column = "State", map = { Done = "closed", "?" = "" } }
    category = { value = "incident" }
    [[cause]]
    split = { column = "Why", by = "+" }
    category = "@item"
    [[action]]
    flags = { Trained = "Training", Fixed = "Repair" }
    description = "@item"
    [[release]]
    substance = "What"
    unit = { value = "kg" }
    [[person]]
    count = "number([Hurt])"
    job_title = { sql = "'Worker ' || @item" }
    [[person.injury]]
    when = "@item = 2"
    nature = { value = "cut" }
    [attribute]
    wind = { column = "Wind", type = "real" }
    [location]
    location_id = "Year")toml";
  ASSERT_EQ(import({{"p.toml", profile},
                    {"x.csv",
                     "Year,No,State,Why,Trained,Fixed,What,Hurt,Wind\n"
                     "24,01,DONE,Ice + Haste,yes,no,Oil,2,5.50\n24,02,?,,,,N/A,0,\n"}}),
            "2 new, 0 edited, 0 gone");
  EXPECT_EQ(rows("SELECT incident_id, status, category, source FROM incident"),
            "24/[x]01,closed,incident,p; 24/[x]02,~,incident,p");
  EXPECT_EQ(
      rows("SELECT root_key, category FROM cause UNION ALL SELECT root_key, description FROM action"
           " UNION ALL SELECT root_key, substance || unit FROM release UNION ALL SELECT root_key, "
           "job_title FROM person"
           " UNION ALL SELECT parent_key, nature FROM injury UNION ALL SELECT name, value FROM "
           "attribute"),
      "1,Ice; 1,Haste; 1,Training; 1,Oilkg; 1,Worker 1; 1,Worker 2; 2,cut; wind,5.5");
  EXPECT_EQ(rows("SELECT location_id FROM location UNION ALL SELECT list FROM code_text WHERE code "
                 "= 'Ice'"),
            "24; cause_category");
  EXPECT_THAT(report.warnings, testing::IsEmpty());
}

TEST_F(Profiles, SpeakOnlyForTheAttributesThatTheyName) {
  const std::string start = "name = 'plant'\n[incident]\nincident_id = 'ID'\n[attribute]\n";
  import({{"p.toml", start + "a = 'A'\nb = 'B'"}, {"x.csv", "ID,A,B\n1,x,y\n"}});
  import({{"q.toml", start + "a = 'A'"}, {"x.csv", "ID,A\n1,\n"}});
  EXPECT_EQ(rows("SELECT name, value FROM attribute"), "b,y");
}

TEST_F(Profiles, TakeARowForEachChildWithTheIncidentRepeated) {
  const std::string profile =
      "[incident]\nincident_id = 'ID'\ntitle = 'Title'\n"
      "[[person]]\nincident_id = 'ID'\nkey = 'name'\nname = 'Who'\njob_title = 'Job'";
  const auto week = [&](const std::string& lines) {
    return import({{"p.toml", profile}, {"x.csv", "ID,Title,Who,Job\n" + lines}});
  };
  EXPECT_EQ(week("1,t,Al,a\n2,u,Cy,c\n1,t,Bo,b\n"), "2 new, 0 edited, 0 gone");
  EXPECT_EQ(week("1,t,Bo,a\n1,t,Di,b\n"), "0 new, 1 edited, 0 gone");
  EXPECT_EQ(rows("SELECT node_key, name, job_title FROM person WHERE root_key = 1"),
            "2,Bo,a; 3,Di,b");
  EXPECT_THAT(week("1,t,Bo,a\n1,other,Di,b\n"),
              HasSubstr("line 3: incident '1' has another title in line 2"));
  EXPECT_THAT(week("1,t,Bo,a\n1,t,Bo,b\n"),
              HasSubstr("line 3: incident '1' has a second person with the same key"));
}

TEST_F(Profiles, InventNoChildForARowThatHasNone) {
  import({{"p.toml",
           "[incident]\nincident_id = 'ID'\ntitle = 'T'\n[[person]]\nincident_id = 'ID'\nname = "
           "'Who'\nrole = { value = 'injured' }"},
          {"x.csv", "ID,T,Who\n1,fall,Al\n2,near miss,\n"}});
  EXPECT_EQ(rows("SELECT (SELECT count(*) FROM incident), count(*) FROM person"), "2,1");
}

TEST_F(Profiles, LeaveAloneTheChildrenOfAnOptionalColumnThatIsAbsent) {
  const std::string profile =
      "optional = ['Why']\n[incident]\nincident_id = 'ID'\n[[cause]]\nsplit = { column = 'Why', by "
      "= '+' }\ndescription = '@item'\n";
  import({{"p.toml", profile}, {"x.csv", "ID,Why\n1,a+b\n"}});
  EXPECT_EQ(import({{"p.toml", profile}, {"x.csv", "ID\n1\n"}}), "0 new, 0 edited, 0 gone");
  EXPECT_THAT(import({{"p.toml", profile + "[[cause]]\ndescription = 'More'"},
                      {"x.csv", "ID,More\n1,c\n"}}),
              HasSubstr("lacks the optional columns of a [[cause]]"));
}

TEST_F(Profiles, RemoveTheLastNestedChildFromAFileOfChildren) {
  const std::string profile = R"toml(
    null = [" n/a "]
    [[person]]
    incident_id = "Case"
    job_title = "Job"
    [[person.injury]]
    body_part = "Part")toml";
  incidents("incident_id\nA\n");
  for (const auto& [part, injuries] : {std::pair{"hand", "1"}, {"n/a", "0"}}) {
    import({{"p.toml", profile}, {"hurt.csv", std::string("Case,Job,Part\nA,Driver,") + part}},
           {.source = "csv"});
    EXPECT_EQ(rows("SELECT count(*) FROM injury"), injuries);
  }
}

TEST_F(Profiles, LeaveThePersonOfARowWithNoIdItsInjuriesAndCorrections) {
  const auto take = [&](const std::string& id) {
    import({{"p.toml",
             "[incident]\nincident_id = 'No'\n[[person]]\nincident_id = 'Case'\nname = "
             "'Who'\njob_title = 'Job'\n[[person.injury]]\nbody_part = 'Part'"},
            {"cases.csv", "No\nA\n"},
            {"hurt.csv", "Case,Who,Job,Part\nA,Ann,Clerk,eye\n" + id + ",Bo,Driver,hand\n"}},
           {.rejects = folder / "rejects.csv", .allow_superseded = true});
    return rows("SELECT job_title, body_part FROM person p JOIN injury ON parent_key = p.node_key");
  };
  take("A");
  sql("UPDATE person SET job_title = 'Welder' WHERE name = 'Bo'");
  EXPECT_EQ(take(""), "Clerk,eye; Welder,hand");
  EXPECT_EQ(take("A"), "Clerk,eye; Welder,hand");
}

TEST_F(Profiles, ThatAreWrongAreRefusedByLine) {
  for (const auto& [lines, message] : std::map<std::string, std::string>{
           {"titel = 'T'", "p.toml line 3: incident has no field 'titel'"},
           {"title = { sql = 'upper(T)' }",
            "line 3: no such column: T; a column is written [Like This]"},
           {"title = { sql = '(SELECT name FROM person)' }", "no such table: person"},
           {"title = { colum = 'T' }", "line 3: write \"Column\""},
           {"occurred_on = { value = 'May' }", "line 3: occurred_on: 'May' is not a date"},
           {"title = ", "p.toml line 3"},
           {"[[injury]]\nnature = 'T'", "line 3: write [[person.injury]]"},
           {"[[persons]]", "'persons' is neither a setting"},
           {"title = 'Missing'", "x.csv line 1: the header lacks 'Missing', which profile p needs"},
           {"injured_count = { sql = 'number([T])' }",
            "x.csv line 2, T: the value makes the SQL fail: 't' is not a number"},
           {"[[person]]\ncount = '1.5'", "is not a whole number"},
           {"[[person]]\ncount = '99999'", "is over 10000"}}) {
    EXPECT_THAT(import({{"p.toml", "[incident]\nincident_id = 'ID'\n" + lines + "\n"},
                        {"x.csv", "ID,T\n1,t\n"}}),
                HasSubstr(message));
  }
  EXPECT_THAT(incidents("incident_id\n", {.profile = "nope"}),
              HasSubstr("one of cer, epa-rmp, osha-ita, osha-ita-published, osha-severe-injury"));
}

TEST_F(Profiles, AreDraftedSoThatTheyWorkAndLeakNothingPersonal) {
  write("x.csv",
        "Weekly report\nRef;Date;Site;Employee Name;Supervisor;Body part;\"Say "
        "\"\"hi\"\"\"\nR1;31.03.2024;Ulm;Al;Bo;Hand;x\nR2;;Ulm;;;;x\n");
  ASSERT_THAT(shell("ehsx profile x.csv | sed 's/^# \"Say/\"Say/' > plant.toml && ehsx import "
                    "x.csv --profile plant.toml")
                  .err,
              Not(HasSubstr("nothing uses")));
  EXPECT_EQ(rows("SELECT incident_id, occurred_on, location_id FROM incident"),
            "R1,2024-03-31,Ulm; R2,~,Ulm");
  EXPECT_EQ(rows("SELECT name, body_part FROM person JOIN injury USING (root_key)"), "Al,hand");
  EXPECT_EQ(rows("SELECT DISTINCT name FROM attribute"), "Say \"hi\"");
}

TEST_F(Profiles, AnItaCaseFileIsRecognisedAndBecomesOshaCases) {
  ASSERT_EQ(import({{"cases.csv",
                     "establishment_name,year_of_filing,case_number,job_title,date_of_incident,"
                     "incident_location,"
                     "incident_description,incident_outcome,dafw_num_away,djtr_num_tr,type_of_"
                     "incident,date_of_birth,"
                     "date_of_hire,sex,treatment_facility_type,treatment_in_patient,time_started_"
                     "work,time_of_incident,"
                     "time_unknown,nar_before_incident,nar_what_happened,nar_injury_illness,nar_"
                     "object_substance,date_of_death\n"
                     "North,2024,001,Fitter,03/04/2024,Dock,Fall,2,10,5,1,01/02/1980,01/02/"
                     "2020,F,1,1,07:00,09:30,,a,b,c,d,\n"
                     "South,2024,001,Welder,05/06/2024,Shop,Fumes,4,0,0,3,01/02/1990,01/02/"
                     "2021,M,0,0,,,1,a,b,c,d,\n"
                     "South,2024,002,Driver,07/08/2024,Yard,Crash,1,0,0,1,01/02/1970,01/02/"
                     "2010,M,1,0,,,1,a,b,c,d,07/09/2024\n"}}),
            "3 new, 0 edited, 0 gone");
  EXPECT_THAT(report.warnings, testing::IsEmpty());
  EXPECT_EQ(extract("DS12", {.fields = {"occurred_on", "outcome", "case_type", "days_away",
                                        "days_restricted"}}),
            "U 1.1 North/2024/001 2024-03-04 H injury 10 5; U 2.1 South/2024/001 2024-05-06 J "
            "respiratory 0 0; "
            "U 3.1 South/2024/002 2024-07-08 G injury 0 0");
}

TEST_F(Profiles, TheNarrativesOfAnItaCaseFileStayOutAndAreTakenOut) {
  const std::string cases =
      "establishment_name,year_of_filing,case_number,job_title,date_of_incident,incident_location,"
      "incident_description,incident_outcome,dafw_num_away,djtr_num_tr,type_of_incident,"
      "treatment_facility_type,treatment_in_patient,nar_before_incident,nar_what_happened,"
      "nar_injury_illness,nar_object_substance\n"
      "North,2024,1,Nurse,03/04/2024,Ward,Cut,4,0,0,1,0,0,Secret,Secret,Secret,Secret\n";
  const std::string texts =
      "SELECT description FROM incident UNION ALL SELECT value FROM attribute";
  const fs::path keeping = write("keeping.toml", R"(name = 'osha-ita'
    incident = { incident_id = { value = 'North/2024/1' }, description = 'nar_what_happened' }
    attribute = { before_incident = 'nar_before_incident', injury_or_illness = 'nar_injury_illness', object_or_substance = 'nar_object_substance' })");
  import({{"cases.csv", cases}}, {.profile = keeping});
  ASSERT_EQ(rows(texts), "Secret; Secret; Secret; Secret");
  EXPECT_EQ(import({{"cases.csv", cases}}), "0 new, 1 edited, 0 gone");
  EXPECT_EQ(rows(texts), "~");
}

}  // namespace
}  // namespace ehsx::test
