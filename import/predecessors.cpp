#include "import/predecessors.hpp"

#include <algorithm>

#include "base/fail.hpp"
#include "base/hash.hpp"

namespace ehsx {
namespace {

constexpr std::size_t max_candidates = 20;

bool is_day(const Field& field) {
  return field.name == "occurred_on" || field.name == "reported_on";
}
bool is_story(const Field& field) { return field.name == "title" || field.name == "description"; }

}  // namespace

// Incidents are alike if they share a mark. The first stands for all values. The others stand for
// the day and the location with one of the texts, or with none if the incident has none.
std::vector<std::uint64_t> Predecessors::marks_of(const std::vector<Value>& root) const {
  const auto with = [&](const Field* field, std::uint64_t digest) {
    return hash_of(to_string(root[field->index]), digest + field->index);
  };
  std::vector<std::uint64_t> marks{0};
  std::uint64_t when_and_where = 1;
  std::size_t known = 0;
  for (const Field* field : fields_) {
    marks[0] = with(field, marks[0]);
    if (!is_day(*field) && field->name != "location_id") continue;
    when_and_where = with(field, when_and_where);
    if (!is_null(root[field->index])) ++known;
  }
  for (const Field* field : fields_) {
    if (known > 0 && is_story(*field) && !is_null(root[field->index]))
      marks.push_back(with(field, when_and_where));
  }
  if (marks.size() == 1 && known > 1) marks.push_back(when_and_where);
  return marks;
}

void Predecessors::expect(const Draft& new_root) {
  for (const std::uint64_t mark : marks_of(new_root.values)) by_mark_[mark];
}

void Predecessors::search_deleted(CorrectionFinder& corrections, const std::string& source,
                                  const IsAbsent& is_absent) {
  if (by_mark_.empty() || fields_.empty()) return;
  for (const auto& [id, root_key] : corrections.former_ids()) {
    const std::vector<Value> root = corrections.deleted_root(root_key);
    if (!root.empty() && root[source_field().index] == Value(source) && is_absent(root_key, id))
      deleted_[marks_of(root)[0]] = root_key;
  }
}

void Predecessors::search_stored(StoreWriter& store, CorrectionFinder& corrections,
                                 const std::string& source, const IsAbsent& is_absent) {
  if (by_mark_.empty() || fields_.empty()) return;
  Query row = store.sql().stream(
      fmt::format("SELECT root_key, incident_id, {} FROM incident WHERE source = ? ORDER BY 1 DESC",
                  join(fields_, ", ", [](const Field* field) { return sql_name(field->name); })),
      {source});
  std::vector<Value> values(fields_[0]->node->fields.size());
  while (row.next()) {
    throw_if_interrupted();
    const Key root_key = row.integer(0);
    if (!is_absent(root_key, row.text(1))) continue;
    const Corrections by_hand = corrections.of(root_key);
    int column = 2;
    for (const Field* field : fields_) {
      const Value* const imported = by_hand.imported_value(*field, 0);
      values[field->index] =
          imported != nullptr ? *imported : row.value(column, field->type).value_or(Value());
      ++column;
    }
    for (const std::uint64_t mark : marks_of(values)) {
      if (const auto found = by_mark_.find(mark); found != by_mark_.end())
        found->second.push_back(root_key);
    }
  }
}

std::optional<Key> Predecessors::deleted_twin_of(const Draft& new_root) const {
  const auto found =
      deleted_.empty() ? deleted_.end() : deleted_.find(marks_of(new_root.values)[0]);
  return found == deleted_.end() ? std::nullopt : std::optional(found->second);
}

std::vector<Key> Predecessors::candidates_for(const Draft& new_root, const KeySet& taken) {
  std::vector<Key> found;
  for (const std::uint64_t mark : marks_of(new_root.values)) {
    std::vector<Key>& keys = by_mark_[mark];
    while (!keys.empty() && taken.contains(keys.back())) keys.pop_back();
    for (auto key = keys.rbegin(); key != keys.rend() && found.size() < max_candidates; ++key) {
      if (!taken.contains(*key) && !std::ranges::contains(found, *key)) found.push_back(*key);
    }
  }
  return found;
}

bool is_recognisable(const Mapped& incident) {
  const Draft& root = incident.rows.front();
  std::size_t facts = incident.rows.size() > 1 || !root.children.empty() ? 1 : 0;
  bool has_day_or_story = false;
  for (const auto& [field, formula] : root.rule->mappings) {
    if (formula.kind == Formula::Kind::Constant || is_null(root.values[field->index]) ||
        field->is(source_field()))
      continue;
    ++facts;
    has_day_or_story |= is_day(*field) || is_story(*field);
  }
  return has_day_or_story && facts > 1;
}

}  // namespace ehsx
