// Two incidents and a warehouse for them, with short ways to change the one and look at the other.
#pragma once

#include <string>

#include "ehsx/warehouse.hpp"
#include "tests/support/fixture.hpp"

namespace ehsx::test {

class Loading : public WorkspaceTest {
 protected:
  explicit Loading(const std::string& settings = {}) : WorkspaceTest(settings) {
    sql("INSERT INTO location (location_id) VALUES ('ULM'), ('OHIO');"
        "INSERT INTO incident (incident_id, location_id, occurred_on, type) VALUES"
        " ('A', 'ULM', '2024-03-01', 'fire'), ('B', 'OHIO', '2024-04-01', 'fire');"
        "INSERT INTO person (root_key, node_key, name) VALUES (1, 1, 'Made Up'), (2, 1, NULL);"
        "INSERT INTO injury (root_key, node_key, parent_key, body_part) VALUES (1, 1, 1, 'hand'), "
        "(2, 1, 1, 'knee')");
  }

  std::string loaded(const std::string& select) const {
    return Sql(folder / "warehouse.db").rows(select);
  }
  std::string titles() const { return loaded("SELECT incident_id, title FROM ds01"); }
  std::string parts() const { return loaded("SELECT incident_id, body_part FROM ds03"); }
  void title(const std::string& id, const std::string& text) {
    sql(fmt::format("UPDATE incident SET title = '{}' WHERE incident_id = '{}'", text, id));
  }
  void hurt_a(const std::string& part) {
    sql(fmt::format("UPDATE injury SET body_part = '{}' WHERE root_key = 1", part));
  }

  // As "1 loaded, 1 new, 0 still".
  static std::string told(const LoadReport& report) {
    return fmt::format("{} loaded, {} new, {} still",
                       report.requests.empty() ? 0 : report.requests.back().loaded,
                       report.newly_held, report.still_held);
  }
  std::string load(OnError on_error = OnError::Green) {
    return told(warehouse.load({.on_error = on_error}));
  }
  std::string faults() {
    std::string text;
    for (const Fault& fault : warehouse.faults()) text += to_string(fault) + '\n';
    return text;
  }
  std::string differences() {
    std::string text;
    const Verification found = warehouse.verify();
    for (const auto& each : found.incidents)
      text += fmt::format("{} {}; ", each.incident_id, to_string(each.cause));
    for (const auto& [table, cause] : found.tables)
      text += fmt::format("{} {}; ", table, to_string(cause));
    return text;
  }

  Warehouse warehouse{workspace};
};

}  // namespace ehsx::test
