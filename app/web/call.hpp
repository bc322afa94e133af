// One call of the API, and the table of all that there are.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "app/command.hpp"
#include "app/views/json.hpp"
#include "ehsx/dashboard.hpp"
#include "ehsx/warehouse.hpp"

namespace ehsx::app {

struct Call {
  // Sets the targets of `parameters`, whose names are those of the command line without the dashes
  // and in small letters. Any other argument is an Error.
  void read(const std::vector<Parameter>& parameters) const;
  // Likewise, with `offset` and `limit`. The page that it returns has one item more than was asked
  // for, which paged() takes as a sign that there are more.
  Page read_paged(std::vector<Parameter> parameters = {}) const;

  Workspace workspace;
  Dashboard& dashboard;  // lasts from call to call
  std::optional<Role> role;
  std::int64_t number = 0;  // in the path
  std::multimap<std::string, std::string> arguments;
};

// Of `items`, which start at the page's offset; and of `all`, which start at the first.
Json paged(Json items, Page page);
Json page_of(const Json& all, Page page);

struct Reply {
  Reply(Json document) : json(std::move(document)) {}
  Reply(Package rows);

  Json json;
  std::optional<std::string> workbook;  // in its place
};

// What a role needs for a call, beyond the DataSources and fields that the call then asks for.
enum class Need { Nothing, Monitor, Operate, Reports, History };
bool is_met(Need need, const std::optional<Role>& role);

struct Route {
  bool is_post;
  std::string path;  // after /api/, as a regular expression with at most one group, for a number
  Need need;
  std::function<Reply(const Call&)> answer;
};

std::vector<Route> caller_routes();
std::vector<Route> checker_routes();
std::vector<Route> incident_routes();
std::vector<Route> queue_routes();
std::vector<Route> warehouse_routes();

}  // namespace ehsx::app
