#include "import/incident_writer.hpp"

#include <algorithm>

#include "base/fail.hpp"
#include "import/snapshot.hpp"
#include "store/store_writer.hpp"

namespace ehsx {
namespace {

// The rules below a root do not count: without its root, an incident's children are left alone.
bool makes_rows_of(const Rule& rule, const Node& node) {
  const auto makes_them = [&](const Rule& nested) { return nested.node == &node; };
  return rule.node == &node ||
         (!rule.node->is_root() && std::ranges::any_of(rule.children, makes_them));
}

bool has_root(const Mapped& mapped) { return mapped.rows.front().rule->node->is_root(); }

std::vector<const Field*> root_fields_of(const Layout& layout) {
  std::set<const Field*> fields;
  for (const Binding& binding : layout.bindings) {
    if (!binding.part.holds_roots()) continue;
    for (const Mapping& each : binding.part.rule->mappings) {
      if (!each.field->is(source_field())) fields.insert(each.field);
    }
  }
  return {fields.begin(), fields.end()};
}

}  // namespace

IncidentWriter::IncidentWriter(Transaction& transaction, const Layout& layout,
                               const ImportOptions& options, const Problems& rejected, Scope& scope,
                               ImportReport& report)
    : transaction_(transaction),
      store_(store_of(transaction)),
      layout_(layout),
      options_(options),
      scope_(scope),
      report_(report),
      set_aside_(rejected.incident_ids()),
      root_fields_(root_fields_of(layout)),
      corrections_(store_, log_of(store_)->newest_number()),
      bulk_(store_),
      lone_roots_(transaction, bulk_),
      predecessors_(root_fields_),
      accidents_(options, report),
      has_past_(latest_import_of(store_, report.source) != 0) {
  for (const Binding& binding : layout.bindings) {
    if (rejected.has_nameless_row(binding.sheet)) nameless_.insert(&binding.sheet);
    if (binding.part.rule) note_rules(*binding.part.rule);
  }
}

void IncidentWriter::note_rules(const Rule& rule) {
  if (!rule.node->is_root()) rules_[rule.node].push_back(&rule);
  for (const Rule& child : rule.children) note_rules(child);
}

void IncidentWriter::complete_root(Mapped& mapped) const {
  Draft& root = mapped.rows.front();
  root.values[incident_id_field().index] = mapped.incident_id;
  root.values[source_field().index] = owner_of(root);
}

bool IncidentWriter::must_wait(Mapped& mapped) {
  compared_.reset();
  if (!has_past_) return false;
  if (rules_.empty()) {
    complete_root(mapped);
    compared_ = lone_roots_.compare(mapped.rows.front());
  }
  const bool is_stored =
      rules_.empty() ? compared_.has_value() : store_.root_key_of(mapped.incident_id).has_value();
  if (is_stored || corrections_.former_holder_of(mapped.incident_id)) return false;
  predecessors_.expect(mapped.rows.front());
  return true;
}

void IncidentWriter::look_for_predecessors() {
  compared_.reset();
  std::size_t absent = 0;
  const auto is_counted_absent = [&](Key root_key, std::string_view id) {
    const bool is_gone = is_absent(root_key, id);
    if (is_gone) ++absent;
    return is_gone;
  };
  predecessors_.search_deleted(corrections_, report_.source, is_counted_absent);
  if (!scope_.keeps_all())
    predecessors_.search_stored(store_, corrections_, report_.source, is_counted_absent);
  files_have_most_ = seen_.size() >= absent;
}

bool IncidentWriter::is_absent(Key root_key, std::string_view incident_id) const {
  return !seen_.contains(root_key) && !scope_.keeps(incident_id) &&
         !set_aside_.contains(std::string(incident_id)) &&
         !still_deleted_.contains(std::string(incident_id));
}

bool IncidentWriter::has_taken(const std::string& incident_id) {
  auto root_key = store_.root_key_of(incident_id);
  if (!root_key && has_past_) root_key = corrections_.former_holder_of(incident_id);
  return (root_key && seen_.contains(*root_key)) || still_deleted_.contains(incident_id);
}

bool IncidentWriter::take(Mapped& mapped) {
  if (mapped.rows.empty()) return false;
  if (take_lone_root(mapped)) return true;
  std::optional<Incident> incident = transaction_.load(mapped.incident_id);
  const auto former =
      incident || !has_past_ ? std::nullopt : corrections_.former_holder_of(mapped.incident_id);
  if (former) incident = transaction_.load(*former);
  if (former && !incident && stays_deleted(mapped, *former)) return false;
  if (!incident && has_root(mapped)) incident = predecessor_of(mapped);
  if (!incident && has_root(mapped) && may_renumber(mapped)) {
    const std::optional<Key> twin = predecessors_.deleted_twin_of(mapped.rows.front());
    if (twin && stays_deleted(mapped, *twin)) return false;
  }
  if (!may_write(mapped, incident)) return false;
  if (!incident)
    incident.emplace(*layout_.model, mapped.incident_id)
        .root()
        .set(source_field(), owner_of(mapped.rows.front()));
  return reconcile_and_save(*incident, mapped);
}

// Returns false unless the incident is plainly new, or unchanged.
bool IncidentWriter::take_lone_root(Mapped& mapped) {
  using Kind = LoneRoots::Result::Kind;
  if (!rules_.empty()) return false;
  std::optional<LoneRoots::Result> result = std::exchange(compared_, std::nullopt);
  if (!result) {
    if (has_past_ && (corrections_.former_holder_of(mapped.incident_id) ||
                      predecessors_.deleted_twin_of(mapped.rows.front()) ||
                      !predecessors_.candidates_for(mapped.rows.front(), seen_).empty()))
      return false;
    complete_root(mapped);
    result = lone_roots_.take(mapped.rows.front());
  }
  if (result->kind == Kind::Differs || !seen_.insert(result->root_key)) return false;
  if (result->kind == Kind::Added) scope_.note_write(mapped.incident_id);
  ++(result->kind == Kind::Added ? report_.added : report_.unchanged);
  return true;
}

// An incident of another owner may have had the ID, and its deletion says nothing of this one.
bool IncidentWriter::stays_deleted(const Mapped& mapped, Key root_key) {
  const Value owner = owner_of(mapped.rows.front());
  const std::vector<Value> deleted = corrections_.deleted_root(root_key);
  if (options_.overwrite || (!deleted.empty() && deleted[source_field().index] != owner))
    return false;
  if (still_deleted_.insert(mapped.incident_id).second) {
    report_.add_conflict({.incident_id = mapped.incident_id,
                          .field = &layout_.model->root().fields[root_key_index],
                          .in_file = root_key,
                          .kind = Conflict::Kind::Deleted});
  }
  return true;
}

// Files that have only the week's incidents lack the others anyway, so there a twin is only named.
bool IncidentWriter::may_renumber(const Mapped& mapped) const {
  return has_past_ && (options_.snapshot || files_have_most_) && is_recognisable(mapped) &&
         !may_stand_for(layout_.model->root());
}

std::optional<Incident> IncidentWriter::predecessor_of(Mapped& mapped) {
  if (!has_past_ || !is_recognisable(mapped)) return std::nullopt;
  std::string twin;
  for (const Key root_key : predecessors_.candidates_for(mapped.rows.front(), seen_)) {
    Incident trial = transaction_.load(root_key).value();
    if (twin.empty()) twin = trial.id();
    if (!may_renumber(mapped)) break;
    const Corrections by_hand = corrections_.of(root_key);
    const Reconciled comparison =
        reconcile(trial, mapped.rows, rules_, by_hand, [](const Node&) { return false; });
    if (comparison.differs || !comparison.problems.empty()) continue;
    std::optional<Incident> incident = transaction_.load(root_key);
    if (by_hand.corrected(incident_id_field(), 0, false) && !options_.overwrite) return incident;
    if (++report_.renumbered <= ImportReport::most_listed)
      report_.renumberings.push_back({trial.id(), mapped.incident_id});
    incident->root().set(incident_id_field(), mapped.incident_id);
    return incident;
  }
  if (!twin.empty()) {
    const Message cause =
        message("is new, and much like {}, which the files do not have", shown(twin));
    mapped.warnings.push_back(mapped.rows.front().problem(mapped.incident_id, cause).message());
  }
  return std::nullopt;
}

bool IncidentWriter::may_write(Mapped& mapped, const std::optional<Incident>& stored) {
  const Draft& first = mapped.rows.front();
  const auto refuse = [&](const Draft& draft, const Message& cause) {
    mapped.problems.push_back(draft.problem(mapped.incident_id, cause));
  };
  const Value owner = owner_of(first);
  if (stored && seen_.contains(stored->root_key())) {
    refuse(first, stored->id() == mapped.incident_id
                      ? "is in an earlier row too"
                      : fmt::format("was renumbered to {} in the store, which an earlier row has",
                                    shown(stored->id())));
    if (stored->id() == mapped.incident_id)
      mapped.problems.back().advice =
          "If the file has a row for each person, map a column of theirs below [[person]] in the "
          "profile.";
  } else if (!has_root(mapped) && (!stored || options_.snapshot)) {
    for (const Draft& draft : mapped.rows) {
      refuse(draft, stored ? "is not in the snapshot's list of incidents"
                           : "is neither in the files nor in the store");
    }
  } else if (const Value& has = stored ? stored->root().get(source_field()) : owner; has != owner) {
    refuse(first, is_null(has)
                      ? message("was not imported; set its source to {} to hand it over, or add {}",
                                shown(to_string(owner)), option("id-prefix"))
                      : message("belongs to source {}; import it with that {}, or add {}",
                                shown(to_string(has)), option("source"), option("id-prefix")));
  }
  return mapped.problems.empty();
}

bool IncidentWriter::reconcile_and_save(Incident& incident, Mapped& mapped) {
  const bool is_new = incident.root_key() == 0;
  const auto before = is_new ? std::nullopt : std::optional(Likeness(incident.root()));
  if (options_.overwrite) incident.root().set(incident_id_field(), mapped.incident_id);
  Reconciled reconciliation =
      reconcile(incident, mapped.rows, rules_,
                is_new || options_.overwrite ? Corrections() : corrections_.of(incident.root_key()),
                [this](const Node& node) { return may_stand_for(node); });
  if (incident.id() != mapped.incident_id) {
    const Field& id = incident.root().node().fields[incident_id_field().index];
    reconciliation.conflicts.insert(reconciliation.conflicts.begin(),
                                    {incident.id(), &id, 0, incident.id(), mapped.incident_id});
  }
  mapped.problems = std::move(reconciliation.problems);
  if (!mapped.problems.empty()) return false;
  for (const auto& [node, had] : reconciliation.had) {
    gone_and_had_[node].first += reconciliation.removed[node];
    gone_and_had_[node].second += had;
  }
  if (!is_new &&
      (!has_root(mapped) || reconciliation.spared_a_row || !reconciliation.conflicts.empty()))
    undecided_.insert(incident.root_key());
  for (const auto& [node, node_key] : reconciliation.adopted)
    corrections_.adopt(incident.root_key(), *node, node_key);
  for (Conflict& conflict : reconciliation.conflicts) report_.add_conflict(std::move(conflict));

  is_new ? bulk_.before_insert() : bulk_.end();
  const bool written = transaction_.save(incident);
  seen_.insert(incident.root_key());
  if (before && written) accidents_.note_edit(incident.id(), *before, Likeness(incident.root()));
  if (written) scope_.note_write(mapped.incident_id);
  ++(is_new ? report_.added : written ? report_.edited : report_.unchanged);
  return true;
}

// A file may say whose each incident is, as a full extract does.
Value IncidentWriter::owner_of(const Draft& draft) const {
  const Field& source = layout_.model->root().fields[source_field().index];
  if (!options_.source.empty() || !std::ranges::contains(*draft.fields, &source))
    return report_.source;
  const Value& stated = draft.values[source.index];
  return is_null(stated) && !draft.sheet->is_exact ? report_.source : stated;
}

// Whether a rejected row with no sure ID might be a row of `node` that seems to be gone.
bool IncidentWriter::may_stand_for(const Node& node) const {
  return std::ranges::any_of(layout_.bindings, [&](const Binding& binding) {
    return binding.part.rule && makes_rows_of(*binding.part.rule, node) &&
           nameless_.contains(&binding.sheet);
  });
}

// The files have the keys of every node that they have.
bool IncidentWriter::maps(const Field& field) const {
  if (field.node->is_root())
    return field.is(incident_id_field()) || std::ranges::contains(root_fields_, &field);
  const auto found = rules_.find(field.node);
  const auto maps_it = [&](const Rule* rule) {
    return std::ranges::contains(rule->mappings, &field, &Mapping::field);
  };
  return found != rules_.end() &&
         (field.index < field.node->key_count || std::ranges::any_of(found->second, maps_it));
}

void IncidentWriter::finish() {
  const std::optional<std::size_t> before = scope_.incidents_before();
  if (before) report_.unchanged = *before - std::min(*before, report_.edited);
  accidents_.check_reused_ids();
  for (const Binding& binding : layout_.bindings) {
    const Part& part = binding.part;
    if (!part.rule) continue;
    if (nameless_.contains(&binding.sheet) && (options_.snapshot || !part.holds_roots())) {
      report_.warnings.push_back(
          fmt::format("{}: a row with no sure ID might be any {}, so none is deleted",
                      binding.sheet.path.string(), part.rule->node->name));
    }
    const auto [gone, had] = gone_and_had_[part.rule->node];
    accidents_.check_mass_delete(gone, std::max(had, scope_.rows_before(binding.sheet)),
                                 *part.rule->node);
  }
  if (options_.snapshot && !scope_.keeps_all() && !may_stand_for(layout_.model->root())) {
    delete_absent_incidents(
        store_, corrections_, options_, report_,
        [this](Key root_key, std::string_view id) { return is_absent(root_key, id); });
  }
  if (before) report_.unchanged -= std::min(report_.unchanged, report_.gone);
  corrections_.settle([&](Key root_key, const Field& field) {
    return seen_.contains(root_key) && !undecided_.contains(root_key) && maps(field);
  });
}

}  // namespace ehsx
