#include "import/reconcile.hpp"

#include <algorithm>
#include <set>

#include "base/fail.hpp"
#include "changedoc/kept_values.hpp"

namespace ehsx {
namespace {

constexpr std::size_t max_comparisons = 1'000'000;

std::optional<Key> key_in(const Draft& draft, std::size_t index) {
  const Key* const key = std::get_if<Key>(&draft.values[index]);
  return key == nullptr ? std::nullopt : std::optional(*key);
}

// Whether the file says which row this is, rather than only what is in it.
bool is_keyed(const Draft& draft) {
  return key_in(draft, node_key_index) || !draft.rule->key.empty();
}

// A rule whose key is all constants, as in [attribute], speaks for just the rows that have them.
bool speaks_for(const Rule& rule, const Row& row) {
  return std::ranges::none_of(rule.mappings, [&](const Mapping& each) {
    return each.formula.kind == Formula::Kind::Constant &&
           std::ranges::contains(rule.key, each.field) &&
           row.get(*each.field) != each.formula.constant;
  });
}

// Equal for a draft and a row under the same parent that agree in `fields`.
template <class Get>
std::vector<Value> signature(Key parent_key, const std::vector<const Field*>& fields, Get get) {
  std::vector<Value> values{parent_key};
  for (const Field* field : fields) values.push_back(get(*field));
  return values;
}

// A purge erases the personal values of deleted rows, so these are filed under their erased form.
void add_personal_values(const std::vector<Draft>& drafts, std::map<Value, Value>& values) {
  for (const Draft& draft : drafts) {
    for (const Field* field : *draft.fields) {
      if (field->personal) values[erased(draft.values[field->index])] = draft.values[field->index];
    }
    add_personal_values(draft.children, values);
  }
}

// An attribute often changes along with the ID, as the number of a submission does.
bool tells_incidents_apart(const Node& node) { return node.name != "attribute"; }

class Reconciliation : public Reconciled {
 public:
  Reconciliation(Incident& incident, Corrections corrections,
                 std::function<bool(const Node&)> is_incomplete)
      : incident_(incident),
        corrections_(std::move(corrections)),
        is_incomplete_(std::move(is_incomplete)) {}

  void apply(const std::vector<Draft>& drafts, const RulesByNode& rules) {
    restore_deleted_rows(drafts);
    std::map<std::size_t, std::vector<Placed>> by_node;  // parents before children
    const auto place_children = [&](const Draft& draft, const Row& row) {
      for (const Draft& child : draft.children)
        by_node[child.rule->node->index].push_back({&child, &row});
    };
    for (const Draft& draft : drafts) {
      if (!draft.rule->node->is_root()) {
        by_node[draft.rule->node->index].push_back({&draft, nullptr});
        for (const Rule& nested : draft.rule->children) by_node[nested.node->index];
        continue;
      }
      update(incident_.root(), draft, incident_.root_key() == 0);
      place_children(draft, incident_.root());
      // The files speak of the whole incident, so a node of which they have no rows has none.
      for (const auto& [node, of_node] : rules) by_node[node->index];
    }
    for (auto& [index, placed] : by_node) {
      const Node& node = incident_.root().node().model->nodes()[index];
      reconcile_node(node, placed, rules.at(&node));
      if (!problems.empty()) return;
      for (const Placed& each : placed) place_children(*each.draft, *each.row);
    }
    remove_restored_rows();
  }

 private:
  // A draft, the row above it, and the stored row that it stands for, if any.
  struct Placed {
    const Draft* draft;
    const Row* parent;
    Row* row = nullptr;
  };

  void restore_deleted_rows(const std::vector<Draft>& drafts) {
    if (corrections_.deleted_rows().empty()) return;
    std::map<Value, Value> in_files;
    add_personal_values(drafts, in_files);
    Key spare_key = 0;  // for a row whose key another has taken since
    for (const auto& [where, deleted] : corrections_.deleted_rows()) {
      const std::vector<Value>& values = deleted.values;
      const Node& node = incident_.root().node().model->nodes()[where.first];
      const Key* const parent_key =
          node.is_grandchild() ? std::get_if<Key>(&values[parent_key_index]) : nullptr;
      const Row* const parent =
          incident_.find(node.parent->name, parent_key == nullptr ? 0 : *parent_key);
      if (parent == nullptr || (node.at_most_one && !incident_.rows(node.name).empty())) continue;
      Key key = where.second;
      while (incident_.find(node.name, key) != nullptr) key = --spare_key;
      Row& row = incident_.add(*parent, node, key);
      for (const Field& field : std::span(node.fields).subspan(node.key_count)) {
        const auto known = in_files.find(values[field.index]);
        const Value& value = known == in_files.end() ? values[field.index] : known->second;
        if (!is_null(value) && type_of(value) == field.type) row.set(field, value);
      }
      restored_.insert(&row);
    }
  }

  void remove_restored_rows() {
    while (!restored_.empty()) remove(**restored_.begin());
  }

  void remove(const Row& row) {
    restored_.erase(&row);
    for (const Node* node : row.node().children) {
      for (const Row* child : incident_.children(row, node->name)) remove(*child);
    }
    incident_.remove(row);
  }

  void reconcile_node(const Node& node, std::vector<Placed>& placed,
                      const std::vector<const Rule*>& rules) {
    std::vector<Row*> parents;
    if (node.is_grandchild()) parents = incident_.rows(node.parent->name);
    if (parents.size() > 1) {
      std::erase_if(parents, [&](const Row* row) {
        return restored_.contains(row) && !claimed_.contains(row);
      });
    }
    for (Placed& each : placed) {
      if (each.parent == nullptr) each.parent = parent_of(*each.draft, parents);
    }
    if (node.at_most_one && placed.size() > 1) {
      refuse(*placed[1].draft, fmt::format("has more than one {}", node.name));
    }
    if (!problems.empty()) return;

    std::vector<Row*> free = incident_.rows(node.name);
    std::erase_if(free, [&](const Row* row) {
      return std::ranges::none_of(rules, [&](const Rule* rule) { return speaks_for(*rule, *row); });
    });
    // Of two rows that fit, the one that is still there is taken.
    const auto is_there = [&](const Row* row) { return !restored_.contains(row); };
    had[&node] += free.size() - std::ranges::stable_partition(free, is_there).size();
    if (node.at_most_one && !placed.empty() && !free.empty()) {
      placed.front().row = free.front();
      return put(placed.front());
    }
    match_by_key(placed, free);
    match_by_values(placed, free, /*as_imported=*/false);
    if (!free.empty()) match_by_values(placed, free, /*as_imported=*/true);
    std::erase_if(free, [&](const Row* row) { return was_added_by_hand(*row); });
    match_by_likeness(placed, free);
    if (!problems.empty()) return;

    for (const Row* row : free) let_go(*row);
    // Those that bring a key go first, so that it is not given to another.
    std::ranges::stable_partition(
        placed, [](const Placed& each) { return key_in(*each.draft, node_key_index).has_value(); });
    for (Placed& each : placed) put(each);
  }

  void put(Placed& placed) {
    const Draft& draft = *placed.draft;
    const Node& node = *draft.rule->node;
    if (placed.row == nullptr) {
      placed.row = &incident_.add(*placed.parent, node, key_in(draft, node_key_index));
      differs |= !restored_.contains(placed.parent) && tells_incidents_apart(node);
      return update(*placed.row, draft, true);
    }
    Row& row = *placed.row;
    if (restored_.contains(&row)) {
      claimed_.insert(&row);
      if (!restored_.contains(placed.parent)) add_conflict(Conflict::Kind::Deleted, row);
    } else if (row.parent_key() != placed.parent->node_key()) {
      conflicts.push_back({incident_.id(), &node.fields[parent_key_index], row.node_key(),
                           row.parent_key(), placed.parent->node_key()});
    } else {
      if (was_added_by_hand(row) && has_the_handwork(draft, row, node.key_count))
        adopted.emplace_back(&node, row.node_key());
      update(row, draft, false);
    }
  }

  void add_conflict(Conflict::Kind kind, const Row& row) {
    const Value key = row.node_key();
    const bool is_kept = kind == Conflict::Kind::Kept;
    conflicts.push_back({incident_.id(), &row.node().fields[node_key_index], row.node_key(),
                         is_kept ? key : Value(), is_kept ? Value() : key, kind});
  }

  // The files no longer have `row`.
  void let_go(const Row& row) {
    if (is_incomplete_(row.node())) {
      spared_a_row = true;
    } else if (restored_.contains(&row)) {
      remove(row);
    } else if (holds_handwork(row)) {
      add_conflict(Conflict::Kind::Kept, row);
    } else {
      ++removed[&row.node()];
      differs |= tells_incidents_apart(row.node());
      remove(row);
    }
  }

  const Row* parent_of(const Draft& draft, const std::vector<Row*>& candidates) {
    const Node& node = *draft.rule->node;
    if (!node.is_grandchild()) return &incident_.root();
    if (const auto key = key_in(draft, parent_key_index)) {
      const Row* const parent = incident_.find(node.parent->name, *key);
      if (parent == nullptr)
        refuse(draft, fmt::format("has no {} with node_key {}", node.parent->name, *key));
      return parent;
    }
    if (candidates.size() == 1) return candidates.front();
    refuse(draft, fmt::format("has {}, so this {} needs a parent_key",
                              counted(candidates.size(), node.parent->name), node.name));
    return nullptr;
  }

  void match_by_key(std::span<Placed> placed, std::vector<Row*>& free) {
    std::set<Key> keys;
    std::set<const Row*> taken;
    for (Placed& each : placed) {
      const auto key = key_in(*each.draft, node_key_index);
      if (!key) continue;
      const Node& node = *each.draft->rule->node;
      if (!keys.insert(*key).second)
        return refuse(*each.draft, fmt::format("has {} {} twice", node.name, *key));
      Row* const row = incident_.find(node.name, *key);
      if (row == nullptr) continue;
      taken.insert(row);
      if (row->parent_key() == each.parent->node_key() || restored_.contains(row) ||
          !has_the_handwork(*each.draft, *row, parent_key_index)) {
        each.row = row;
      } else {
        remove(*row);
      }
    }
    std::erase_if(free, [&](const Row* row) { return taken.contains(row); });
  }

  std::multimap<std::vector<Value>, Row*> by_signature(std::span<Row*> rows,
                                                       const std::vector<const Field*>& fields,
                                                       bool as_imported) {
    std::multimap<std::vector<Value>, Row*> found;
    for (Row* row : rows) {
      const auto value_of = [&](const Field& field) {
        return as_imported ? imported_value(*row, field) : row->get(field);
      };
      found.emplace(
          signature(as_imported ? imported_parent(*row) : row->parent_key(), fields, value_of),
          row);
    }
    return found;
  }

  // By the rule's key fields or, if it has none, by all that it maps.
  void match_by_values(std::span<Placed> placed, std::vector<Row*>& free, bool as_imported) {
    std::map<std::vector<const Field*>, std::multimap<std::vector<Value>, Row*>> stored;
    std::set<std::vector<Value>> keys;
    std::set<const Row*> taken;
    for (Placed& each : placed) {
      const Draft& draft = *each.draft;
      if (each.row != nullptr || key_in(draft, node_key_index) ||
          (free.empty() && !is_keyed(draft)))
        continue;
      const std::vector<const Field*>& fields = is_keyed(draft) ? draft.rule->key : *draft.fields;
      const auto wanted = signature(each.parent->node_key(), fields,
                                    [&](auto& field) { return draft.values[field.index]; });
      if (is_keyed(draft) && !keys.insert(wanted).second) {
        return refuse(draft,
                      fmt::format("has a second {} with the same key", draft.rule->node->name));
      }
      const auto [index, is_new] = stored.try_emplace(fields);
      if (is_new) index->second = by_signature(free, fields, as_imported);
      auto found = index->second.lower_bound(wanted);
      while (each.row == nullptr && found != index->second.end() && found->first == wanted) {
        if (taken.insert(found->second).second) each.row = found->second;
        found = index->second.erase(found);
      }
    }
    std::erase_if(free, [&](const Row* row) { return taken.contains(row); });
  }

  // Pairs the remaining drafts and rows as edits, the most alike first, so that rows keep their
  // keys.
  void match_by_likeness(std::span<Placed> placed, std::vector<Row*>& free) {
    std::vector<Placed*> left;
    for (Placed& each : placed) {
      if (each.row == nullptr && !is_keyed(*each.draft)) left.push_back(&each);
    }
    if (left.size() * free.size() > max_comparisons) return;
    std::map<Key, std::size_t> under_parent;  // of both sides
    for (const Placed& each : placed) ++under_parent[each.parent->node_key()];
    for (const Row* row : free) ++under_parent[imported_parent(*row)];
    struct Pair {
      std::ptrdiff_t likeness;
      Placed* placed;
      Row** row;
    };
    std::vector<Pair> pairs;
    for (Placed* each : left) {
      for (Row*& row : free) {
        const Key parent = each->parent->node_key();
        if (row->parent_key() != parent && imported_parent(*row) != parent) continue;
        if (const auto alike = likeness(*row, *each->draft, under_parent[parent] == 2))
          pairs.push_back({*alike, each, &row});
      }
    }
    std::ranges::stable_sort(pairs, std::greater(), &Pair::likeness);
    for (const Pair& pair : pairs) {
      if (pair.placed->row == nullptr) pair.placed->row = std::exchange(*pair.row, nullptr);
    }
    std::erase(free, nullptr);
  }

  // The fields in which a row and a draft agree, less those in which they differ; nothing if the
  // draft must not take the row's place. A corrected job title, say, must not pass from Ann to Bob.
  // So a row with handwork is matched only if most fields agree, or if nothing personal differs and
  // it has the same name or birth date, or it is the only candidate and differs in at most one
  // field.
  std::optional<std::ptrdiff_t> likeness(const Row& row, const Draft& draft, bool is_only_pair) {
    std::ptrdiff_t same = 0;
    std::ptrdiff_t differing = 0;
    bool seems_the_same = false;
    bool seems_another = false;
    for (const auto& [field, formula] : draft.rule->mappings) {
      if (field->index < row.node().key_count) continue;
      const Value& value = draft.values[field->index];
      const Value& imported = imported_value(row, *field);
      if (imported != value && row.get(*field) != value) {
        ++differing;
        seems_another |= field->personal && !is_null(imported) && !is_null(value);
      } else if (!is_null(value) && formula.kind != Formula::Kind::Constant) {
        ++same;
        seems_the_same |= field->personal && (field->name == "name" || field->name == "birth_date");
      }
    }
    // A new person must not be taken for one whom someone deleted, however much else they share.
    if (restored_.contains(&row)) {
      const bool is_alike = !seems_another && (seems_the_same || same > differing);
      return is_alike ? std::optional(same - differing) : std::nullopt;
    }
    seems_the_same |= is_only_pair && differing <= 1;
    const bool is_alike =
        same > differing || (seems_the_same && !seems_another) || !holds_handwork(row);
    return is_alike ? std::optional(same - differing) : std::nullopt;
  }

  void update(Row& row, const Draft& draft, bool is_new) {
    for (const Field* field : *draft.fields) {
      const Value& value = draft.values[field->index];
      if (row.get(*field) == value || field->is(source_field())) continue;
      if (is_new || !is_correction(row, *field)) {
        row.set(*field, value);
        differs |= !is_new && tells_incidents_apart(row.node());
      } else {
        const bool hide = field->personal;
        conflicts.push_back({incident_.id(), field, row.node_key(),
                             hide ? Value() : row.get(*field), hide ? Value() : value});
      }
    }
  }

  bool is_correction(const Row& row, const Field& field) {
    return corrections_.corrected(field, row.node_key(), !is_null(row.get(field)));
  }

  bool was_added_by_hand(const Row& row) { return corrections_.added(row.node(), row.node_key()); }

  bool has_the_handwork(const Draft& draft, const Row& row, std::size_t first_field) {
    return std::ranges::all_of(
        std::span(row.node().fields).subspan(first_field), [&](const Field& field) {
          return row.get(field) == draft.values[field.index] || !is_correction(row, field);
        });
  }

  bool holds_handwork(const Row& row) {
    const auto in_children = [&](const Node* node) {
      return std::ranges::any_of(incident_.children(row, node->name),
                                 [&](const Row* child) { return holds_handwork(*child); });
    };
    return std::ranges::any_of(row.node().fields,
                               [&](const Field& field) { return is_correction(row, field); }) ||
           std::ranges::any_of(row.node().children, in_children);
  }

  const Value& imported_value(const Row& row, const Field& field) {
    const Value* const before = corrections_.imported_value(field, row.node_key());
    return before == nullptr ? row.get(field) : *before;
  }

  Key imported_parent(const Row& row) {
    if (!row.node().is_grandchild()) return 0;
    return std::get<Key>(imported_value(row, row.node().fields[parent_key_index]));
  }

  void refuse(const Draft& draft, const Message& cause) {
    problems.push_back(draft.problem(incident_.id(), cause));
  }

  Incident& incident_;
  Corrections corrections_;
  std::function<bool(const Node&)> is_incomplete_;
  // Rows that someone deleted are put back while the files are compared. So a draft finds its row
  // as any other does, and whatever hangs on that draft goes when the row is removed again.
  std::set<const Row*> restored_;
  std::set<const Row*> claimed_;  // those of them that the files still have
};

}  // namespace

Reconciled reconcile(Incident& incident, const std::vector<Draft>& drafts, const RulesByNode& rules,
                     Corrections corrections, std::function<bool(const Node&)> is_incomplete) {
  Reconciliation reconciliation(incident, std::move(corrections), std::move(is_incomplete));
  reconciliation.apply(drafts, rules);
  return reconciliation;
}

}  // namespace ehsx
