// What every DataSource must do: built in, of a custom node, from SQL or from C++.
#include "ehsx/generate.hpp"
#include "tests/support/custom.hpp"
#include "tests/support/receiver.hpp"

namespace ehsx::test {
namespace {

using Method = std::optional<Package> (IncidentExtractor::*)();

struct Source {
  const char* name;
  Method method = nullptr;
  const char* rows = nullptr;  // a query that gives them, unless they are those of its node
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
        GetParam().rows == nullptr ? source.node : fmt::format("({})", GetParam().rows),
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
    if (field.name == "record_mode" || field.name == "node_key" || source.name == "DS12") continue;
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
                    Source{"DS12", &IncidentExtractor::ex_ds12_osha_cases},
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

}  // namespace
}  // namespace ehsx::test
