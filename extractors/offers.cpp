#include "extractors/offers.hpp"

#include <algorithm>
#include <array>

#include "base/fail.hpp"
#include "base/text.hpp"
#include "extractors/generic/generic_rows.hpp"
#include "store/schema.hpp"

namespace ehsx {
namespace {

// Names become file names and keys in JSON.
void check_name(const DataSource& source, const std::string& name) {
  if (is_name(name)) return;
  fail(ErrorCode::Usage, "DataSource {}: {} is not a name of letters, digits and underscores{}",
       shown(source.name), shown(name),
       source.generic && name != source.name ? "; give it one with AS" : "");
}

std::vector<const Field*> copied_fields(const DataSource& source, const Model& model,
                                        const Structure& leading) {
  const Node& node = model.node(source.node);
  std::vector<const Field*> fields;
  const auto add = [&](const Field* field) {
    if (field->node != &node && field->node != node.parent && !field->node->is_root()) {
      fail(ErrorCode::Usage, "{}: a row of {} has no single {}; compute it instead", source.name,
           node.name, field->path());
    }
    if (!std::ranges::contains(leading, field->name, &Field::name) &&
        !std::ranges::contains(fields, field)) {
      fields.push_back(field);
    }
  };
  if (!node.is_root()) {
    add(&model.field("occurred_on"));
    add(&model.field("location_id"));
  }
  for (const std::string& path : source.fields) std::ranges::for_each(fields_at(model, path), add);
  return fields;
}

Offer& offer_named(const DataSource& source, std::vector<Offer>& offers, const std::string& name) {
  const auto name_of = [](const Offer& offer) { return offer.field.name; };
  const auto found = std::ranges::find(offers, name, name_of);
  if (found != offers.end()) return *found;
  fail(ErrorCode::Usage, "{} cannot hide {}; it can hide {}", source.name, shown(name),
       join(offers, ", ", name_of));
}

void put_key_first(const DataSource& source, std::vector<Offer>& offers) {
  const std::vector<std::string>& key = source.generic->key;
  std::ranges::stable_sort(
      offers, {}, [&](const Offer& offer) { return std::ranges::find(key, offer.field.name); });
  for (Offer& offer : offers) {
    offer.is_key = std::ranges::contains(key, offer.field.name);
    if (offer.is_key && (offer.hidden || offer.field.personal)) {
      fail(ErrorCode::Usage,
           "{}: {} is in its key, so it can be neither hidden nor personal. If it is computed, and "
           "only the query makes it personal, say which columns are: personal = []",
           source.name, offer.field.name);
    }
  }
}

}  // namespace

std::vector<const Field*> fields_at(const Model& model, const std::string& path) {
  if (!path.ends_with(".*")) return {&model.field(path)};
  std::vector<const Field*> fields;
  for (const Field& field : model.node(path.substr(0, path.size() - 2)).fields)
    fields.push_back(&field);
  return fields;
}

Structure leading_fields(const DataSource& source, const Model& model) {
  Structure leading{
      {.name = "record_mode", .about = "U to insert or overwrite the row, D to delete it"}};
  if (source.has_deltas()) {
    leading.insert(
        leading.end(),
        {model.root().fields[root_key_index],
         {.name = "node_key", .type = Type::Integer, .about = "with root_key, the row's key"},
         model.field("incident_id")});
  }
  for (Field& field : leading) field.required = true;
  return leading;
}

std::vector<Offer> offers_of(const DataSource& source, const Model& model) {
  check_name(source, source.name);
  if (!source.computed.empty() && !source.compute) {
    fail(ErrorCode::Usage, "{} has computed fields but no compute function", source.name);
  }
  if (source.generic ? source.compute != nullptr : !source.has_deltas()) {
    fail(ErrorCode::Usage, "{} needs a node, and cannot both be generic and compute", source.name);
  }
  const Structure leading = leading_fields(source, model);
  std::vector<Offer> offers;
  const auto offer = [&](const Field& field, Origin origin) {
    check_name(source, field.name);
    const auto same_name = [&](const Offer& other) { return other.field.name == field.name; };
    if (std::ranges::contains(leading, field.name, &Field::name) ||
        std::ranges::any_of(offers, same_name)) {
      fail(ErrorCode::Usage, "{} has two fields named {}", source.name, field.name);
    }
    offers.push_back({field, origin});
  };
  if (source.has_deltas()) {
    for (const Field* field : copied_fields(source, model, leading))
      offer(*field, {.copied = field});
  }
  for (std::size_t i = 0; i < source.computed.size(); ++i)
    offer(source.computed[i].field, {.computed = i});
  if (source.generic) {
    for (const GenericRows::Column& column : source.generic->columns)
      offer(column.field, {.queried = &column.field});
  }
  for (const std::string& name : source.hidden) offer_named(source, offers, name).hidden = true;
  if (!source.has_deltas()) put_key_first(source, offers);
  return offers;
}

// A bare name is first of all a generic column. Those of built-in
// DataSources stand behind the incident's fields: in DS07, `status` is the incident's.
const Field& field_meant(const DataSource& source, const Model& model, std::string_view name) {
  if (source.generic) {
    for (const GenericRows::Column& column : source.generic->columns) {
      if (column.field.name != name) continue;
      return source.has_deltas() && column.shows.starts_with("incident.")
                 ? model.field(column.shows)
                 : column.field;
    }
  }
  if (!source.has_deltas()) {
    fail(ErrorCode::Usage, "{} has no field {} to select on; its fields are {}", source.name,
         shown(name), names_of(source.structure(model)));
  }
  const Field* const own = model.node(source.node).find(name);
  if (own == nullptr || model.root().find(name) != nullptr) return model.field(name);
  const auto name_of = [](const ComputedField& computed) { return computed.field.name; };
  if (!std::ranges::contains(source.computed, name, name_of)) return *own;
  fail(ErrorCode::Usage,
       "{} works out its {}, so that cannot be selected on. What the store has is {}", source.name,
       name, own->path());
}

bool is_selectable(const DataSource& source, const Model& model, const Field& field) {
  const auto means_it = [&](const std::string& name) {
    return &field_meant(source, model, name) == &field;
  };
  if (source.selectable) return std::ranges::any_of(*source.selectable, means_it);
  return std::ranges::none_of(offers_of(source, model), [&](const Offer& offer) {
    return offer.hidden && (offer.origin.copied == &field ||
                            (offer.origin.queried != nullptr && means_it(offer.field.name)));
  });
}

const Field& selection_field(const DataSource& source, const Model& model, std::string_view name) {
  const Field& field = field_meant(source, model, name);
  if (is_selectable(source, model, field)) return field;
  if (!source.selectable)
    fail(ErrorCode::Usage, "{} hides {}, so it cannot be selected on", source.name, name);
  fail(ErrorCode::Usage, "{} cannot be selected on {}; its selection fields are: {}", source.name,
       name, source.selectable->empty() ? "none" : join(*source.selectable));
}

}  // namespace ehsx
