#include "delivery/odata/entity_set.hpp"

#include <algorithm>
#include <array>
#include <cctype>

#include "base/fail.hpp"
#include "delivery/odata/query.hpp"
#include "extractors/authorisation.hpp"

namespace ehsx::odata {
namespace {

void authorise(const DataSource& source, const Model& model, const ExtractOptions& options) {
  require_authorised(Plan(source, model, options), options);
}

// One such fault in $metadata would make a strict client refuse the whole service.
void require_describable(const EntitySet& set) {
  const auto refuse = [&](const std::string& why) {
    throw Unsupported(Unsupported::feature,
                      fmt::format("{} is not in the feed, since {}", set.source->name, why));
  };
  const auto check_name = [&](const std::string& name) {
    if (std::isdigit(static_cast<unsigned char>(name.front())) != 0)
      refuse(fmt::format("a name in OData cannot begin with a digit, as {} does", name));
  };
  check_name(set.source->name);
  for (const Field& field : set.properties) {
    check_name(field.name);
    if (field.type == Type::Real && std::ranges::contains(set.key, field.name))
      refuse(fmt::format("a key in OData cannot be a real, as {} is", field.name));
  }
}

}  // namespace

EntitySet::EntitySet(const DataSource& of, const Model& model, const std::optional<Role>& role)
    : source(&of),
      properties(of.structure(model)),
      key(describe(of, model).key),
      tracks_changes(attempt([&] {
                       authorise(of, model, {.update_mode = UpdateMode::Init, .role = role});
                     }).has_value()) {
  authorise(of, model, {.role = role});
  properties.erase(properties.begin() + Package::record_mode);
  require_describable(*this);
}

std::vector<EntitySet> entity_sets(const Workspace& workspace, const std::optional<Role>& role) {
  const Model& model = workspace.store().model();
  std::vector<EntitySet> sets;
  for (const DataSource* source : workspace.catalog().without_faults().search("*")) {
    if (auto set = attempt([&] { return EntitySet(*source, model, role); }))
      sets.push_back(*std::move(set));
  }
  return sets;
}

void check_select(const EntitySet& set, const Model& model, const std::vector<std::string>& select,
                  const std::optional<Role>& role) {
  for (const std::string& name : select) {
    if (name == "*" || std::ranges::contains(set.properties, name, &Field::name)) continue;
    fail(ErrorCode::Usage, "$select: {} has no field {}; its fields are {}", set.source->name,
         shown(name), names_of(set.properties));
  }
  authorise(*set.source, model, {.fields = select, .role = role});
}

std::string_view edm_type(Type type) {
  constexpr std::array names{"String",  "Int64", "Double",        "Decimal",
                             "Boolean", "Date",  "DateTimeOffset"};
  return names.at(static_cast<std::size_t>(type));
}

}  // namespace ehsx::odata
