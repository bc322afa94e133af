// An import from a reader whose cells have types, as a workbook's or a query's have.
#include "import/import.hpp"
#include "tests/support/importing.hpp"

namespace ehsx::test {
namespace {

using TypedRows = std::vector<std::vector<Value>>;

class MemoryReader final : public RecordReader {
 public:
  explicit MemoryReader(TypedRows rows) : rows_(std::move(rows)) {}

  bool next(InputRecord& record) override {
    if (taken_ == rows_.size()) return false;
    record.clear();
    for (const Value& cell : rows_[taken_++]) record.add(cell);
    record.line = taken_ + 1;
    return true;
  }
  double progress() const override { return taken_ == rows_.size() ? 1 : 0; }

 private:
  TypedRows rows_;
  std::size_t taken_ = 0;
};

Input in_memory(const std::string& name, const std::vector<Value>& header, const TypedRows& rows) {
  Sheet sheet{name, [rows](const Sheet&) { return std::make_unique<MemoryReader>(rows); }};
  for (const Value& cell : header) sheet.header.add(cell);
  return {name, [sheet](const std::string&) { return std::vector{sheet}; },
          [name] { return name; }};
}

class TypedCells : public ImportTest {
 protected:
  std::string import_typed(const std::vector<Input>& inputs, const ImportOptions& options = {}) {
    const std::string error = failure([&] { report = import_inputs(store, inputs, options); });
    return error == "no error" ? counts_of(report) : error;
  }

  const Date day = std::chrono::year{2024} / 2 / 1;
};

TEST_F(TypedCells, NeedNoGuessingAndIgnoreTheSpellingOptions) {
  const std::vector inputs{
      in_memory("incident", {"incident_id", "occurred_on", "latitude", "injured_count", "title"},
                {{Key{7}, day, 1.234, 2.0, Key{5}}, {Key{8}, Null(), Key{3}, Null(), day}}),
      in_memory("person", {"incident_id", "fatality"}, {{Key{7}, true}, {Key{8}, Key{0}}}),
      in_memory("cost", {"incident_id", "amount"}, {{Key{7}, Decimal{12'340}}})};
  const ImportOptions options{.spelling = {.dates = "month-first", .decimal_mark = "comma"}};
  EXPECT_EQ(import_typed(inputs, options), "2 new, 0 edited, 0 gone");
  EXPECT_EQ(rows("SELECT incident_id, occurred_on, latitude, injured_count, title FROM incident "
                 "WHERE incident_id = '7'"),
            "7,2024-02-01,1.234,2,5");
  EXPECT_EQ(rows("SELECT latitude, title, occurred_on IS NULL FROM incident WHERE root_key = 2"),
            "3.0,2024-02-01,1");
  EXPECT_EQ(rows("SELECT fatality FROM person"), "1; 0");
  EXPECT_EQ(rows("SELECT amount FROM cost"), "1.234");
  EXPECT_EQ(import_typed(inputs, options), "0 new, 0 edited, 0 gone");
}

TEST_F(TypedCells, ProveNothingAboutTheTextsBesideThem) {
  EXPECT_THAT(import_typed({in_memory("incident", {"incident_id", "latitude"},
                                      {{"A", 1.5}, {"B", "1.234"}})}),
              HasSubstr("incident line 3, latitude: '1.234' could have decimals or thousands"));
}

TEST_F(TypedCells, AnInstantGivesTheDayInTheTimeZone) {
  const Timestamp late = day + std::chrono::hours{23};
  EXPECT_EQ(import_typed({in_memory("incident", {"incident_id", "occurred_on"}, {{"A", late}})},
                         {.spelling = {.time_zone = "Asia/Tokyo"}}),
            "1 new, 0 edited, 0 gone");
  EXPECT_EQ(rows("SELECT occurred_on FROM incident"), "2024-02-02");
}

TEST_F(TypedCells, OneOfAnotherTypeIsABadRow) {
  EXPECT_THAT(import_typed({in_memory("incident", {"incident_id", "injured_count"}, {{"A", 1.5}})}),
              HasSubstr("incident line 2, injured_count: '1.5' is not a whole number"));
}

TEST_F(TypedCells, KeepTheirTypesInAProfilesSql) {
  const fs::path profile = write("p.toml", R"toml(
[incident]
incident_id = "No"
title = { sql = "typeof([Hurt]) || ' ' || ([Hurt] > 9)" })toml");
  EXPECT_EQ(
      import_typed({in_memory("query", {"No", "Hurt"}, {{"A", Key{2}}})}, {.profile = profile}),
      "1 new, 0 edited, 0 gone");
  EXPECT_EQ(rows("SELECT title FROM incident"), "integer 0");
}

}  // namespace
}  // namespace ehsx::test
