#include "import/pass.hpp"

#include <algorithm>

#include "bo/fail.hpp"
#include "bo/schema.hpp"
#include "bo/writing.hpp"
#include "import/read_ahead.hpp"

namespace ehsx {
namespace {

constexpr std::size_t few = 10;

template <class T>
void list_some(std::vector<T>& listed, std::vector<T>& more) {
  for (T& each : more) {
    if (listed.size() < ImportReport::most_listed) listed.push_back(std::move(each));
  }
}

// What hangs on an incident's row is not touched without that row.
bool makes_rows_of(const Rule& rule, const Node& node) {
  const auto makes_them = [&](const Rule& nested) { return nested.node == &node; };
  return rule.node == &node ||
         (!rule.node->is_root() && std::ranges::any_of(rule.children, makes_them));
}

}  // namespace

ImportPass::ImportPass(Transaction& transaction, const Layout& layout, const ImportOptions& options,
                       const Problems& rejected, ImportReport& report)
    : transaction_(transaction),
      store_(store_of(transaction)),
      root_(layout.model->root()),
      options_(options),
      set_aside_(rejected.incident_ids()),
      report_(report),
      corrections_(store_, log_of(store_)->newest_number()),
      bulk_(store_),
      lone_roots_(transaction, bulk_),
      master_data_(store_.sql(), layout.profile.new_codes) {
  for (const Binding& binding : layout.bindings) {
    mappers_.emplace_back(binding, layout.profile, options, codes_);
    if (rejected.has_nameless_row(binding.sheet)) nameless_.insert(&binding.sheet);
    if (binding.part.rule) note_rules(*binding.part.rule);
  }
}

void ImportPass::note_rules(const Rule& rule) {
  if (!rule.node->is_root()) rules_[rule.node].push_back(&rule);
  for (const Rule& child : rule.children) note_rules(child);
}

void ImportPass::read_files() {
  for (const bool roots : {false, true}) {
    for (std::size_t file = 0; file < mappers_.size(); ++file) {
      if (mappers_[file].binding().part.holds_roots() == roots) read_file(file);
    }
  }
  child_rows_.for_each_incident([&](const std::string& incident_id) {
    const auto root_key = store_.root_key_of(incident_id);
    if (refused_.contains(incident_id) || (root_key && seen_.contains(*root_key))) return;
    Mapped children{.incident_id = incident_id};
    take_incident(children, false);
  });
  bulk_.end();
  report_.master_rows = master_data_.written();
}

void ImportPass::read_file(std::size_t file) {
  Mapper& mapper = mappers_[file];
  const Part& part = mapper.binding().part;
  const bool holds_children = part.rule && !part.holds_roots();
  ReadAhead reader(mapper, holds_children);
  for (auto rows = reader.next(); !rows.empty(); rows = reader.next()) {
    for (auto& [record, mapped] : rows) {
      if (mapped.skipped) {
        ++report_.skipped_rows;
      } else if (part.holds_roots()) {
        take_incident(mapped, true);
      } else if (!accept(mapped, mapped.incident_id)) {
        continue;
      } else if (holds_children) {
        child_rows_.add(mapped.incident_id, file, record);
      } else {
        put_master_data(mapped);
      }
    }
    if (options_.progress) options_.progress(rows.back().record.line, reader.progress());
  }
}

void ImportPass::put_master_data(const Mapped& mapped) {
  for (const Draft& draft : mapped.master_data) {
    if (auto problem = master_data_.put(draft)) problems_.add(*std::move(problem));
  }
}

// Takes note of a record's problems and warnings, and returns whether it had no problem.
bool ImportPass::accept(Mapped& mapped, const std::string& incident_id) {
  for (Problem& problem : mapped.problems) {
    problem.incident_id = incident_id;
    problems_.add(std::move(problem));
    refused_.insert(incident_id);
  }
  list_some(report_.warnings, mapped.warnings);
  return mapped.problems.empty();
}

void ImportPass::take_incident(Mapped& mapped, bool has_root) {
  const std::string& id = mapped.incident_id;
  if (set_aside_.contains(id)) return;
  const bool sound = accept(mapped, id);
  if (id.empty()) return;
  const bool taken = (sound && rules_.empty() && take_lone_root(id, mapped.rows.front())) ||
                     take_whole(mapped, has_root, sound);
  if (!taken) return;
  for (const Draft& draft : mapped.master_data) master_data_.add(draft);
  for (const Draft& draft : mapped.rows) master_data_.add_codes(draft);
}

// Returns false if it is neither new nor unchanged.
bool ImportPass::take_lone_root(const std::string& incident_id, Draft& root) {
  root.values[incident_id_field().index] = incident_id;
  root.values[source_field().index] = owner_of(root);
  using Kind = LoneRoots::Result::Kind;
  const auto [kind, root_key] = lone_roots_.take(root);
  if (kind == Kind::Differs || !seen_.insert(root_key)) return false;
  ++(kind == Kind::Added ? report_.added : report_.unchanged);
  return true;
}

bool ImportPass::take_whole(Mapped& mapped, bool has_root, bool sound) {
  const std::string& id = mapped.incident_id;
  std::optional<Incident> incident =
      repeated_ && repeated_->id() == id ? std::exchange(repeated_, {}) : transaction_.load(id);
  if (incident && !seen_.insert(incident->root_key())) {
    if (sound) take_again(*incident, mapped.rows.front());
    repeated_ = std::move(incident);
    return false;
  }
  child_rows_.for_incident(id, [&](std::size_t file, const Record& record) {
    Mapped child;
    mappers_[file].map(record, child);
    sound = accept(child, id) && sound;
    std::ranges::move(child.rows, std::back_inserter(mapped.rows));
  });
  if (!sound) {
    mapped.rows.clear();  // its Mapper must not take a child's values for its own to reuse
    return false;
  }
  if (mapped.rows.empty()) return false;

  const Value owner = owner_of(mapped.rows.front());
  const bool is_new = !incident;
  if (!has_root && (is_new || options_.snapshot)) {
    for (const Draft& draft : mapped.rows) {
      refuse(draft, id,
             is_new ? "is neither in the files nor in the store"
                    : "is not in the snapshot's list of incidents");
    }
    return false;
  }
  if (is_new) incident.emplace(*root_.model, id).root().set(source_field(), owner);
  return check_owner(*incident, mapped.rows.front(), owner) &&
         reconcile_and_save(*incident, mapped, has_root);
}

bool ImportPass::reconcile_and_save(Incident& incident, Mapped& mapped, bool has_root) {
  const bool is_new = incident.root_key() == 0;
  Reconciliation reconciliation = reconciliation_of(incident);
  reconciliation.apply(mapped.rows, rules_);
  mapped.problems = std::move(reconciliation.problems);
  mapped.warnings.clear();
  if (!accept(mapped, mapped.incident_id)) return false;
  for (const auto& [node, had] : reconciliation.had) {
    gone_and_had_[node].first += reconciliation.removed[node];
    gone_and_had_[node].second += had;
  }
  if (!is_new && (!has_root || reconciliation.spared_a_row || !reconciliation.conflicts.empty()))
    undecided_.insert(incident.root_key());
  report_.conflict_count += reconciliation.conflicts.size();
  list_some(report_.conflicts, reconciliation.conflicts);

  is_new ? bulk_.before_insert() : bulk_.end();
  const bool written = transaction_.save(incident);
  seen_.insert(incident.root_key());
  ++(is_new ? report_.added : written ? report_.edited : report_.unchanged);
  return true;
}

// In a file with a row for each child, the incident's own columns repeat, and must agree.
void ImportPass::take_again(Incident& incident, const Draft& root) {
  const auto has_it = [&](const Mapper& each) { return &each.binding().sheet == root.sheet; };
  if (!std::ranges::find_if(mappers_, has_it)->binding().shares_file) {
    return refuse(root, incident.id(), "is in an earlier row too");
  }
  if (refused_.contains(incident.id()) || reconciliation_of(incident).agrees_with(root)) return;
  refuse(root, incident.id(), "has other values in an earlier row");
}

// A file may say whose each incident is, as a full extract does.
Value ImportPass::owner_of(const Draft& draft) const {
  if (!options_.source.empty() ||
      std::ranges::count(*draft.fields, &root_.fields[source_field().index]) == 0)
    return report_.source;
  const Value& stated = draft.values[source_field().index];
  return is_null(stated) && !draft.sheet->dialect.keep_spaces ? report_.source : stated;
}

bool ImportPass::check_owner(const Incident& incident, const Draft& first, const Value& owner) {
  const Value& stored = incident.root().get(source_field());
  if (stored == owner) return true;
  refuse(first, incident.id(),
         is_null(stored)
             ? fmt::format(
                   "was not imported; set its source to {} to hand it over, or add --id-prefix",
                   shown(to_string(owner)))
             : fmt::format("belongs to source {}; import it with that --source, or add --id-prefix",
                           shown(to_string(stored))));
  return false;
}

Reconciliation ImportPass::reconciliation_of(Incident& incident) {
  const auto is_incomplete = [this](const Node& node) { return may_stand_for(node); };
  if (options_.overwrite || incident.root_key() == 0) return {incident, {}, is_incomplete};
  return {incident, [this, &incident] { return corrections_.of(incident.root_key()); },
          is_incomplete};
}

void ImportPass::refuse(const Draft& draft, const std::string& incident_id,
                        std::string_view cause) {
  refused_.insert(incident_id);
  problems_.add({.sheet = draft.sheet,
                 .line = draft.line,
                 .cause = fmt::format("incident {} {}", shown(incident_id), cause),
                 .incident_id = incident_id});
}

// Whether a rejected row with no sure ID might be a row of `node` that seems to be gone.
bool ImportPass::may_stand_for(const Node& node) const {
  return std::ranges::any_of(mappers_, [&](const Mapper& each) {
    const Binding& binding = each.binding();
    return binding.part.rule && makes_rows_of(*binding.part.rule, node) &&
           nameless_.contains(&binding.sheet);
  });
}

void ImportPass::finish() {
  for (const Mapper& mapper : mappers_) {
    const auto& [part, sheet] = std::tie(mapper.binding().part, mapper.binding().sheet);
    if (!part.rule) continue;
    if (nameless_.contains(&sheet) && (options_.snapshot || !part.holds_roots())) {
      report_.warnings.push_back(
          fmt::format("{}: a row with no sure ID might be any {}, so none is deleted",
                      sheet.path.string(), part.rule->node->name));
    }
    const auto [gone, had] = gone_and_had_[part.rule->node];
    if (gone >= few) guard(gone, had, *part.rule->node);
  }
  if (options_.snapshot && !may_stand_for(root_)) delete_the_rest();
  corrections_.settle([&](Key root_key, const Field& field) {
    return seen_.contains(root_key) && !undecided_.contains(root_key) &&
           std::ranges::any_of(mappers_, [&](const Mapper& each) { return each.maps(field); });
  });
}

// A file that was cut off loses far more than a week's deletions do.
void ImportPass::guard(std::size_t gone, std::size_t had, const Node& node) {
  if (options_.allow_mass_delete || (gone * 2 <= had && (gone < few || gone * 10 <= had))) return;
  const std::string cause = fmt::format(
      "this would delete {} of the {} of source {}. If the file is complete, add "
      "--allow-mass-delete",
      gone, counted(had, node.name + " row"), shown(report_.source));
  if (!options_.dry_run) fail(ErrorCode::BadInput, "nothing was imported: {}", cause);
  report_.warnings.push_back(cause);
}

void ImportPass::delete_the_rest() {
  std::size_t had = 0;
  std::vector<Key> gone;
  for (Query owned = store_.sql().stream(
           "SELECT root_key, incident_id FROM incident WHERE source = ?", {report_.source});
       owned.next(); ++had) {
    const Key root_key = owned.integer(0);
    if (!seen_.contains(root_key) && !set_aside_.contains(std::string(owned.text(1))))
      gone.push_back(root_key);
  }
  guard(gone.size(), had - std::min(had, report_.added), root_);
  for (const Key root_key : gone) {
    throw_if_interrupted();
    store_.sql().execute("DELETE FROM incident WHERE root_key = ?", {root_key});
  }
  report_.gone = gone.size();
}

}  // namespace ehsx
