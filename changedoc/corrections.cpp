#include "changedoc/corrections.hpp"

#include <algorithm>

#include "base/fail.hpp"
#include "changedoc/kept_values.hpp"
#include "store/schema.hpp"

namespace ehsx {
namespace {

// Of the table `document`. Its `old` is then the ID.
constexpr std::string_view gave_up_id_by_hand =
    "by_hand AND node = 'incident' AND (operation = 'D' OR field = 'incident_id')";

}  // namespace

bool CorrectionFinder::belongs_to_no_import(Key root_key) {
  if (!of_imports_) {
    of_imports_.emplace();
    for (Query row = sql_.stream(
             "SELECT root_key FROM incident WHERE source IN (SELECT source FROM import_run)");
         row.next();)
      of_imports_->insert(row.integer(0));
  }
  return !of_imports_->contains(root_key);
}

// From an incident's first change by hand on, all its documents count: a later import may have
// overwritten the correction.
void CorrectionFinder::collect(bool all) {
  touched_ = passed_over_ = {};
  documents_.emplace("", Access::Write);
  documents_->run_script(R"(
    BEGIN;
    CREATE TABLE document (root_key, node, node_key, field, operation, by_hand, old, number))");
  const std::string select = fmt::format(R"(
    SELECT root_key, node, node_key, field, operation, {is_disputed}, old_value, number
    FROM change_document
    WHERE number > ? AND number <= ? AND root_key IS NOT NULL
    ORDER BY number)",
                                         fmt::arg("is_disputed", is_disputed));
  for (const auto& [numbers, by_hand] : stretches_of_log(sql_, began_after_)) {
    if (!by_hand && touched_.size() == 0) continue;
    for (Query row = sql_.stream(select, {numbers.after, numbers.last}); row.next();) {
      throw_if_interrupted();
      const Key root_key = row.integer(0);
      const bool is_of_root = row.text(1) == model_.root().name;
      if (!all && by_hand && is_of_root && row.text(4) == "I" && belongs_to_no_import(root_key))
        passed_over_.insert(root_key);
      // One that was handed over to an import may have been deleted since.
      const bool is_handed_over = is_of_root && row.text(3) == source_field().name;
      if (by_hand && (is_handed_over || !passed_over_.contains(root_key)))
        touched_.insert(root_key);
      if (!touched_.contains(root_key)) continue;
      documents_->execute(
          "INSERT INTO document VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
          {row.value(0), row.value(1), row.value(2), row.value(3), row.value(4),
           by_hand && row.integer(5) != 0, by_hand ? row.value(6) : Value(), row.value(7)});
    }
  }
  documents_->run_script("CREATE INDEX of_incident ON document (root_key)");
  for (Query row = documents_->query(fmt::format(
           "SELECT old, root_key FROM document WHERE {} ORDER BY number", gave_up_id_by_hand));
       row.next();)
    former_ids_[std::string(row.text(0))] = row.integer(1);
}

SqliteConnection& CorrectionFinder::documents() {
  if (!documents_) collect(false);
  return *documents_;
}

Corrections::DeletedRow CorrectionFinder::as_imported(const Corrections& so_far, const Node& node,
                                                      Key node_key, std::int64_t deletion) {
  Corrections::DeletedRow row{kept_values(sql_, deletion, node), {deletion}};
  row.values.resize(node.fields.size());
  for (const Field& field : node.fields) {
    const auto edit = so_far.last_change_.find({node.name, node_key, field.name});
    if (edit == so_far.last_change_.end() || !edit->second.before) continue;
    row.values[field.index] = *edit->second.before;
    row.documents.append_range(edit->second.documents);
  }
  return row;
}

Corrections CorrectionFinder::of(Key root_key) {
  documents();
  if (passed_over_.contains(root_key)) collect(true);
  Corrections found;
  if (!touched_.contains(root_key)) return found;
  auto& last = found.last_change_;
  Query row = documents_->query(R"(
    SELECT node, node_key, field, operation, by_hand, old, number FROM document
    WHERE root_key = ? ORDER BY number)",
                                {root_key});
  while (row.next()) {
    const Node& node = model_.node(row.text(0));
    const Key key = row.integer(1);
    const Field* const field = node.find(row.text(2));
    const bool is_delete = row.text(3) == "D";
    const bool by_hand = row.integer(4) != 0;
    if (is_delete && by_hand && !node.is_root() && !found.added(node, key))
      found.deleted_rows_[{node.index, key}] = as_imported(found, node, key, row.integer(6));
    if (row.text(3) == "I" && !by_hand) found.deleted_rows_.erase({node.index, key});
    // A new row, or none, forgets what was done to the old one.
    if (field == nullptr) {
      last.erase(last.lower_bound({node.name, key, ""}),
                 last.upper_bound({node.name, key, "\xff"}));
    }
    auto& [before, needed] = last[{node.name, key, std::string(row.text(2))}];
    if (is_delete || !by_hand) {
      before.reset();
      needed.clear();
    } else if (!before) {
      before = field == nullptr ? Value() : row.value(5, field->type).value_or(Value());
    }
    // In a row that was added by hand, a field is a correction unless a document says otherwise.
    if (before || found.added(node, key)) needed.push_back(row.integer(6));
  }
  return found;
}

const std::map<std::string, Key>& CorrectionFinder::former_ids() {
  documents();
  return former_ids_;
}

std::optional<Key> CorrectionFinder::former_holder_of(const std::string& incident_id) {
  const auto found = former_ids().find(incident_id);
  return found == former_ids_.end() ? std::nullopt : std::optional(found->second);
}

std::vector<Value> CorrectionFinder::deleted_root(Key root_key) {
  const std::int64_t deletion = documents().integer(R"(
    SELECT max(number) FROM document WHERE root_key = ? AND node = 'incident' AND operation = 'D')",
                                                    {root_key});
  return kept_values(sql_, deletion, model_.root());
}

void CorrectionFinder::adopt(Key root_key, const Node& node, Key node_key) {
  for (const std::int64_t number : documents().integers(R"(
    SELECT number FROM document
    WHERE root_key = ? AND node = ? AND node_key = ? AND operation = 'I')",
                                                        {root_key, node.name, node_key}))
    note_agreement(sql_, number);
}

void CorrectionFinder::settle(const std::function<bool(Key root_key, const Field& field)>& agrees) {
  const auto is_in_store = [&](const Value& incident_id) {
    return sql_.integer("SELECT count(*) FROM incident WHERE incident_id = ?", {incident_id}) > 0;
  };
  Query row = documents().query(R"(
    SELECT number, root_key, node, coalesce(field, 'node_key'), old FROM document
    WHERE by_hand AND operation <> 'I')");
  while (row.next()) {
    // An incident has no node_key. Its deletion ends when its ID is there again.
    const Field* const field = model_.node(row.text(2)).find(row.text(3));
    if (field != nullptr ? agrees(row.integer(1), *field) : is_in_store(row.value(4)))
      note_agreement(sql_, row.integer(0));
  }
}

void CorrectionFinder::for_each_needed(const std::function<void(std::int64_t number)>& visit) {
  const auto is_imported = [&](const std::vector<Value>& root) {
    return !root.empty() && sql_.integer("SELECT count(*) FROM import_run WHERE source = ?",
                                         {root[source_field().index]}) > 0;
  };
  const std::string ids_given_up =
      fmt::format("SELECT number FROM document WHERE root_key = ? AND {}", gave_up_id_by_hand);
  for (const Key root_key :
       documents().integers("SELECT DISTINCT root_key FROM document WHERE by_hand")) {
    if (sql_.integer("SELECT count(*) FROM incident WHERE root_key = ?", {root_key}) == 0) {
      if (is_imported(deleted_root(root_key)))
        std::ranges::for_each(documents_->integers(ids_given_up, {root_key}), visit);
    } else if (!passed_over_.contains(root_key)) {
      const Corrections found = of(root_key);
      for (const auto& [where, change] : found.last_change_)
        std::ranges::for_each(change.documents, visit);
      for (const auto& [where, row] : found.deleted_rows_)
        std::ranges::for_each(row.documents, visit);
    }
  }
}

bool Corrections::has_handwork() const {
  return std::ranges::any_of(last_change_,
                             [](const auto& last) { return last.second.before.has_value(); });
}

bool Corrections::added(const Node& node, Key node_key) const {
  const auto found = last_change_.find({node.name, node_key, ""});
  return found != last_change_.end() && found->second.before;
}

const Value* Corrections::imported_value(const Field& field, Key node_key) const {
  const auto found = last_change_.find({field.node->name, node_key, field.name});
  return found != last_change_.end() && found->second.before ? &*found->second.before : nullptr;
}

bool Corrections::corrected(const Field& field, Key node_key, bool filled) const {
  const auto found = last_change_.find({field.node->name, node_key, field.name});
  return found == last_change_.end() ? filled && added(*field.node, node_key)
                                     : found->second.before.has_value();
}

}  // namespace ehsx
