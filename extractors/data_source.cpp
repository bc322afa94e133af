// What a DataSource tells of itself.
#include "ehsx/data_source.hpp"

#include <algorithm>
#include <array>

#include "extractors/generic/generic_rows.hpp"
#include "extractors/plan.hpp"

namespace ehsx {

Structure DataSource::structure(const Model& model) const {
  Structure all = leading_fields(*this, model);
  for (const Offer& offer : offers_of(*this, model)) {
    if (!offer.hidden) all.push_back(offer.field);
  }
  return all;
}

std::string_view to_string(SourceKind kind) {
  constexpr std::array names{"transaction", "attributes", "texts", "hierarchy"};
  return names.at(static_cast<std::size_t>(kind));
}

SourceInfo describe(const DataSource& source, const Model& model) {
  SourceInfo info{.key = {"root_key", "node_key"}};
  for (const Field& field : leading_fields(source, model)) {
    info.fields.push_back(
        {field, field.node != nullptr && is_selectable(source, model, model.field(field.name))});
  }
  for (const Offer& offer : offers_of(source, model)) {
    const Field* selected = offer.origin.copied;
    if (offer.origin.queried != nullptr) selected = &field_meant(source, model, offer.field.name);
    info.fields.push_back({offer.field,
                           selected != nullptr && is_selectable(source, model, *selected),
                           offer.hidden});
  }
  for (const std::string& name : source.selectable.value_or(std::vector<std::string>())) {
    static_cast<void>(selection_field(source, model, name));
  }
  info.base_tables = Plan(source, model, {}).base_tables();
  if (!source.has_deltas()) {
    info.key = source.generic->key;
    info.full_only_because = source.generic->full_only_because;
    for (const GenericRows::Column& column : source.generic->columns) {
      if (column.is_unplaced && !std::ranges::contains(source.hidden, column.field.name))
        info.unplaced.push_back(column.field.name);
    }
  }
  return info;
}

}  // namespace ehsx
