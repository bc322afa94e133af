// A workspace with one of each kind of extension, for the suites that every DataSource must pass.
#pragma once

#include "tests/support/fixture.hpp"

namespace ehsx::test {

inline constexpr const char* custom_settings = R"(
[node.incident]
fields = [{ name = "shift" }]

[node.permit]
parent = "incident"
fields = [{ name = "number" }, { name = "valid_until", type = "date" }]

[node.training]
parent = "person"
fields = [{ name = "course" }]

[source.ZSQL]
row_node = "person"
types = { injuries = "integer" }
sql = """
SELECT p.root_key, p.node_key, p.treatment, count(j.node_key) AS injuries
FROM person p LEFT JOIN injury j ON j.root_key = p.root_key AND j.parent_key = p.node_key
WHERE p.treatment IS NOT 'none' GROUP BY p.root_key, p.node_key"""

[source.ZJOIN]
row_node = "cost"
sql = """
SELECT c.root_key, c.node_key, c.amount FROM cost c
WHERE EXISTS (SELECT 1 FROM cost JOIN violation USING (root_key, currency) WHERE root_key = c.root_key)
   OR c.node_key = 1"""
)";

// Computes from two nodes, copies from a parent, and leaves rows out.
inline DataSource computed_source() {
  const Model& model = Model::standard();
  return {.name = "ZS01",
          .node = "injury",
          .fields = {"person.treatment", "injury.side"},
          .reads = {"injury.body_part", "severity"},
          .computed = {{{"text"}}},
          .compute = [&part = model.field("injury.body_part"), &severity = model.field("severity")](
                         const RowView& injury, std::span<Value> values) {
            values[0] = std::string(injury.get<std::string_view>(severity).value_or("?"));
            return injury.get<std::string_view>(part) != "x";
          }};
}

class CustomTest : public WorkspaceTest {
 protected:
  CustomTest() : WorkspaceTest(custom_settings) { catalog.add(computed_source()); }

  void add_custom_rows() {
    sql("UPDATE incident SET shift = iif(root_key % 2, 'early', 'late') WHERE root_key % 3;"
        "INSERT INTO permit SELECT root_key, 1, 'P' || root_key, occurred_on FROM incident WHERE "
        "root_key % 2;"
        "INSERT INTO training SELECT root_key, node_key, node_key, job_title FROM person");
  }
};

}  // namespace ehsx::test
