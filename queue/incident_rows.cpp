// One incident, through the DataSource of each node, so that a role gets what it would get from
// those.
#include "bo/fail.hpp"
#include "ehsx/workspace.hpp"
#include "extractors/declared.hpp"

namespace ehsx {

std::vector<std::pair<const Node*, Package>> Workspace::incident(
    const std::string& incident_id, const std::vector<std::string>& personal,
    const std::optional<Role>& role) const {
  const Model& model = store().model();
  const IncidentExtractor snapshot(store(), {.threads = 1});
  std::vector<std::pair<const Node*, Package>> found;
  for (const Node& node : model.nodes()) {
    if (role && !node.is_root() && !role->may_see(node.fields.front())) continue;
    ExtractOptions options{
        .select = {{.field = "incident_id", .low = incident_id}}, .fields = {"*"}, .role = role};
    for (const std::string& path : personal) {
      if (const Field& field = model.field(path); field.node == &node)
        options.fields.push_back(field.name);
    }
    auto rows = IncidentExtractor(snapshot, options).extract(catalog().at(node.source));
    if (!rows && node.is_root())
      fail(ErrorCode::NotFound, "there is no incident {}", shown(incident_id));
    if (rows) found.emplace_back(&node, *std::move(rows));
  }
  return found;
}

}  // namespace ehsx
