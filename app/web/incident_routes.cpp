#include <ranges>

#include "app/arguments.hpp"
#include "app/change_list.hpp"
#include "app/web/call.hpp"
#include "base/fail.hpp"

namespace ehsx::app {
namespace {

struct InModelOrder {
  bool operator()(const Node* a, const Node* b) const { return a->index < b->index; }
};
using NodeRows = std::map<const Node*, Json, InModelOrder>;

// With the rows below it.
Json tree_of(const Node& node, const Json& row, const NodeRows& all) {
  Json tree{{"node", node.name},
            {"node_key", row["node_key"]},
            {"fields", Json::object()},
            {"children", Json::array()}};
  for (const Field& field : std::span(node.fields).subspan(node.key_count)) {
    if (row.contains(field.name)) tree["fields"][field.name] = row[field.name];
  }
  for (const auto& [child, rows] : all) {
    // Where a role does not have the node between, its children stand below the incident.
    const bool stands_here = child->parent == &node ||
                             (node.is_root() && !child->is_root() && !all.contains(child->parent));
    if (!stands_here) continue;
    for (const Json& below : rows) {
      if (node.is_root() || below["parent_key"] == row["node_key"])
        tree["children"].push_back(tree_of(*child, below, all));
    }
  }
  return tree;
}

Reply incident(const Call& call) {
  std::string id;
  std::vector<std::string> personal;
  call.read({mandatory({"id", &id}), {"personal", &personal}});
  NodeRows all;
  for (const auto& [node, rows] :
       call.workspace.incident(id, names_in("personal", personal), call.role)) {
    all[node] =
        rows_json(rows, {std::from_range, std::views::transform(rows.structure(), &Field::name)});
  }
  const Node& root = call.workspace.store().model().root();
  return tree_of(root, all.at(&root).at(0), all);
}

// The newest first.
Reply history(const Call& call) {
  ChangeFilter filter;
  const Page page =
      call.read_paged({mandatory({"id", &filter.incident_id}), {"personal", &filter.personal}});
  filter.personal = names_in("personal", filter.personal);
  for (const std::string& path : filter.personal) {
    const Field& field = call.workspace.store().model().field(path);
    if (call.role && !call.role->may_see(field)) {
      fail(ErrorCode::Forbidden, "role {} may not see {}", shown(call.role->name), path);
    }
  }
  Json all = Json::array();
  read_changes(call.workspace.store(), filter, [&](const ChangeDocument& document) {
    if (!call.role || call.role->may_see(document.node->fields.front()))
      all.push_back(change_json(document));
  });
  std::ranges::reverse(all);
  return page_of(all, page);
}

}  // namespace

std::vector<Route> incident_routes() {
  return {{false, "incident", Need::Nothing, incident},
          {false, "incident/history", Need::History, history}};
}

}  // namespace ehsx::app
