// Import, week after week: differences, ownership, bad rows and corrections.
#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "ehsx/generate.hpp"
#include "tests/support/importing.hpp"

namespace ehsx::test {
namespace {

using Import = ImportTest;

std::string numbered_incidents(int first, int last, const std::string& title = "t") {
  std::string text = "incident_id,title\n";
  for (int i = first; i <= last; ++i) text += fmt::format("N{},{}\n", i, title);
  return text;
}

TEST_F(Import, WritesOnlyDifferencesAndOnlyToWhatTheFileHas) {
  EXPECT_EQ(incidents("incident_id,title,latitude\nA,one,1.50\nB,two,2\n"),
            "2 new, 0 edited, 0 gone");
  sql("UPDATE incident SET severity = 'high'; INSERT INTO cause (root_key, node_key) VALUES (1, "
      "1)");
  const std::string before = documents();
  EXPECT_EQ(incidents("LATITUDE;Title;Incident ID\n2,0;two;B\n1,5;one;A\n"),
            "0 new, 0 edited, 0 gone");
  EXPECT_EQ(documents(), before);
  EXPECT_EQ(incidents("incident_id,title\nA,uno\n"), "0 new, 1 edited, 0 gone");
  EXPECT_EQ(rows("SELECT title, latitude, severity, (SELECT count(*) FROM cause) FROM incident"),
            "uno,1.5,high,1; two,2.0,high,1");
}

TEST_F(Import, ChildrenWithoutKeysKeepTheirs) {
  const auto causes = [&](const std::string& lines) {
    import({{"incident.csv", "incident_id\nA\n"},
            {"cause.csv", "incident_id,kind,description\n" + lines}});
    return rows("SELECT node_key, kind, description FROM cause");
  };
  EXPECT_EQ(causes("A,root,x\nA,immediate,y\nA,root,x\n"), "1,root,x; 2,immediate,y; 3,root,x");
  EXPECT_EQ(causes("A,immediate,y\nA,root,x\nA,root,x\n"), "1,root,x; 2,immediate,y; 3,root,x");
  EXPECT_EQ(report.unchanged, 1U);
  EXPECT_EQ(causes("A,immediate,z\nA,root,x\n"), "1,root,x; 2,immediate,z");
  EXPECT_EQ(causes(""), "");
}

TEST_F(Import, AFileOfChildrenAloneTouchesOnlyTheIncidentsInIt) {
  import({{"incident.csv", "incident_id\nA\nB\n"},
          {"person.csv", "incident_id,node_key\nA,4\nB,1\nB,2\n"}});
  EXPECT_EQ(import({{"injury.csv", "incident_id,nature\nA,cut\n"}}), "0 new, 1 edited, 0 gone");
  EXPECT_EQ(rows("SELECT parent_key, nature FROM injury"), "4,cut");
  EXPECT_THAT(import({{"injury.csv", "incident_id,nature\nB,cut\n"}}),
              HasSubstr("has 2 persons, so this injury needs a parent_key"));
  EXPECT_EQ(import({{"person.csv", "incident_id,node_key\nB,2\n"}}), "0 new, 1 edited, 0 gone");
  EXPECT_EQ(rows("SELECT root_key, node_key FROM person"), "1,4; 2,2");
}

TEST_F(Import, ASnapshotDeletesOnlyItsOwnSourcesIncidents) {
  incidents("incident_id\nA\nB\nC\n");
  incidents("incident_id\nA\n", {.source = "south", .id_prefix = "S-"});
  sql("INSERT INTO incident (incident_id) VALUES ('H')");
  EXPECT_EQ(incidents("incident_id\nA\nB\n"), "0 new, 0 edited, 0 gone");
  EXPECT_EQ(incidents("incident_id\nA\nB\n", {.snapshot = true}), "0 new, 0 edited, 1 gone");
  EXPECT_EQ(rows("SELECT incident_id, source FROM incident"), "A,csv; B,csv; S-A,south; H,~");
  EXPECT_THAT(incidents("incident_id\nS-A\n"),
              HasSubstr("line 2: incident 'S-A' belongs to source 'south'"));
  EXPECT_THAT(incidents("incident_id\nH\n"), HasSubstr("incident 'H' was not imported"));
}

TEST_F(Import, ASnapshotOfACutOffFileAsksForAFlag) {
  incidents(numbered_incidents(1, 100));
  for (const int last : {0, 80}) {
    EXPECT_THAT(incidents(numbered_incidents(1, last), {.snapshot = true}),
                HasSubstr("--allow-mass-delete"));
  }
  EXPECT_THAT(incidents(numbered_incidents(1001, 2000), {.snapshot = true}),
              HasSubstr("delete 100 of the 100 incident rows"));
  EXPECT_EQ(incidents(numbered_incidents(1, 80), {.snapshot = true, .allow_mass_delete = true}),
            "0 new, 0 edited, 20 gone");
}

const Files bad_files{
    {"incident.csv",
     "incident_id,occurred_on,title\nA,2024-01-01,new\nB,2024-02-30,new\nC,,new\nC,,again\n"
     "D,,\"two\nlines\"\nE,,new,extra\nTotal,,5\n"},
    {"person.csv", "incident_id,birth_date\nD,secret\nZ,\n"}};

TEST_F(Import, BadRowsAreReportedTogetherAndNothingIsImported) {
  EXPECT_EQ(import(bad_files),
            "bad_input: nothing was imported, because of 6 bad rows:\n"
            "  incident.csv line 3, occurred_on: '2024-02-30' is not a date such as 2024-03-31\n"
            "  incident.csv line 5: incident 'C' is in an earlier row too\n"
            "  incident.csv line 8: the row has 4 cells and the header 3\n"
            "  incident.csv line 9: the row with 'Total' looks like a footer\n"
            "  person.csv line 2, birth_date: the value is not a date such as 2024-03-31\n"
            "  person.csv line 3: incident 'Z' is neither in the files nor in the store\n"
            "If the file has a row for each person, map a column of theirs below [[person]] in the "
            "profile.\n"
            "Mend them, or set them aside with --rejects FILE.");
  EXPECT_EQ(documents() + rows("SELECT * FROM import_run"), "0");
}

TEST_F(Import, AnIncidentWithARejectedRowStaysAsItWas) {
  incidents("incident_id,title\nA,old\nB,old\nC,old\nD,old\n");
  EXPECT_EQ(import(bad_files, {.snapshot = true, .rejects = folder / "rejects.csv"}),
            "0 new, 1 edited, 0 gone");
  EXPECT_EQ(rows("SELECT title FROM incident"), "new; old; old; old");
  EXPECT_EQ(report.rejected_rows, 6U);
  EXPECT_THAT(read_file(folder / "rejects.csv"),
              AllOf(HasSubstr(R"("3","occurred_on","2024-02-30")"), Not(HasSubstr("secret"))));
  EXPECT_EQ(shell("ehsx import incident.csv --rejects rejects.csv").status, 3);
  EXPECT_THAT(import(bad_files, {.rejects = store.file()}), HasSubstr("would overwrite"));
}

TEST_F(Import, ARejectedValueIsNoFormulaInASpreadsheet) {
  incidents("incident_id,latitude\nA,=1+1\n", {.rejects = folder / "rejects.csv"});
  EXPECT_THAT(read_file(folder / "rejects.csv"), HasSubstr("\"'=1+1\""));
}

TEST_F(Import, PointsOutUnusedColumnsImpossibleValuesAndUnknownCodes) {
  incidents(
      "incident_id,occurred_on,colour,status\nA,2202-11-21,red,In "
      "Progress\nB,,,parked\nC,,,parked\n");
  EXPECT_THAT(
      report.warnings,
      testing::ElementsAre(HasSubstr("nothing uses these columns: 'colour'"),
                           HasSubstr("line 2, occurred_on: '2202-11-21' is far in the future"),
                           HasSubstr("line 3, status: 'parked' is not in the code list status")));
  EXPECT_EQ(rows("SELECT status FROM incident"), "in_progress; parked; parked");
}

TEST_F(Import, ACorrectionInTheStoreIsKeptAndListed) {
  const Files files{{"incident.csv", "incident_id,title,severity\nA,typo,low\n"},
                    {"cause.csv", "incident_id,description\nA,x\n"}};
  import(files);
  sql("UPDATE incident SET title = 'mended'; UPDATE cause SET description = 'y';"
      "INSERT INTO cause (root_key, node_key, description) VALUES (1, 2, 'ours')");
  Files next = files;
  next["incident.csv"] = "incident_id,title,severity\nA,typo,high\n";
  EXPECT_EQ(import(next), "0 new, 1 edited, 0 gone");
  const std::string state =
      "SELECT title, severity, (SELECT group_concat(description) FROM cause) FROM incident";
  EXPECT_EQ(rows(state), "mended,high,y,ours");
  EXPECT_EQ(report.conflict_count, 2U);
  const Outcome again = shell("ehsx import incident.csv cause.csv");
  EXPECT_EQ(again.status, 3);
  EXPECT_THAT(again.err, HasSubstr("conflict in 'A', title: kept 'mended'; the file has 'typo'"));

  import(next, {.overwrite = true});
  EXPECT_EQ(rows(state), "typo,high,x");
  EXPECT_EQ(incidents("incident_id,title\nA,theirs\n"), "0 new, 1 edited, 0 gone");
}

TEST_F(Import, ACorrectedChildIsKnownAgainAndOutlivesItsRowInTheFile) {
  const auto causes = [&](const std::string& lines) {
    import(
        {{"incident.csv", "incident_id\nA\n"}, {"cause.csv", "incident_id,description\n" + lines}});
    return rows("SELECT node_key, description FROM cause");
  };
  causes("A,wet flor\nA,shoes\n");
  sql("UPDATE cause SET description = 'wet floor' WHERE node_key = 1");
  EXPECT_EQ(causes("A,lighting\nA,wet flor\nA,shoes\n"), "1,wet floor; 2,shoes; 3,lighting");
  EXPECT_EQ(causes("A,lighting\nA,haste\nA,shoes\n"), "1,wet floor; 2,shoes; 3,lighting; 4,haste");
  ASSERT_EQ(report.conflicts.size(), 1U);
  EXPECT_EQ(report.conflicts[0].field->name, "node_key");
}

TEST_F(Import, WhatWasEnteredByHandDoesNotPassToAnotherPerson) {
  import({{"incident.csv", "incident_id\nA\n"},
          {"person.csv", "incident_id,role,name\nA,injured,Bo\n"}});
  sql("INSERT INTO absence (root_key, node_key, parent_key) VALUES (1, 1, 1)");
  import({{"person.csv", "incident_id,role,name\nA,injured,Zed\n"}});
  EXPECT_EQ(rows("SELECT name, count(parent_key) FROM person p LEFT JOIN absence ON parent_key = "
                 "p.node_key GROUP BY 1"),
            "Bo,1; Zed,0");
}

TEST_F(Import, NorToAnotherOfTheSameSexOrToAnotherCost) {
  const auto take = [&](const std::string& person, const std::string& cost) {
    import({{"incident.csv", "incident_id\nA\n"},
            {"person.csv", "incident_id,sex,role,job_title\nA,f,witness,Clerk\nA,m," + person},
            {"cost.csv", "incident_id,type,amount,currency\nA," + cost}});
  };
  take("injured,Welder", "medical,100,EUR");
  sql("UPDATE person SET name = 'Bo' WHERE node_key = 2; UPDATE cost SET amount = '120'");
  take("witness,Driver", "property,9000,EUR");
  EXPECT_EQ(rows("SELECT job_title FROM person WHERE name = 'Bo'"), "Welder");
  EXPECT_EQ(rows("SELECT type, amount + 0 FROM cost"), "medical,120; property,9000.0");
}

TEST_F(Import, ButACorrectedPersonIsNotCountedTwice) {
  const auto persons = [&](const std::string& lines) {
    import({{"incident.csv", "incident_id\nA\nB\n"},
            {"person.csv", "incident_id,name,treatment\n" + lines}});
    return rows("SELECT name, treatment FROM person ORDER BY root_key, node_key");
  };
  persons("A,,first_aid\nB,Meier,none\nB,Bo,none\n");
  sql("UPDATE person SET treatment = 'medical' WHERE root_key = 1; UPDATE person SET name = "
      "'Meyer' WHERE name = 'Meier'");
  EXPECT_EQ(persons("A,,emergency\nB,Meier,medical\nB,Bo,none\n"),
            "~,medical; Meyer,medical; Bo,none");
  EXPECT_EQ(report.conflict_count, 2U);
  EXPECT_EQ(persons("A,,medical\nB,Meyer,none\nB,Bo,none\n"), "~,medical; Meyer,none; Bo,none");
  EXPECT_EQ(report.conflict_count, 0U);
}

TEST_F(Import, WhatWasTypedInStaysWhenItsIncidentIsHandedOver) {
  sql("INSERT INTO incident (incident_id, title, source) VALUES ('A', 'ours', 'csv')");
  for (const std::string place : {"first", "second"}) {
    incidents("incident_id,title,region\nA,theirs,\nB,," + place);
    EXPECT_EQ(rows("SELECT title FROM incident WHERE incident_id = 'A'"), "ours");
    output_of("ehsx queue purge --before 2999-01-01");
  }
}

TEST_F(Import, ACorrectionEndsOnceAFileAgreesWithIt) {
  incidents("incident_id,status,title\nA,open,typo\n");
  sql("UPDATE incident SET status = 'closed', title = 'mended'");
  incidents("incident_id,status\nA,closed\n");
  incidents("incident_id,status,title\nA,in_progress,typo\n");
  EXPECT_EQ(rows("SELECT status, title FROM incident"), "in_progress,mended");
}

TEST_F(Import, ARejectedRowWithNoIdMightBeAnyOneSoNothingIsDeleted) {
  import({{"incident.csv", "incident_id,title\nA,a\nB,b\nC,c\n"},
          {"person.csv", "incident_id,name\nA,x\nA,y\n"}});
  EXPECT_EQ(import({{"incident.csv", "incident_id,title\nA,a\nB,b2\n,c\n"},
                    {"person.csv", "incident_id,name\nA,x\n,y\n"}},
                   {.snapshot = true, .rejects = folder / "rejects.csv"}),
            "0 new, 1 edited, 0 gone");
  EXPECT_EQ(rows("SELECT count(*) FROM person"), "2");
  EXPECT_EQ(report.warnings.size(), 2U);
}

TEST_F(Import, SoMightOneWhoseIdWasRoundedOrShifted) {
  incidents("title,incident_id\na,123456789012\nb,B\n");
  for (const std::string row : {"a,1.23457E+11", "a, too,123456789012"}) {
    EXPECT_EQ(incidents("title,incident_id\nb,B\n" + row,
                        {.snapshot = true, .rejects = folder / "rejects.csv"}),
              "0 new, 0 edited, 0 gone");
  }
}

TEST_F(Import, ARejectedRowWithNoIdHoldsBackNoOtherEdit) {
  import({{"incident.csv", "incident_id,title\nA,a\n"},
          {"person.csv", "incident_id,name\nA,x\nA,y\n"}});
  import({{"incident.csv", "incident_id,title\nA,a2\n"},
          {"person.csv", "incident_id,name\nA,x\n,y\n"}},
         {.rejects = folder / "rejects.csv"});
  EXPECT_EQ(rows("SELECT title, name FROM incident JOIN person USING (root_key)"), "a2,x; a2,y");
}

TEST_F(Import, ACorrectedInjuryThatTheFileMovesIsAConflict) {
  const std::string header = "incident_id,node_key,parent_key,body_part\n";
  import({{"incident.csv", "incident_id\nA\n"},
          {"person.csv", "incident_id,node_key\nA,1\nA,2\n"},
          {"injury.csv", header + "A,1,1,hand\n"}});
  sql("UPDATE injury SET body_part = 'knee'");
  import({{"injury.csv", header + "A,1,2,hand\n"}});
  EXPECT_EQ(rows("SELECT parent_key, body_part FROM injury"), "1,knee");
  EXPECT_EQ(report.conflict_count, 1U);
  import({{"injury.csv", header + "A,1,2,knee\n"}});
  EXPECT_EQ(rows("SELECT parent_key, body_part FROM injury"), "2,knee");
}

TEST_F(Import, ACutOffFileOfChildrenAsksForTheFlagToo) {
  const std::string all = numbered_incidents(1, 30);
  import({{"incident.csv", all}, {"cause.csv", all}});
  EXPECT_THAT(import({{"incident.csv", all}, {"cause.csv", numbered_incidents(1, 5)}}),
              HasSubstr("25 of the 30 cause rows"));
  EXPECT_THAT(
      import({{"incident.csv", numbered_incidents(1, 29)}, {"cause.csv", all}}, {.snapshot = true}),
      HasSubstr("'N30' is not in the snapshot's list of incidents"));
}

TEST_F(Import, AColumnNamedSourceDoesNotDecideWhoOwnsAnIncident) {
  incidents("incident_id,Source\nA,Phone\n");
  EXPECT_EQ(rows("SELECT source FROM incident"), "csv");
  EXPECT_THAT(report.warnings,
              testing::ElementsAre(HasSubstr("nothing uses these columns: 'Source'")));
}

TEST_F(Import, ASupersededFileNeedsAFlag) {
  incidents("incident_id,title\nA,week 1\n");
  incidents("incident_id,title\nA,week 2\n");
  EXPECT_EQ(incidents("incident_id,title\nA,week 2\n"), "0 new, 0 edited, 0 gone");
  EXPECT_THAT(incidents("incident_id,title\nA,week 1\n"), HasSubstr("import 2 has superseded it"));
  EXPECT_EQ(incidents("incident_id,title\nA,week 1\n", {.allow_superseded = true}),
            "0 new, 1 edited, 0 gone");
  EXPECT_EQ(rows("SELECT number, source, files, length(hashes) FROM import_run WHERE number = 4"),
            "4,csv,incident.csv,32");
}

TEST_F(Import, ADryRunAndTheWeeklyAnswerShowNewEditedAndGone) {
  import({{"incident.csv", "incident_id,title\nA,a\nB,b\nC,c\n"},
          {"cause.csv", "incident_id,kind\nC,root\n"}});
  write("incident.csv", "incident_id,title\nA,a\nB,=b2\nD,d\n");
  write("cause.csv", "incident_id,kind\nD,root\n");
  const std::string before = documents();
  const std::string columns = " | sed -nE 's/.* ([A-D]) +(incident|cause)/\\1/p' | xargs";
  const std::string answer = "B update title b =b2 D insert C delete source=csv, title=c\n";
  EXPECT_EQ(output_of("ehsx import incident.csv cause.csv --snapshot --dry-run" + columns), answer);
  EXPECT_EQ(documents(), before);
  const auto done =
      nlohmann::json::parse(output_of("ehsx --json import incident.csv cause.csv --snapshot"));
  EXPECT_EQ(std::vector<int>({done["import"], done["new"], done["edited"], done["gone"]}),
            std::vector({2, 1, 1, 1}));
  sql("UPDATE incident SET place = 'later'");
  EXPECT_EQ(output_of("ehsx changes --import last" + columns), answer);
  EXPECT_EQ(
      output_of(
          "ehsx changes --import last --out week.xlsx && /usr/bin/python3 -c \"import openpyxl;"
          " print([(r[0].value, r[6].value, r[6].data_type) for r in "
          "openpyxl.load_workbook('week.xlsx').active][1:])\""),
      "[('B', '=b2', 's'), ('D', None, 'n'), ('C', None, 'n')]\n");
}

// Long runs of new incidents are captured without the triggers.
TEST_F(Import, EveryNewRowHasItsChangeDocumentHoweverNewAndKnownOnesMix) {
  for (const bool with_children : {false, true}) {
    sql("DELETE FROM incident");
    incidents("incident_id,title\nN300,t\nN600,other\n",
              {.overwrite = true, .allow_superseded = true});
    const std::string before = rows("SELECT max(number) FROM change_document");
    Files files{{"incident.csv", numbered_incidents(1, 900)}};
    if (with_children) files["cause.csv"] = "incident_id,kind\nN5,root\nN250,root\nN250,root\n";
    EXPECT_EQ(import(files, {.overwrite = true, .allow_superseded = true}),
              "898 new, 1 edited, 0 gone");
    EXPECT_EQ(
        rows("SELECT node, operation, count(*), count(DISTINCT root_key) FROM change_document "
             "WHERE number > " +
             before + " GROUP BY 1, 2"),
        (with_children ? "cause,I,3,2; " : "") + std::string("incident,I,898,898; incident,U,1,1"));
  }
}

TEST_F(Import, TheUsersOwnTriggersSeeEveryRow) {
  sql("CREATE TABLE mine (id); CREATE TRIGGER note AFTER INSERT ON incident BEGIN INSERT INTO mine "
      "VALUES (new.incident_id); END");
  incidents(numbered_incidents(1, 500));
  EXPECT_EQ(rows("SELECT count(*) FROM mine"), "500");
}

TEST_F(Import, ReadsBackWhatAFullExtractWrote) {
  Transaction transaction(store);
  generate_incidents(transaction, 300);
  transaction.commit();
  sql("UPDATE incident SET title = '', place = ' a ' || char(13, 10) || '\"b\"', region = ' c ', "
      "source = NULL WHERE root_key = 1;"
      "UPDATE person SET node_key = 7 WHERE root_key < 9 AND node_key = 1");
  const Outcome run = shell(R"(set -e
    all() { ehsx -C "$1" extract '*' --fields '*,DS02.name,birth_date,hired_on,lead,owner' --out "$2" 2>/dev/null; }
    all . first; ehsx -C copy init 2>/dev/null; ehsx -C copy import first/*/*.csv; all copy second
    diff -r -x manifest.json -x .ehsx-ledger.json first second && ehsx import first/*/*.csv)");
  EXPECT_EQ(run.err, "");
  EXPECT_THAT(
      run.out,
      testing::MatchesRegex(
          "import 1 of source csv: 300 incidents, 300 new, 0 edited, 0 gone; .* of master data\n"
          "import 1 of source csv: 300 incidents, 0 new, 0 edited, 0 gone\n"));
  EXPECT_THAT(import({{"DS01.csv", "record_mode,incident_id\nD,A\n"}}),
              HasSubstr("import a full extract"));
}

TEST_F(Import, MasterDataHasFilesOfItsOwn) {
  const Files files{
      {"location.csv", "location_id,name\n007,Plant\n"},
      {"hours_worked.csv", "location_id,month,hours\n007,2024-03,1200.5\n007,30.04.2024,900\n"}};
  import(files);
  EXPECT_EQ(report.master_rows, 3U);
  EXPECT_EQ(rows("SELECT * FROM hours_worked"),
            "007,2024-03-01,employee,1200.5; 007,2024-04-01,employee,900.0");
  import(files);
  EXPECT_EQ(report.master_rows, 0U);
  EXPECT_THAT(import({{"location.csv", "location_id\nX\nX\n"}}),
              HasSubstr("line 3: an earlier row has the same location_id"));
}

}  // namespace
}  // namespace ehsx::test
