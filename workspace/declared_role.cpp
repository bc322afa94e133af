#include "workspace/declared_role.hpp"

#include <algorithm>

#include "base/fail.hpp"
#include "base/pattern.hpp"
#include "base/text.hpp"
#include "store/store_reader.hpp"

namespace ehsx {
namespace {

bool fits_any(const std::string& pattern, const std::vector<std::string>& names) {
  const Pattern wanted(pattern);
  return std::ranges::any_of(names, [&](const std::string& name) { return wanted.matches(name); });
}

void require_known_names(const TomlReader& file, const toml::table& role,
                         const RoleContext& context) {
  std::vector<std::string> sources;
  std::vector<std::string> personal;
  for (const DataSource* source : context.sources) {
    sources.push_back(source->name);
    for (const Field& field : source->structure(context.store.model())) {
      if (field.personal) personal.push_back(source->name + '.' + field.name);
      if (field.personal && field.node != nullptr) personal.push_back(field.path());
    }
  }
  for (const auto& [key, known] : {std::pair("sources", &sources), {"personal", &personal}}) {
    for (const std::string& pattern : file.texts_at(role, key)) {
      const bool fits = file.located(*role.get(key), [&, known = known] {
        return fits_any(pattern, *known) ||
               fits_any(pattern.substr(0, pattern.find('.')), context.faulty_sources);
      });
      if (!fits)
        file.refuse(*role.get(key),
                    fmt::format("{} fits none of {}", shown(pattern), join(*known)));
    }
  }
}

// A location need not have a row of its own: it may be known only as the parent of others, or from
// an incident. A store that has no location at all is still to be filled.
void require_known_locations(const Store& store, const std::vector<std::string>& locations) {
  const auto connection = open_reader(store);
  Connection& database = connection->sql();
  const std::string places = connection->layout().table("location");
  const std::string incidents = connection->layout().table("incident");
  const auto has = [&](const std::string& table, std::string_view condition, Arguments values) {
    return database.integer(fmt::format("SELECT 1 FROM {} AS t WHERE {} LIMIT 1", table, condition),
                            values) != 0;
  };
  for (const std::string& location : locations) {
    if (has(places, "? IN (location_id, parent_id)", {location}) ||
        has(incidents, "location_id = ?", {location}))
      continue;
    if (!has(places, "TRUE", {}) && !has(incidents, "location_id IS NOT NULL", {})) return;
    fail(ErrorCode::NotFound,
         "there is no location {}, and no incident names it; correct it, or add that location. "
         "'{}' lists them",
         shown(location), command("extract", {"MD01"}));
  }
}

}  // namespace

Role declared_role(const TomlReader& file, const std::string& name, const toml::node& definition,
                   const RoleContext& context) {
  const toml::table& table =
      file.table_of(definition, {"sources", "locations", "personal", "monitor", "operate"});
  Role role{.name = name, .personal = file.texts_at(table, "personal")};
  if (table.contains("sources")) role.sources = file.texts_at(table, "sources");
  if (table.contains("locations")) role.locations = file.texts_at(table, "locations");
  role.may_operate = file.flag_at(table, "operate");
  role.may_monitor = file.flag_at(table, "monitor") || role.may_operate;
  if (role.may_monitor && (role.locations || table.contains("sources"))) {
    file.refuse(table,
                "the queue and the error stack show all DataSources and locations, so a role with "
                "monitor or operate cannot be limited to some");
  }
  require_known_names(file, table, context);
  if (role.locations) {
    file.located(*table.get("locations"),
                 [&] { require_known_locations(context.store, *role.locations); });
  }
  return role;
}

}  // namespace ehsx
