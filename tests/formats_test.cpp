// Every format, read back by a reader that shares nothing with its writer.
#include "ehsx/formats.hpp"

#include <nlohmann/json.hpp>

#include "ehsx/arrow.hpp"
#include "ehsx/generate.hpp"
#include "tests/support/fixture.hpp"

namespace ehsx::test {
namespace {

using nlohmann::json;
using namespace std::string_literals;

const std::string conda_python = EHSX_SOURCE_DIR "/build/conda/readers/bin/python";

class Awkward : public WorkspaceTest {
 protected:
  Awkward() {
    Transaction transaction(store);
    generate_incidents(transaction, 600);
    int number = 0;
    for (const std::string& text :
         {""s, " a, \"b\"\r\nc\\ "s, "=1+1"s, "\0\1\t\x7f"s, "<r>&x</r>"s, "_x0041_"s, "007"s,
          "https://example.org"s, "😀\uffff\u2028"s, std::string(32'000, '"')}) {
      Incident incident("T" + std::to_string(++number), {{"title", text}});
      transaction.save(incident);
    }
    Incident edges("E", {{"occurred_on", "1899-12-31"},
                         {"closed_on", "9999-12-31"},
                         {"occurred_at", "1969-12-31T23:59:59Z"},
                         {"latitude", -1e-300},
                         {"injured_count", std::numeric_limits<Key>::min()}});
    for (const char* amount : {"9007199254740993.01", "-0.0001",
                               "999999999999999999999999999999.9999", "1234567890123.45"}) {
      edges.add("cost", {{"amount", amount}});
    }
    transaction.save(edges);
    for (const char* instant : {"2024-03-01T08:00:07.123Z", "1969-12-31T23:59:59.000001Z"}) {
      Incident timed(instant, {{"occurred_at", instant}});
      transaction.save(timed);
    }
    transaction.commit();
  }

  bool has_arrow() const {
    return !shell("ehsx extract DS09 --format arrow").err.contains("built without");
  }
};

class EveryFormat : public Awkward, public testing::WithParamInterface<std::string> {
 protected:
  void SetUp() override {
    if (is_typed() && !(fs::exists(conda_python) && has_arrow()))
      GTEST_SKIP() << "this needs Arrow and Polars from conda-forge";
  }

  static bool is_typed() { return GetParam() == "arrow" || GetParam() == "parquet"; }

  // The kind of cell that a reader must find.
  static std::string kind_of(const Value& value, Type type) {
    const std::string text = to_string(value);
    const bool has_kind =
        is_typed() || type == Type::Boolean || type == Type::Integer || type == Type::Real;
    if (GetParam() != "xlsx")
      return GetParam() != "csv" && has_kind ? std::string(type_name(type)) : "text";
    const bool is_finer_than_milliseconds = text.size() > "2024-03-01T08:00:07.123Z"s.size();
    if (type == Type::Date || type == Type::Timestamp)
      return text < "1900-03" || is_finer_than_milliseconds ? "text" : std::string(type_name(type));
    if (type == Type::Text || type == Type::Boolean) return std::string(type_name(type));
    return type != Type::Real && text.size() > 16 ? "text" : "real";
  }

  static void expect_cell(const json& found, const Value& value, Type type) {
    // Python's csv module and a spreadsheet cannot tell NULL from the empty string.
    const bool blank_is_null = GetParam() == "csv" || GetParam() == "xlsx";
    if (found.is_null() || is_null(value)) {
      EXPECT_TRUE(found.is_null() || (blank_is_null && found[1].get<std::string>().empty()))
          << found;
      EXPECT_TRUE(is_null(value) || (blank_is_null && value == Value("")));
      return;
    }
    EXPECT_EQ(GetParam() == "xlsx" && found[0] == "integer" ? json("real") : found[0],
              kind_of(value, type));
    EXPECT_TRUE(parse_value(type, found[1].get<std::string>()) == value) << found;
  }

  void expect_file_holds(const fs::path& file, const std::string& source,
                         const ExtractOptions& options) {
    const Outcome read = shell((is_typed() ? conda_python : "/usr/bin/python3") +
                               " " EHSX_SOURCE_DIR "/tests/support/read_back.py " + file.string());
    ASSERT_EQ(read.err, "");
    const json found = json::parse(read.out);
    IncidentExtractor extractor(store, options);
    const Structure structure = extractor.structure(Catalog::standard().at(source));
    std::size_t line = 0;
    while (const auto package = extractor.extract(Catalog::standard().at(source))) {
      for (std::size_t row = 0; row < package->size() && !HasFailure(); ++row, ++line) {
        for (std::size_t i = 0; i < structure.size(); ++i) {
          expect_cell(found["rows"].at(line).at(i), package->columns()[i].value(row),
                      structure[i].type);
        }
      }
    }
    EXPECT_EQ(found["rows"].size(), line);
    for (std::size_t i = 0; i < structure.size() && (line > 0 || GetParam() != "jsonl"); ++i) {
      EXPECT_EQ(found["names"].at(i), structure[i].name);
    }
  }

  fs::path file(int request, const std::string& source) const {
    return folder / "feed" / ("000000000" + std::to_string(request)) / (source + "." + GetParam());
  }
};

TEST_P(EveryFormat, HoldsEveryValueExactly) {
  ASSERT_EQ(
      shell("ehsx extract DS01 DS11 --max-size 555 --threads 2 --out feed --format " + GetParam())
          .status,
      0);
  expect_file_holds(file(1, "DS01"), "DS01", {});
  expect_file_holds(file(1, "DS11"), "DS11", {});
}

TEST_P(EveryFormat, HoldsDeletionsAndKeepsItsColumnsWithNoRows) {
  shell("ehsx extract DS01 --mode init-empty --out feed --format " + GetParam());
  expect_file_holds(file(1, "DS01"), "DS01", {.update_mode = UpdateMode::InitEmpty});
  const Position since = IncidentExtractor(store, {}).position();
  sql("DELETE FROM incident WHERE root_key = 1; UPDATE incident SET title = NULL WHERE root_key = "
      "2");
  shell("ehsx extract DS01 --mode delta --format " + GetParam() + " > piped." + GetParam());
  expect_file_holds(folder / ("piped." + GetParam()), "DS01",
                    {.update_mode = UpdateMode::Delta, .since = since});
}

TEST_P(EveryFormat, EndsCleanlyWhenTheDiskIsFull) {
  output_of("ehsx generate --incidents 2000");
  for (const char* way : {"ehsx extract DS01 --mode init >/dev/full",
                          "ulimit -f 64; ehsx extract DS01 --threads 2 --out feed"}) {
    const Outcome run = shell(way + (" --format " + GetParam()));
    EXPECT_EQ(run.status, 1);
    EXPECT_THAT(run.err, HasSubstr("error: "));
  }
  EXPECT_EQ(output_of("ls -A feed"), "");
  EXPECT_THAT(shell("ehsx extract DS01 --mode delta").err,
              HasSubstr("that was init request 1 again"));
}

INSTANTIATE_TEST_SUITE_P(Formats, EveryFormat, testing::ValuesIn(format_names()),
                         [](const auto& test) { return test.param; });

TEST_F(WorkspaceTest, TextFormatsTellNullFromEmptyAndJsonDeletionsAreShort) {
  shell(
      "ehsx extract DS01 --mode init-empty --fields title,place --subscriber csv; ehsx extract "
      "DS01 --mode init-empty --fields title,place");
  sql("INSERT INTO incident (incident_id, title) VALUES ('A', ''), ('B', NULL); DELETE FROM "
      "incident WHERE root_key = 2");
  EXPECT_EQ(
      output_of("ehsx extract DS01 --mode delta --subscriber csv"),
      "record_mode,root_key,node_key,incident_id,title,place\r\nU,1,0,A,\"\",\r\nD,2,0,B,,\r\n");
  EXPECT_EQ(
      output_of("ehsx extract DS01 --mode delta --format jsonl"),
      R"({"record_mode":"U","root_key":1,"node_key":0,"incident_id":"A","title":"","place":null})"
      "\n"
      R"({"record_mode":"D","root_key":2,"node_key":0,"incident_id":"B"})"
      "\n");
}

TEST_F(WorkspaceTest, XlsxRefusesWhatASheetCannotHold) {
  sql("INSERT INTO incident (incident_id, title) VALUES ('A', hex(zeroblob(16384))), ('B', '')");
  EXPECT_THAT(shell("ehsx extract DS01 --format xlsx").err,
              HasSubstr("title in row 2 has over 32,767 characters"));
  sql("DROP TRIGGER ehsx_cause_insert; DROP TRIGGER ehsx_cause_before_insert; DROP TRIGGER "
      "ehsx_cause_replace;"
      "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 1048576) INSERT "
      "INTO cause (root_key, node_key) SELECT 1 + i % 2, i FROM n");
  EXPECT_THAT(shell("ehsx extract DS08 --fields incident_id --format xlsx --out feed").err,
              HasSubstr("holds 1,048,575 rows"));
  EXPECT_FALSE(fs::exists(folder / "feed"));
}

TEST_F(Awkward, ArrowBatchesAndParquetRowGroupsAreWholePackages) {
  if (!fs::exists(conda_python) || !has_arrow())
    GTEST_SKIP() << "this needs Arrow and pyarrow from conda-forge";
  sql("UPDATE cause SET description = hex(zeroblob(60000))");
  shell(
      "for format in arrow parquet; do ehsx extract DS08 --max-size 50 --out feed --format "
      "$format; done");
  write("check.py", R"(
import itertools, json, pyarrow.ipc, pyarrow.parquet
packages = json.load(open("feed/0000000001/manifest.json"))["sources"]["DS08"]["packages"]
file = pyarrow.parquet.ParquetFile("feed/0000000002/DS08.parquet").metadata
groups = [file.row_group(i).num_rows for i in range(file.num_row_groups)]
print([batch.num_rows for batch in pyarrow.ipc.open_stream("feed/0000000001/DS08.arrow")] == packages, len(groups) > 1,
      set(itertools.accumulate(groups)) <= set(itertools.accumulate(packages)))
)");
  EXPECT_EQ(output_of(conda_python + " check.py"), "True True True\n");
}

TEST_F(Awkward, AnArrowArrayPointsIntoItsPackageAndItsChildrenOutliveIt) {
  Package package = IncidentExtractor(store, {}).ex_ds01_incidents().value();
  const char* const ids = package.column("incident_id").text().data();
  ArrowArray batch = arrow_array(std::move(package));
  ArrowArray column = std::exchange(*batch.children[Package::incident_id], {});
  batch.release(&batch);
  EXPECT_EQ(column.buffers[2], ids);
  EXPECT_EQ(std::string_view(ids, 12), "GEN-00000001");
  column.release(&column);
}

TEST_F(Awkward, AnArrowStreamReportsAFailure) {
  sql("PRAGMA ignore_check_constraints = ON; UPDATE cost SET amount = 'much'");
  ArrowArrayStream stream = arrow_stream(
      std::make_shared<IncidentExtractor>(store, ExtractOptions{}), Catalog::standard().at("DS11"));
  ArrowArray batch{};
  EXPECT_NE(stream.get_next(&stream, &batch), 0);
  EXPECT_THAT(stream.get_last_error(&stream), HasSubstr("'much' is not an amount"));
  stream.release(&stream);
}

TEST_F(Awkward, PyarrowPolarsAndDuckDbTakeTheStream) {
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
  GTEST_SKIP() << "Python cannot load a sanitized library";
#endif
  if (!fs::exists(conda_python)) GTEST_SKIP() << "this needs packages from conda-forge";
  write("take.py", R"py(
import duckdb, ehsx, polars, pyarrow, sqlite3
with ehsx.Extract(".", "DS11", select=["incident_id=E"], fields=["amount"]) as costs:
    table = pyarrow.table(costs)
    table.validate(full=True)
    print(table["amount"][0], polars.DataFrame(costs)["amount"][0], duckdb.sql("SELECT amount FROM costs").fetchall()[0][0])
sqlite3.connect("incidents.db", isolation_level=None).execute("DELETE FROM cost WHERE amount = '-0.0001'")
print(polars.DataFrame(ehsx.Extract(".", "DS11", select=["incident_id=E"], fields=["amount"], since=costs.position))["record_mode"].to_list())
try:
    ehsx.Extract(".", "DS11", fields=["colour"])
except ehsx.Error as error:
    print(error.code, str(error)[:26])
capsule = ehsx.Extract(".", "DS11", ["incident_id=E"]).__arrow_c_stream__()
print(len(pyarrow.RecordBatchReader._import_from_c_capsule(capsule).read_all()))
)py");
  const Outcome run =
      shell("PYTHONPATH=" + (fs::path(EHSX_PROGRAM).parent_path() / "lib/ehsx ").string() +
            conda_python + " take.py");
  EXPECT_EQ(run.err, "");
  EXPECT_EQ(run.out,
            "9007199254740993.0100 9007199254740993.0100 9007199254740993.0100\n['U', 'D', 'U', "
            "'U']\nusage DS11 has no field 'colour'\n3\n");
}

}  // namespace
}  // namespace ehsx::test
