#include "warehouse/left_out.hpp"

#include <algorithm>

namespace ehsx {

std::vector<LeftOut> read_left_out(Database& warehouse) {
  std::vector<LeftOut> all;
  if (!warehouse.has_table("ehsx_left_out")) return all;
  for (Query row = warehouse.query(
           "SELECT source, root_key, incident_id, message FROM ehsx_left_out"
           " WHERE source IN (SELECT source FROM ehsx_target) ORDER BY root_key, source");
       row.next();) {
    all.push_back({std::string(row.text(0)), row.integer(1), std::string(row.text(2)),
                   std::string(row.text(3))});
  }
  return all;
}

void write_left_out(Database& warehouse, const std::vector<LeftOut>& all) {
  if (all.empty() && !warehouse.has_table("ehsx_left_out")) return;
  warehouse.run_script(
      "CREATE TABLE IF NOT EXISTS ehsx_left_out (source TEXT, root_key INTEGER, incident_id TEXT, "
      "message TEXT) STRICT;"
      "DELETE FROM ehsx_left_out");
  for (const LeftOut& each : all) {
    warehouse.execute("INSERT INTO ehsx_left_out VALUES (?, ?, ?, ?)",
                      {each.source, each.root_key, each.incident_id, each.message});
  }
}

void forget_arrivals(std::vector<LeftOut>& known, const std::string& source,
                     const Package& package) {
  const Column& column = package.columns()[Package::root_key];
  const std::span keys(reinterpret_cast<const Key*>(column.values().data()), package.size());
  std::erase_if(known, [&](const LeftOut& each) {
    return each.source == source && std::ranges::binary_search(keys, each.root_key);
  });
}

}  // namespace ehsx
