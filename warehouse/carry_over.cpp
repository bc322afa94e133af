#include "warehouse/carry_over.hpp"

#include <algorithm>
#include <string>
#include <vector>

#include "base/fail.hpp"
#include "warehouse/stack.hpp"

namespace ehsx {

void carry_over_edits(SqliteConnection& warehouse, const Dso& before, const Dso& dso,
                      std::int64_t request) {
  const std::vector<std::string> common = common_fields(before.structure, dso.structure);
  std::vector<std::int64_t> ended;
  Query edit = warehouse.query(R"(
    SELECT rowid, field, root_key, node_key, incident_id, old_value, new_value
    FROM ehsx_intervention WHERE ended_by = 0 AND source = ? ORDER BY rowid)",
                               {dso.source});
  while (edit.next()) {
    throw_if_interrupted();
    const auto is_made_again = [&] {
      return warehouse.execute(
                 dso.sql(R"(
          UPDATE {init} SET {field} = ?5
                   WHERE root_key = ?1 AND node_key = ?2 AND incident_id = ?3 AND {field} IS ?4)",
                         fmt::arg("field", sql_name(edit.text(1)))),
                 {edit.value(2), edit.value(3), edit.value(4), edit.value(5), edit.value(6)}) > 0;
    };
    if (!std::ranges::contains(common, edit.text(1)) || !is_made_again())
      ended.push_back(edit.integer(0));
  }
  for (const std::int64_t row : ended)
    warehouse.execute("UPDATE ehsx_intervention SET ended_by = ? WHERE rowid = ?", {request, row});
}

void carry_over_rows(SqliteConnection& warehouse, const Dso& before, const Dso& dso,
                     std::int64_t request, bool has_same_keys) {
  if (before.is_of_root != dso.is_of_root || !has_touched(warehouse)) return;
  std::vector<std::string> fields = common_fields(before.structure, dso.structure);
  std::erase(fields, "root_key");
  const std::string_view by_key = "ehsx_touched AS k CROSS JOIN {active} AS t USING (root_key)";
  const std::string_view by_id = R"({active} AS t CROSS JOIN (
      SELECT incident_id, max(root_key) AS root_key FROM ehsx_version
      WHERE taken_by = 0 GROUP BY incident_id) AS k USING (incident_id))";
  warehouse.execute(dso.sql(
      "INSERT OR IGNORE INTO {init} (root_key, {columns}) SELECT k.root_key, {values} FROM {rows}",
      fmt::arg("columns", join(fields, ", ", sql_name)),
      fmt::arg("values", join(fields, ", ", [](auto& name) { return "t." + sql_name(name); })),
      fmt::arg("rows", dso.sql(has_same_keys ? by_key : by_id))));
  // Where the init has no rows of such an incident, a version without rows deletes the old ones.
  warehouse.execute(dso.sql(R"(
    INSERT OR IGNORE INTO ehsx_version (request, source, root_key, incident_id)
    SELECT ?1, ?2, root_key, coalesce((
        SELECT incident_id FROM ehsx_version
        WHERE request = ?1 AND source IN (SELECT source FROM ehsx_part WHERE request = ?1)
          AND root_key = t.root_key), incident_id)
    FROM {init} AS t WHERE root_key IN ehsx_touched GROUP BY root_key)"),
                    {request, dso.source});
}

}  // namespace ehsx
