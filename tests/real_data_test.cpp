// Regulators' own exports, from the folder that $EHSX_REAL_DATA names.
#include <algorithm>

#include "tests/support/importing.hpp"
#include "tests/support/receiver.hpp"

namespace ehsx::test {
namespace {

class RealData : public ImportTest {
 protected:
  void SetUp() override {
    if (real_data("").empty()) GTEST_SKIP() << "set EHSX_REAL_DATA to the folder of real exports";
  }

  static std::vector<fs::path> files(const std::string& folder, const std::string& prefix = "") {
    std::vector<fs::path> found;
    for (const auto& entry : fs::directory_iterator(real_data(folder))) {
      if (entry.path().filename().string().starts_with(prefix)) found.push_back(entry);
    }
    std::ranges::sort(found);
    return found;
  }

  std::string count(const std::string& table) { return rows("SELECT count(*) FROM " + table); }

  // Each export's counts. The deltas must obey the law, and name no incident that did not change.
  std::vector<std::string> replay(const std::vector<fs::path>& exports,
                                  const std::vector<std::string>& sources) {
    std::vector<Receiver> receivers;
    receivers.reserve(sources.size());
    for (const std::string& name : sources)
      receivers.emplace_back(Catalog::standard().at(name), ExtractOptions{});
    std::vector<std::string> counts;
    for (const fs::path& file : exports) {
      report = import_files(store, {file}, {.snapshot = true});
      counts.push_back(count("incident") + ": " + counts_of(report));
      const IncidentExtractor snapshot(store, {});
      std::set<std::string> sent;
      for (Receiver& receiver : receivers) {
        sent.merge(receiver.take(snapshot));
        const Rows full = receiver.full_run(snapshot);
        EXPECT_TRUE(receiver.by_row == full && receiver.by_incident == full)
            << file << receiver.name();
      }
      EXPECT_EQ(sent.size(), report.added + report.edited + report.gone) << file;
    }
    const std::string before = documents();
    import_files(store, {exports.back()}, {.snapshot = true});
    EXPECT_EQ(documents(), before);
    return counts;
  }
};

TEST_F(RealData, NineCerExportsGiveExactDeltas) {
  EXPECT_THAT(
      replay(files("cer", "incidents_en"), {"DS01", "DS05", "DS08"}),
      testing::ElementsAre("1500: 1500 new, 0 edited, 0 gone", "1554: 59 new, 37 edited, 5 gone",
                           "1598: 45 new, 64 edited, 1 gone", "1624: 29 new, 64 edited, 3 gone",
                           "1655: 36 new, 47 edited, 5 gone", "1699: 46 new, 35 edited, 2 gone",
                           "1735: 39 new, 53 edited, 3 gone", "1761: 31 new, 30 edited, 5 gone",
                           "1795: 37 new, 50 edited, 3 gone"));
  EXPECT_THAT(report.warnings, testing::IsEmpty());
  EXPECT_EQ(rows("SELECT status, count(*), count(occurred_on) FROM incident GROUP BY 1"),
            "closed,1739,0; in_progress,37,0; open,19,0");
  EXPECT_EQ(rows("SELECT count(*), count(quantity) FROM release"), "791,539");
}

// The exporter counts 175 and 146 as new, and 105 and 71 as gone. Of those, 97 and 64 only have a
// new ID.
TEST_F(RealData, ThreeEpaExportsGiveExactDeltasAndNoPersons) {
  EXPECT_THAT(
      replay(files("epa-rmp"), {"DS01", "DS05", "DS06", "DS08", "DS10", "DS11", "DS13"}),
      testing::ElementsAre("7041: 7041 new, 0 edited, 0 gone", "7111: 78 new, 97 edited, 8 gone",
                           "7186: 82 new, 91 edited, 7 gone"));
  ASSERT_EQ(report.warnings.size(), 8U);
  EXPECT_THAT(report.warnings.front(), HasSubstr("'2202-11-21' is far in the future"));
  EXPECT_THAT(report.warnings.back(), HasSubstr("is new, and much like '1000080897'"));
  EXPECT_EQ(count("person") + " " + count("release"), "0 8153");
}

TEST_F(RealData, CerAndEpaExportsGoFromImportToACleanVerify) {
  for (const auto& [exports, location] : {std::pair(files("cer", "incidents_en"), "Alberta"),
                                          std::pair(files("epa-rmp"), "Facility 1000")}) {
    shell("rm -rf w; ehsx -C w init");
    for (const fs::path& file : {exports.front(), exports[1], exports.back()}) {
      const Outcome run = shell("ehsx -C w import --snapshot '" + file.string() +
                                "' && ehsx -C w load && ehsx -C w verify");
      EXPECT_EQ(run.status, 0) << run.err;
    }
    for (const char* name : {"rates", "releases"})
      EXPECT_THAT(output_of(std::string("ehsx -C w report ") + name), HasSubstr(location));
  }
}

TEST_F(RealData, OshaReportsComeOutThroughTheFirstThreeDataSources) {
  EXPECT_THAT(import_files(store, files("osha")).warnings, testing::IsEmpty());
  IncidentExtractor extractor(store, {});
  EXPECT_EQ(extractor.ex_ds01_incidents().value().size(), 195U);
  EXPECT_EQ(extractor.ex_ds02_persons().value().size(), 200U);
  EXPECT_EQ(extractor.ex_ds03_injuries().value().size(), 200U);
  EXPECT_EQ(count("person WHERE treatment = 'hospitalised'"), "177");
  EXPECT_THAT(extract("DS12", {.fields = {"outcome"}}), Not(testing::ContainsRegex(" [GHIJ]")));
}

TEST_F(RealData, BarcelonaAndPsniImportWithTheManualsProfiles) {
  const std::string profiles = EHSX_SOURCE_DIR "/examples/profiles/";
  import_files(store, files("barcelona"), {.profile = profiles + "barcelona.toml"});
  EXPECT_EQ(count("incident") + " " + count("cause") + " " + count("person"), "10008 10020 11780");
  report = import_files(store, files("psni"), {.profile = profiles + "psni.toml"});
  EXPECT_EQ(counts_of(report), "6225 new, 0 edited, 0 gone");
  EXPECT_EQ(count("person JOIN incident USING (root_key) WHERE source = 'psni'"), "9591");
}

TEST_F(RealData, CersOtherExportsImportOnceTheirEncodingIsNamed) {
  EXPECT_EQ(import_files(store, files("cer", "comprehensive"), {.spelling = {.encoding = "latin1"}})
                .added,
            1397U);
  const std::vector<fs::path> french = files("cer", "incidents_fr");
  const fs::path profile = write("fr.toml", draft_profile(french.front(), "utf-16"));
  EXPECT_EQ(import_files(store, french, {.profile = profile, .id_prefix = "FR-"}).added, 1427U);
}

TEST_F(RealData, ACerExportSavedAgainByAEuropeanSpreadsheetIsNoChange) {
  const fs::path original = files("cer", "incidents_en").back();
  import_files(store, {original});
  write("resave.py", R"py(
import csv, re, sys
out = csv.writer(open("saved.csv", "w", newline="", encoding="utf-16"), delimiter=";")
out.writerows([["sep=;"], ["Pipeline incidents"], []])
for number, row in enumerate(csv.reader(open(sys.argv[1], newline="", encoding="utf-8"))):
    row = [re.sub(r"^(\d\d)/(\d\d)/(\d{4})$", r"\2/\1/\3 00:00", cell) for cell in row]
    row = [re.sub(r"^(-?\d+)\.(\d+?)0*$", r"\1,\2", cell) for cell in row]
    out.writerow([cell.upper() for cell in row] if number == 0 else row)
)py");
  EXPECT_THAT(output_of("python3 resave.py " + original.string() +
                        " && ehsx import saved.csv --encoding utf-16"),
              HasSubstr("1,795 incidents, 0 new, 0 edited"));
}

}  // namespace
}  // namespace ehsx::test
