// What every DataSource must do: built in, of a custom node, from SQL or from C++; and in every
// kind of store.
#include "ehsx/generate.hpp"
#include "tests/support/receiver.hpp"
#include "tests/support/stores.hpp"

namespace ehsx::test {
namespace {

using Method = std::optional<Package> (IncidentExtractor::*)();

struct Source {
  const char* name;
  Method method = nullptr;
  std::string rows;  // a query that gives them, unless they are those of its node
};

class EveryDataSource : public CustomTest, public testing::WithParamInterface<Source> {
 protected:
  EveryDataSource() {
    Transaction transaction(store);
    generate_incidents(transaction, 1200);
    transaction.commit();
    add_custom_rows();
  }

  std::string as_sql_sees(const Field& field) {
    const bool is_of_incident = field.node != nullptr && field.node->is_root();
    std::string value = (is_of_incident ? "i." : "t.") + field.name;
    if (field.type == Type::Boolean)
      value = "CASE " + value + " WHEN 1 THEN 'true' WHEN 0 THEN 'false' END";
    if (field.type == Type::Real) value = "rtrim(rtrim(" + value + ", '0'), '.')";
    return rows(fmt::format(
        "SELECT {} FROM {} t JOIN incident i USING (root_key) ORDER BY root_key{}", value,
        GetParam().rows.empty() ? source.node : fmt::format("({})", GetParam().rows),
        source.node == "incident" ? "" : ", node_key"));
  }

  const DataSource& source = catalog.at(GetParam().name);
};

TEST_P(EveryDataSource, DeliversWhatPlainSqlSeesInTheSamePackagesOnAnyThreads) {
  const std::string one_thread =
      extract(source.name, {.max_size = 7, .fields = {"*"}, .threads = 1});
  EXPECT_TRUE(extract(source.name, {.max_size = 7, .fields = {"*"}, .threads = 4}) == one_thread);
  Receiver(source, {.max_size = 7}).take(IncidentExtractor(store, {}));

  IncidentExtractor extractor(store, {.max_size = 1'000'000});
  const Method method = GetParam().method;
  const auto call = [&] {
    return method == nullptr ? extractor.extract(source) : (extractor.*method)();
  };
  const Package all = call().value();
  EXPECT_FALSE(call());
  EXPECT_FALSE(call());
  for (const Field& field : all.structure()) {
    EXPECT_FALSE(field.personal) << field.name;
    if (field.name == "record_mode" || field.name == "node_key") continue;
    std::string cells;
    const Column& column = all.column(field.name);
    for (std::size_t row = 0; row < all.size(); ++row) {
      cells += (row == 0 ? "" : "; ") + (column.is_null(row) ? "~" : to_string(column.value(row)));
    }
    EXPECT_TRUE(cells == as_sql_sees(field)) << field.name;
  }
}

INSTANTIATE_TEST_SUITE_P(
    Catalog, EveryDataSource,
    testing::Values(Source{"DS01", &IncidentExtractor::ex_ds01_incidents},
                    Source{"DS02", &IncidentExtractor::ex_ds02_persons},
                    Source{"DS03", &IncidentExtractor::ex_ds03_injuries},
                    Source{"DS04", &IncidentExtractor::ex_ds04_absences},
                    Source{"DS05", &IncidentExtractor::ex_ds05_releases},
                    Source{"DS06", &IncidentExtractor::ex_ds06_assets},
                    Source{"DS07", &IncidentExtractor::ex_ds07_investigations},
                    Source{"DS08", &IncidentExtractor::ex_ds08_causes},
                    Source{"DS09", &IncidentExtractor::ex_ds09_violations},
                    Source{"DS10", &IncidentExtractor::ex_ds10_actions},
                    Source{"DS11", &IncidentExtractor::ex_ds11_costs},
                    Source{"DS12", &IncidentExtractor::ex_ds12_osha_cases,
                           read_file(EHSX_SOURCE_DIR "/tests/support/osha_cases.sql")},
                    Source{"DS13", &IncidentExtractor::ex_ds13_attributes}, Source{"permit"},
                    Source{"training"},
                    Source{"ZSQL", nullptr,
                           "SELECT *, (SELECT count(*) FROM injury WHERE root_key = p.root_key AND "
                           "parent_key = p.node_key)"
                           " AS injuries FROM person p WHERE treatment IS NOT 'none'"},
                    Source{
                        "ZS01", nullptr,
                        "SELECT j.*, treatment, coalesce(severity, '?') AS text FROM injury j JOIN "
                        "incident USING (root_key)"
                        " JOIN person p ON p.root_key = j.root_key AND p.node_key = j.parent_key"}),
    [](const auto& test) { return test.param.name; });

// Against the SQLite store, which the test above holds against plain SQL.
class EveryStore : public CustomTest, public testing::WithParamInterface<Kind> {
 protected:
  void SetUp() override {
    if (needs_server(GetParam()) && !has_server()) GTEST_SKIP() << no_server;
    Transaction transaction(store);
    generate_incidents(transaction, 1200);
    transaction.commit();
    add_custom_rows();
    sql("UPDATE incident SET title = 'ÖLSPUR (ΟΔΟΣ)' || char(10) || '100%' WHERE root_key % 9 = 0;"
        "DELETE FROM hours_worked WHERE month > '2016-06'");
    tested = std::make_unique<TestedStore>(GetParam(), workspace);
    ours = std::make_unique<IncidentExtractor>(store, ExtractOptions());
    theirs = std::make_unique<IncidentExtractor>(tested->workspace.store(),
                                                 ExtractOptions{.threads = 3});
  }

  // An attached store has other keys, and so another order.
  std::vector<std::string> lines(const IncidentExtractor& snapshot, const DataSource& source,
                                 const ExtractOptions& options) const {
    std::vector<std::string> all;
    for (IncidentExtractor extractor(snapshot, options);
         const auto package = extractor.extract(source);) {
      if (!tested->is_attached()) all.emplace_back("a new package");
      for (std::size_t row = 0; row < package->size(); ++row) {
        std::string& line = all.emplace_back();
        for (const Field& field : package->structure()) {
          if (tested->is_attached() && field.name.ends_with("_key")) continue;
          const Value value = package->column(field.name).value(row);
          line += is_null(value) ? "~" : "," + to_string(value);
        }
      }
    }
    if (tested->is_attached()) std::ranges::sort(all);
    return all;
  }

  void expect_the_same(const std::string& name, const ExtractOptions& options) const {
    const std::vector<std::string> expected = lines(*ours, catalog.at(name), options);
    EXPECT_FALSE(expected.empty()) << name;
    EXPECT_TRUE(lines(*theirs, tested->catalog.at(name), options) == expected) << name;
  }

  std::unique_ptr<TestedStore> tested;
  std::unique_ptr<IncidentExtractor> ours;
  std::unique_ptr<IncidentExtractor> theirs;
};

TEST_P(EveryStore, DeliversEveryDataSourceAsSqliteDoes) {
  const IncidentExtractor one_thread(tested->workspace.store(), {.threads = 1});
  for (const DataSource* source : tested->catalog.search("*")) {
    // That one picks rows by their keys.
    if (source->name != "ZJOIN" || !tested->is_attached())
      expect_the_same(source->name, {.max_size = 7});
    if (!source->has_deltas()) continue;
    Receiver receiver(*source, {.max_size = 7});
    receiver.take(*theirs);
    EXPECT_TRUE(receiver.by_row == receiver.full_run(one_thread)) << source->name;
  }
}

TEST_P(EveryStore, SelectsAsSqliteDoes) {
  for (const std::vector<std::string>& selection : std::vector<std::vector<std::string>>{
           {"status=open", "status=void"},
           {"status!=closed", "occurred_on=2018-01-01..2019-06-30"},
           {"title=+lspur (οδος)+1*"},
           {"title I NP *E*"},
           {"title>S"},
           {"title E BT A Z"},
           {"occurred_on=2020-0*"},
           {"occurred_at=*T07:*"},
           {"occurred_at>2024-01-01T00:00:00Z"},
           {"injured_count=1*"},
           {"latitude<50.5"},
           {"significant=true"},
           {"closed_on!=*"},
           {"cost.amount>1000.5"},
           {"injury.body_part=hand", "injury.side=left", "person.treatment!=none"},
           {"training.course=*"},
           {"shift=late"}}) {
    SCOPED_TRACE(selection[0]);
    expect_the_same("DS03", {.select = parse_selection(selection)});
  }
  expect_the_same("ZSQL", {.select = parse_selection({"injuries>1"})});
  expect_the_same("MD02", {.select = parse_selection({"month<2016-03-01"})});
}

INSTANTIATE_TEST_SUITE_P(Kinds, EveryStore,
                         testing::Values(Kind::Postgres, Kind::AttachedSqlite,
                                         Kind::AttachedPostgres),
                         [](const auto& test) { return name_of(test.param); });

}  // namespace
}  // namespace ehsx::test
