#include "extractors/plan.hpp"

#include <algorithm>
#include <cctype>

#include "bo/fail.hpp"
#include "bo/schema.hpp"

namespace ehsx {
namespace {

struct Offer {
  Field field;
  Origin origin;
};

Structure leading_fields() {
  return {{.name = "record_mode", .about = "U to insert or overwrite the row, D to delete it"},
          Model::standard().root().fields[root_key_index],
          {.name = "node_key", .type = Type::Integer, .about = "with root_key, the row's key"},
          incident_id_field()};
}

bool is_leading(std::string_view name) {
  static const Structure leading = leading_fields();
  return std::ranges::count(leading, name, &Field::name) > 0;
}

// Names become file names and keys in JSON.
void check_name(const DataSource& source, const std::string& name) {
  const auto fits = [](unsigned char c) { return std::isalnum(c) != 0 || c == '_'; };
  if (name.empty() || !std::ranges::all_of(name, fits)) {
    fail(ErrorCode::Usage, "DataSource {}: {} is not a name of letters, digits and underscores",
         shown(source.name), shown(name));
  }
}

std::vector<const Field*> copied_fields(const DataSource& source) {
  const Model& model = Model::standard();
  const Node& node = model.node(source.node);
  std::vector<const Field*> fields;
  const auto add = [&](const Field& field) {
    if (field.node != &node && field.node != node.parent && !field.node->is_root()) {
      fail(ErrorCode::Usage, "{}: a row of {} has no single {}.{}; compute it instead", source.name,
           node.name, field.node->name, field.name);
    }
    if (!is_leading(field.name) && std::ranges::count(fields, &field) == 0)
      fields.push_back(&field);
  };
  if (!node.is_root()) {
    add(model.field("occurred_on"));
    add(model.field("location_id"));
  }
  for (const std::string& path : source.fields) {
    if (path.ends_with(".*")) {
      std::ranges::for_each(model.node(path.substr(0, path.size() - 2)).fields, add);
    } else {
      add(model.field(path));
    }
  }
  return fields;
}

std::vector<Offer> offers_of(const DataSource& source) {
  check_name(source, source.name);
  if (!source.computed.empty() && !source.compute) {
    fail(ErrorCode::Usage, "{} has computed fields but no compute function", source.name);
  }
  std::vector<Offer> offers;
  const auto offer = [&](const Field& field, Origin origin) {
    check_name(source, field.name);
    const auto same_name = [&](const Offer& other) { return other.field.name == field.name; };
    if (is_leading(field.name) || std::ranges::any_of(offers, same_name)) {
      fail(ErrorCode::Usage, "{} has two fields named {}", source.name, field.name);
    }
    offers.push_back({field, origin});
  };
  for (const Field* field : copied_fields(source)) offer(*field, {.copied = field});
  for (std::size_t i = 0; i < source.computed.size(); ++i) {
    offer(source.computed[i].field, {.computed = i});
  }
  return offers;
}

std::vector<const Offer*> choose(const DataSource& source, const std::vector<Offer>& offers,
                                 const std::vector<std::string>& names) {
  std::vector<const Offer*> chosen;
  for (const std::string& name : names.empty() ? std::vector<std::string>{"*"} : names) {
    bool known = name == "*" || is_leading(name);
    for (const Offer& offer : offers) {
      if (name == "*" ? offer.field.personal : offer.field.name != name) continue;
      known = true;
      if (std::ranges::count(chosen, &offer) == 0) chosen.push_back(&offer);
    }
    if (!known) {
      fail(ErrorCode::Usage, "{} has no field {}; its fields are {}", source.name, shown(name),
           names_of(source.structure()));
    }
  }
  return chosen;
}

void add_paths(Reads& reads, const std::vector<std::string>& paths) {
  const Model& model = Model::standard();
  for (const std::string& path : paths) {
    if (const Node* node = model.find(path)) {
      reads.add(*node);
    } else {
      reads.add(model.field(path));
    }
  }
}

}  // namespace

Structure DataSource::structure() const {
  Structure all = leading_fields();
  for (const Offer& offer : offers_of(*this)) all.push_back(offer.field);
  return all;
}

Plan::Plan(DataSource definition, const std::vector<std::string>& fields)
    : source(std::move(definition)), node(&Model::standard().node(source.node)) {
  reads.add(*node);
  reads.add(incident_id_field());
  add_paths(reads, source.reads);
  for (const ComputedField& computed : source.computed) add_paths(skipped, computed.reads);

  Structure chosen = leading_fields();
  const std::vector<Offer> offers = offers_of(source);
  for (const Offer* offer : choose(source, offers, fields)) {
    chosen.push_back(offer->field);
    origins.push_back(offer->origin);
    if (offer->origin.copied != nullptr) {
      reads.add(*offer->origin.copied);
    } else {
      add_paths(reads, source.computed[offer->origin.computed].reads);
    }
  }
  structure = std::make_shared<const Structure>(std::move(chosen));
}

}  // namespace ehsx
