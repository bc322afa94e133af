#include "warehouse/left_out.hpp"

namespace ehsx {

std::vector<LeftOut> read_left_out(SqliteConnection& warehouse) {
  std::vector<LeftOut> all;
  Query row = warehouse.query(R"(
    SELECT source, root_key, incident_id, message FROM ehsx_left_out
    WHERE ended_by = 0 ORDER BY root_key, source)");
  while (row.next()) {
    all.push_back({std::string(row.text(0)), row.integer(1), std::string(row.text(2)),
                   std::string(row.text(3))});
  }
  return all;
}

void update_left_out(SqliteConnection& warehouse, std::int64_t request,
                     const std::vector<LeftOut>& found) {
  warehouse.execute(R"(
    UPDATE ehsx_left_out AS l SET ended_by = ?1
    WHERE ended_by = 0 AND (
      source IN (SELECT source FROM ehsx_part WHERE request = ?1 AND replaces)
      OR EXISTS (SELECT 1 FROM ehsx_version
                 WHERE request = ?1 AND source = l.source AND root_key = l.root_key)))",
                    {request});
  for (const LeftOut& each : found) {
    warehouse.execute(R"(
      UPDATE ehsx_left_out SET ended_by = ?1
      WHERE ended_by = 0 AND root_key = ?2 AND source = ?3 AND since < ?1)",
                      {request, each.root_key, each.source});
    warehouse.execute(R"(
      INSERT INTO ehsx_left_out (source, root_key, incident_id, message, since)
      VALUES (?, ?, ?, ?, ?))",
                      {each.source, each.root_key, each.incident_id, each.message, request});
  }
}

}  // namespace ehsx
