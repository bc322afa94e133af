#include "store/hierarchy.hpp"

#include <algorithm>
#include <set>

#include "base/fail.hpp"

namespace ehsx {

Hierarchy::Hierarchy(Connection& database, const std::string& table) {
  for (Query row = database.query("SELECT location_id, parent_id, name FROM " + table + " AS t");
       row.next();) {
    const std::string id(row.text(0));
    locations_[id] = {id, row.optional_text(1), row.optional_text(2)};
  }
  for (auto& [id, location] : locations_) {
    const auto parent =
        location.parent_id ? locations_.find(*location.parent_id) : locations_.end();
    if (parent == locations_.end()) continue;
    location.parent = &parent->second;
    parent->second.children.push_back(&location);
  }
  for (auto& [id, location] : locations_) settle(location);
}

// Climbs to a place that has its level, and hands levels down from there.
void Hierarchy::settle(Location& location) {
  std::vector<const Location*> path;
  std::set<const Location*> seen;
  for (const Location* at = &location; at != nullptr && at->level == 0; at = at->parent) {
    path.push_back(at);
    if (seen.insert(at).second) continue;
    path.erase(path.begin(), std::ranges::find(path, at));
    fail(ErrorCode::BadData, "the locations form a cycle: {}; correct one parent_id",
         join(path, " is below ", [](const Location* each) { return shown(each->location_id); }));
  }
  for (; !path.empty(); path.pop_back()) {
    Location& below = locations_.at(path.back()->location_id);
    below.level = below.parent == nullptr ? 1 : below.parent->level + 1;
    below.top = below.parent == nullptr ? &below : below.parent->top;
  }
}

std::vector<std::string> with_all_below(Connection& database, const std::string& table,
                                        const std::vector<std::string>& locations) {
  std::multimap<std::string, std::string> children;
  for (Query row = database.query("SELECT parent_id, location_id FROM " + table +
                                  " AS t WHERE parent_id IS NOT NULL");
       row.next();) {
    children.emplace(row.text(0), row.text(1));
  }
  std::vector<std::string> found = locations;
  for (std::size_t next = 0; next < found.size(); ++next) {
    while (auto child = children.extract(found[next])) found.push_back(std::move(child.mapped()));
  }
  return found;
}

}  // namespace ehsx
