#include "extractors/plan.hpp"

#include <algorithm>

#include "base/fail.hpp"
#include "base/text.hpp"
#include "extractors/generic/generic_rows.hpp"

namespace ehsx {
namespace {

std::vector<const Offer*> choose(const Plan& plan, const std::vector<Offer>& offers,
                                 const std::vector<std::string>& names) {
  const Structure all = plan.source.structure(*plan.model);
  std::vector<const Offer*> chosen;
  for (const Offer& offer : offers) {
    if (offer.is_key) chosen.push_back(&offer);
  }
  for (const std::string& name : names.empty() ? std::vector<std::string>{"*"} : names) {
    if (name != "*" && !std::ranges::contains(all, name, &Field::name)) {
      fail(ErrorCode::Usage, "{} has no field {}; its fields are {}", plan.source.name, shown(name),
           names_of(all));
    }
    for (const Offer& offer : offers) {
      const bool is_meant = name == "*" ? !offer.field.personal : offer.field.name == name;
      if (is_meant && !offer.hidden && !std::ranges::contains(chosen, &offer))
        chosen.push_back(&offer);
    }
  }
  return chosen;
}

void add_paths(Reads& reads, const Model& model, const std::vector<std::string>& paths) {
  for (const std::string& path : paths) {
    if (const Node* node = model.find(path)) {
      reads.add(*node);
      continue;
    }
    for (const Field* field : fields_at(model, path)) reads.add(*field);
  }
}

void require_mode(const DataSource& source, UpdateMode mode) {
  if (!source.has_deltas() && (mode != UpdateMode::Full || source.message_type)) {
    fail(ErrorCode::Usage, "{} is full-only, since {}", source.name,
         source.generic->full_only_because);
  }
  if (mode == UpdateMode::Delta && source.message_type && !source.message_type->active) {
    fail(ErrorCode::Conflict,
         "message type {} is switched off, so {} has no deltas; no change is lost meanwhile",
         source.message_type->name, source.name);
  }
}

// Of all that rows are made from: which rows there are, and what the message type lists.
Reads pointed_to(const Plan& plan, const Reads& all) {
  const DataSource& source = plan.source;
  Reads pointed;
  for (const Node* node : all.nodes()) pointed.add(*node);
  add_paths(pointed, *plan.model, {"incident_id"});
  add_paths(pointed, *plan.model, source.generic ? source.generic->decisive : source.reads);
  add_paths(pointed, *plan.model, source.message_type->fields);
  return pointed;
}

}  // namespace

Plan::Plan(DataSource definition, const Model& of, const ExtractOptions& options)
    : source(std::move(definition)),
      model(&of),
      node(source.has_deltas() ? &of.node(source.node) : nullptr) {
  const std::vector<Offer> offers = offers_of(source, of);
  require_mode(source, options.update_mode);
  if (node != nullptr) add_paths(reads, of, {source.node, "incident_id"});
  add_paths(reads, of, source.reads);
  for (const ComputedField& computed : source.computed) add_paths(skipped, of, computed.reads);

  Structure chosen = leading_fields(source, of);
  for (const Offer* offer : choose(*this, offers, options.fields)) {
    chosen.push_back(offer->field);
    origins.push_back(offer->origin);
    if (offer->origin.copied != nullptr) {
      reads.add(*offer->origin.copied);
    } else if (offer->origin.queried == nullptr) {
      const ComputedField& computed = source.computed[offer->origin.computed];
      add_paths(reads, of, computed.reads);
      if (!computed.version.empty())
        source.version += fmt::format("+{}:{}", computed.field.name, computed.version);
    }
  }
  structure = std::make_shared<const Structure>(std::move(chosen));
  filter = std::make_shared<const Filter>(options.select, source, of);

  Reads of_query;
  if (source.generic) {
    for (const Field* field : source.generic->reads.fields()) of_query.add(of.field(field->path()));
  }
  interest = {reads, filter->reads(), filter->tests_own_columns()};
  interest.watched.add(of_query);
  if (source.message_type) interest.watched = pointed_to(*this, interest.watched);
  if (filter->tests_own_columns()) interest.selected.add(of_query);
}

Reads Plan::dependencies() const {
  Reads all = reads;
  all.add(interest.watched);
  all.add(interest.selected);
  return all;
}

std::vector<std::string> Plan::base_tables() const {
  std::vector<std::string> tables;
  for (const Reads* some : {&reads, &filter->reads()}) {
    for (const Node* each : some->nodes()) add_once(tables, each->name);
  }
  if (source.generic) {
    for (const std::string& table : source.generic->base_tables) add_once(tables, table);
  }
  return tables;
}

}  // namespace ehsx
