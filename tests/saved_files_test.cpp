// Files as people and spreadsheets really save them.
#include "tests/support/importing.hpp"

namespace ehsx::test {
namespace {

using namespace std::string_literals;

class SavedFiles : public ImportTest {
 protected:
  // What `cells`, a row each, come to as `field`; or the failure.
  std::string read(const std::string& field, const std::vector<std::string>& cells,
                   const Spelling& spelling = {}) {
    sql("DELETE FROM incident");
    const Field& target = Model::standard().field(field);
    Files files{{"incident.csv", "incident_id\n"}};
    files[target.node->name + ".csv"] = "incident_id;" + target.name + "\n";
    for (std::size_t i = 0; i < cells.size(); ++i) {
      if (!target.node->is_root()) files["incident.csv"] += std::to_string(i) + "\n";
      files[target.node->name + ".csv"] += std::to_string(i) + ";" + cells[i] + "\n";
    }
    const std::string result = import(files, {.spelling = spelling, .overwrite = true});
    return result.starts_with("bad_input")
               ? result
               : rows("SELECT " + target.name + " FROM " + target.node->name);
  }
};

TEST_F(SavedFiles, EveryLayoutGivesTheSameAsACleanOne) {
  ASSERT_EQ(incidents("incident_id,occurred_on,latitude,title\n007,2024-03-31,1.5,\"Zoë, "
                      "\"\"a\"\"\nb\"\n008,,,5\" pipe\n"),
            "2 new, 0 edited, 0 gone");
  for (
      const std::string& saved :
      {"\ufeffincident_id;occurred_on;latitude;title\r\n007;31.03.2024;1,5;\"Zoë, \"\"a\"\"\r\nb\"\r\n008;;;\"5\"\" pipe\""s,
       "sep=|\rIncident ID|Occurred On|LATITUDE|Title\r007|3/31/2024 8:15 AM|1.50|\"Zoë, \"\"a\"\"\rb\"\r008| | |5\" pipe\r"s,
       "Incidents, March\t\t\n\n\t\t\t\n incident_id \toccurred_on\tlatitude\ttitle\t\t\n007\t31-Mar-24\t1.5\t\"Zoë, \"\"a\"\"\nb\"\t\t\n\t\t\n008\t\t\t5\" pipe\n\n"s,
       "\"incident_id\", \"occurred_on\", \"latitude\", \"title\"\n\"007\", \"20240331\", \"1,5\", "
       "\"Zoë, \"\"a\"\"\nb\"\n"
       "incident_id,occurred_on,latitude,title\n\"008\",\"\",\"\",\"5\"\" pipe\"\n"s}) {
    EXPECT_EQ(incidents(saved), "0 new, 0 edited, 0 gone") << saved;
    EXPECT_EQ(report.unchanged, 2U);
  }
}

TEST_F(SavedFiles, DatesComeInTheUsualSpellings) {
  for (const char* text : {"2024-03-05", "2024/3/5", "5.3.2024", "05.03.24", "5. March 2024",
                           "Mar 5, 2024", "Tuesday, March 5th, 2024", "05-MAR-2024", "20240305",
                           "45356", "2024-03-05T23:59:00-08:00", "2024-03-05 00:00:00.000"}) {
    EXPECT_EQ(read("occurred_on", {text}), "2024-03-05") << text;
  }
  for (const char* text :
       {"4535", "2024-13-01", "24-03-05", "March 2024", "2024-03-05 25:00", "2024-03-05 or so"}) {
    EXPECT_THAT(read("occurred_on", {text}), HasSubstr("is not a date")) << text;
  }
}

TEST_F(SavedFiles, DayAndMonthAreToldFromTheFileOrAskedFor) {
  EXPECT_EQ(read("occurred_on", {"01/02/2024", "13/02/2024"}), "2024-02-01; 2024-02-13");
  EXPECT_EQ(read("occurred_on", {"01/02/2024", "02/13/2024"}), "2024-01-02; 2024-02-13");
  EXPECT_EQ(read("occurred_on", {"01/02/2024"}, {.dates = "month-first"}), "2024-01-02");
  EXPECT_THAT(
      read("occurred_on", {"01/02/2024", "03/03/2024"}),
      HasSubstr(
          "line 2, occurred_on: '01/02/2024' could have its day or its month first; add --dates"));
  EXPECT_THAT(
      read("occurred_on", {"13/02/2024", "01/02/2024", "02/13/2024"}),
      AllOf(HasSubstr("1 bad row"), HasSubstr("line 3, occurred_on: '01/02/2024' could have")));
  EXPECT_EQ(read("occurred_on", {"01.02.2024"}, {.dates = "month-first"}), "2024-01-02");
  sql("DELETE FROM incident");
  incidents("incident_id,occurred_on,closed_on\nA,01/02/2024,25/02/2024\n");
  EXPECT_EQ(rows("SELECT occurred_on FROM incident"), "2024-02-01");
}

TEST_F(SavedFiles, OneTypoDoesNotOverruleTheProfile) {
  const Files files{
      {"p.toml", "dates = 'day-first'\n[incident]\nincident_id = 'ID'\noccurred_on = 'Date'"},
      {"x.csv", "ID,Date\n1,01/03/2024\n2,03/13/2024\n"}};
  EXPECT_THAT(import(files),
              HasSubstr("line 2, Date: '01/03/2024' could have its day or its month first"));
}

TEST_F(SavedFiles, FootersAndMangledKeysAreNotTakenForIncidents) {
  const std::string start = "place,incident_id,title\nTotal,\"=\"\"007\"\"\",t\n";
  for (const char* line : {",Subtotal,3", ",Total incidents: 2,3",
                           ",Generated 08/03/2024 by J Smith,", "Confidential,Page 1 of 1,"}) {
    EXPECT_THAT(incidents(start + line), HasSubstr("looks like a footer")) << line;
  }
  EXPECT_THAT(incidents(start + "x,1.23457E+11,t"), HasSubstr("a spreadsheet has rounded"));
  incidents(start + "\ufeffplace,incident_id,title\nx,INC 2,t\n");
  EXPECT_EQ(rows("SELECT incident_id FROM incident"), "007; INC 2");
}

TEST_F(SavedFiles, DecimalsAndThousandsAreToldFromTheFileOrAskedFor) {
  EXPECT_EQ(read("cost.amount", {"1.234", "9.007.199.254.740.993,01", "(5,5)", "7-", "1\u00a0234"}),
            "1234.00; 9007199254740993.01; -5.50; -7.00; 1234.00");
  EXPECT_EQ(read("cost.amount", {"1.234", "1,23,456.5", "1'000.25", ".5"}),
            "1.234; 123456.50; 1000.25; 0.50");
  EXPECT_EQ(read("cost.amount", {"1,234"}, {.decimal_mark = "point"}), "1234.00");
  EXPECT_THAT(read("cost.amount", {"1.234"}),
              HasSubstr("could have decimals or thousands; add --decimal-mark"));
  EXPECT_THAT(read("cost.amount", {"0.12345"}), HasSubstr("at most 4 decimals"));
  EXPECT_EQ(read("injured_count", {"12.0", "+3"}), "12; 3");
  EXPECT_EQ(read("latitude", {"1,5E-3"}), "0.0015");
  for (const char* text : {"1.5", "1 2", "NaN", "12%", "-"})
    EXPECT_THAT(read("injured_count", {text}), HasSubstr("is not a whole number"));
  EXPECT_EQ(read("significant", {"Yes", "FALSE", "x", "Nein"}), "1; 0; 1; 0");
}

TEST_F(SavedFiles, AnInstantNeedsAnOffsetOrAZone) {
  EXPECT_EQ(read("occurred_at", {"2024-07-01 14:30+02:00", "1 Jul 2024 12:30 pm UTC"}),
            "2024-07-01T12:30:00Z; 2024-07-01T12:30:00Z");
  EXPECT_THAT(read("occurred_at", {"2024-07-01 14:30"}), HasSubstr("add --time-zone"));
  EXPECT_EQ(
      read("occurred_at", {"2024-07-01 14:30", "2024-10-27 02:30"}, {.time_zone = "Europe/Berlin"}),
      "2024-07-01T12:30:00Z; ~");
  EXPECT_THAT(report.warnings, testing::ElementsAre(HasSubstr("falls in a clock change")));
}

TEST_F(SavedFiles, OtherEncodingsMustBeNamed) {
  const std::string latin = "incident_id,title\r\nA,\"a\r\nb\"\r\nB,Zo\xeb\r\n";
  EXPECT_THAT(incidents(latin), AllOf(HasSubstr("incident.csv line 4: the text is not UTF-8"),
                                      HasSubstr("--encoding")));
  incidents(latin, {.spelling = {.encoding = "windows-1252"}});
  EXPECT_EQ(rows("SELECT title FROM incident WHERE incident_id = 'B'"), "Zoë");
  EXPECT_THAT(
      output_of("iconv -f latin1 -t utf-16 incident.csv >x && mv x incident.csv && ehsx import "
                "incident.csv --encoding utf-16"),
      HasSubstr("2 incidents, 0 new, 0 edited"));
  EXPECT_THAT(incidents(latin, {.spelling = {.encoding = "klingon"}}),
              HasSubstr("there is no encoding 'klingon'"));
}

TEST_F(SavedFiles, ACharacterMayLieAcrossTwoBlocks) {
  std::string title;
  while (title.size() < 300'000) title += "é€";
  incidents("incident_id,title\nA," + title);
  EXPECT_TRUE(rows("SELECT title FROM incident") == title);
}

TEST_F(SavedFiles, WhatIsNoSoundCsvIsRefusedByName) {
  EXPECT_THAT(import({{"week.xlsx", "PK\3\4..."}}),
              HasSubstr("week.xlsx is not a workbook that can be read"));
  EXPECT_THAT(incidents(""), HasSubstr("incident.csv is empty"));
  EXPECT_THAT(incidents("incident_id,title\nA,\"open\nB,\"x\"\n"),
              HasSubstr("line 2, cell 2: its quote is not closed"));
  EXPECT_THAT(incidents("incident_id,title\nA,\"cut of"), HasSubstr("line 2, cell 2"));
  EXPECT_THAT(incidents("incident_id,title,place\nA,cut of"),
              HasSubstr("the row has 2 cells and the header 3"));
  EXPECT_THAT(incidents("incident_id,title,Title\nA,a,b\n"),
              HasSubstr("two columns are named 'title'"));
  EXPECT_THAT(incidents("number,title\nA,a\n"), HasSubstr("the header lacks 'incident_id'"));
  EXPECT_THAT(incidents("incident_id,title\nA," + std::string(17 << 20, 'x')),
              HasSubstr("over 16 MiB"));
  EXPECT_THAT(import({{"export.csv", "a,b\n1,2\n"}}), HasSubstr("ehsx profile"));
  EXPECT_THAT(failure([&] { import_files(store, {folder / "gone.csv"}); }),
              HasSubstr("not_found: cannot open"));
  EXPECT_EQ(documents(), "0");
}

}  // namespace
}  // namespace ehsx::test
