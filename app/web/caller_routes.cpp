#include "app/web/call.hpp"

namespace ehsx::app {
namespace {

Reply me(const Call& call) {
  call.read({});
  Json personal = Json::array();
  for (const Node& node : call.workspace.store().model().nodes()) {
    for (const Field& field : node.fields) {
      if (field.personal && (!call.role || call.role->may_see(field)))
        personal.push_back(field.path());
    }
  }
  return Json{
      {"workspace", std::filesystem::canonical(call.workspace.folder()).filename().string()},
      {"role", call.role ? Json(call.role->name) : Json()},
      {"may",
       {{"monitor", is_met(Need::Monitor, call.role)},
        {"operate", is_met(Need::Operate, call.role)},
        {"reports", is_met(Need::Reports, call.role)},
        {"history", is_met(Need::History, call.role)}}},
      {"personal", personal}};
}

}  // namespace

std::vector<Route> caller_routes() { return {{false, "me", Need::Nothing, me}}; }

}  // namespace ehsx::app
