#include "changedoc/imports.hpp"

#include <algorithm>

#include "bo/fail.hpp"

namespace ehsx {

namespace {

constexpr std::string_view is_disputed =
    "NOT EXISTS (SELECT 1 FROM import_agreement WHERE change_number = number)";

std::int64_t latest_import(StoreConnection& store) {
  return store.layout().is_attached() ? 0
                                      : store.sql().integer("SELECT max(number) FROM import_run");
}

}  // namespace

std::int64_t record_import(StoreConnection& store, const ImportRun& run) {
  const std::int64_t number = latest_import(store) + 1;
  store.sql().execute(
      "INSERT INTO import_run (number, source, files, hashes, after_number, last_number) VALUES "
      "(?, ?, ?, ?, ?, ?)",
      {number, run.source, run.files, run.hashes, run.after, log_of(store)->newest_number()});
  return number;
}

std::optional<std::int64_t> superseded_by(StoreConnection& store, const ImportRun& run) {
  const std::int64_t later = store.sql().integer(
      "SELECT max(number) FROM import_run WHERE source = ?1 AND last_number > after_number"
      " AND number > (SELECT max(number) FROM import_run WHERE source = ?1 AND hashes = ?2)",
      {run.source, run.hashes});
  return later == 0 ? std::nullopt : std::optional(later);
}

NumberRange changes_of_import(StoreConnection& store, std::int64_t number) {
  const std::int64_t latest = latest_import(store);
  if (latest == 0) fail(ErrorCode::NotFound, "nothing has been imported yet");
  Query run = store.sql().query("SELECT after_number, last_number FROM import_run WHERE number = ?",
                                {number == ChangeFilter::latest_import ? latest : number});
  if (run.next()) return {run.integer(0), run.integer(1)};
  fail(ErrorCode::NotFound, "there is no import {}; the latest is {}", number, latest);
}

std::optional<Timestamp> last_import_time(StoreConnection& store) {
  const std::int64_t latest = latest_import(store);
  if (latest == 0) return std::nullopt;
  Query run = store.sql().query("SELECT imported_at FROM import_run WHERE number = ?", {latest});
  return run.next() ? run.time(0) : std::nullopt;
}

std::vector<std::pair<NumberRange, bool>> CorrectionFinder::stretches() {
  std::vector<std::pair<NumberRange, bool>> all;
  std::int64_t done = 0;
  for (Query runs = sql_.query("SELECT after_number, last_number FROM import_run ORDER BY number");
       runs.next();) {
    all.push_back({{done, runs.integer(0)}, true});
    done = runs.integer(1);
    all.push_back({{runs.integer(0), done}, false});
  }
  all.push_back({{done, began_after_}, true});
  return all;
}

KeySet CorrectionFinder::incidents_of_imports() {
  KeySet keys;
  for (Query row = sql_.stream(
           "SELECT root_key FROM incident WHERE source IN (SELECT source FROM import_run)");
       row.next();)
    keys.insert(row.integer(0));
  return keys;
}

// From an incident's first change by hand on, all its documents count: a later import may have
// overwritten the correction.
void CorrectionFinder::collect(bool all) {
  const KeySet owned = all ? KeySet() : incidents_of_imports();
  passed_over_ = {};
  documents_.emplace("", Access::Write);
  documents_->run_script(
      "BEGIN; CREATE TABLE document (root_key, node, node_key, field, by_hand, old, number)");
  KeySet touched;
  for (const auto& [window, by_hand] : stretches()) {
    if (!by_hand && touched.size() == 0) continue;
    Query row = sql_.stream(
        fmt::format("SELECT root_key, node, node_key, field, operation <> 'D' AND {}, old_value, "
                    "number, node = 'incident' AND operation = 'I'"
                    " FROM change_document WHERE number > ? AND number <= ? ORDER BY number",
                    is_disputed),
        {window.after, window.last});
    while (row.next()) {
      throw_if_interrupted();
      const Key root_key = row.integer(0);
      if (passed_over_.contains(root_key)) continue;
      if (!all && by_hand && row.integer(7) != 0 && !owned.contains(root_key)) {
        passed_over_.insert(root_key);
        continue;
      }
      if (by_hand) touched.insert(root_key);
      if (!touched.contains(root_key)) continue;
      documents_->execute(
          "INSERT INTO document VALUES (?, ?, ?, ?, ?, ?, ?)",
          {row.value(0), row.value(1), row.value(2), row.value(3), by_hand && row.integer(4) != 0,
           by_hand ? row.value(5) : Value(), row.value(6)});
    }
  }
  documents_->run_script("CREATE INDEX of_incident ON document (root_key)");
}

Corrections CorrectionFinder::of(Key root_key) {
  if (!documents_) collect(false);
  if (passed_over_.contains(root_key)) collect(true);
  Corrections found;
  auto& last = found.last_change_;
  Query row = documents_->query(
      "SELECT node, node_key, field, by_hand, old FROM document WHERE root_key = ? ORDER BY rowid",
      {root_key});
  while (row.next()) {
    const std::string node(row.text(0));
    const Key key = row.integer(1);
    const Field* const field = model_.node(node).find(row.text(2));
    if (field == nullptr) {  // a new row, or none, forgets what was done to the old one
      last.erase(last.lower_bound({node, key, ""}), last.upper_bound({node, key, "\xff"}));
    }
    std::optional<Value>& before = last[{node, key, std::string(row.text(2))}];
    if (row.integer(3) == 0) {
      before.reset();
    } else if (!before) {
      before = field == nullptr ? Value() : row.value(4, field->type).value_or(Value());
    }
  }
  return found;
}

void CorrectionFinder::settle(const std::function<bool(Key root_key, const Field& field)>& agrees) {
  for (const auto& [window, by_hand] : stretches()) {
    if (!by_hand) continue;
    Query row = sql_.stream(fmt::format("SELECT number, root_key, node, field FROM change_document "
                                        "WHERE number > ? AND number <= ?"
                                        " AND operation = 'U' AND {}",
                                        is_disputed),
                            {window.after, window.last});
    while (row.next()) {
      if (!agrees(row.integer(1), model_.node(row.text(2)).field(row.text(3)))) continue;
      sql_.execute("INSERT INTO import_agreement VALUES (?)", {row.integer(0)});
    }
  }
}

void CorrectionFinder::for_each_needed(const std::function<void(std::int64_t number)>& visit) {
  if (!documents_) collect(false);
  Query touched = documents_->query("SELECT DISTINCT root_key FROM document WHERE by_hand");
  while (touched.next()) {
    const Key root_key = touched.integer(0);
    if (passed_over_.contains(root_key) || of(root_key).empty() ||
        sql_.integer("SELECT count(*) FROM incident WHERE root_key = ?", {root_key}) == 0)
      continue;
    Query row = documents_->query("SELECT number FROM document WHERE root_key = ?", {root_key});
    while (row.next()) visit(row.integer(0));
  }
}

bool Corrections::empty() const {
  return std::ranges::none_of(last_change_,
                              [](const auto& last) { return last.second.has_value(); });
}

bool Corrections::added(const Node& node, Key node_key) const {
  const auto found = last_change_.find({node.name, node_key, ""});
  return found != last_change_.end() && found->second;
}

const Value* Corrections::imported_value(const Field& field, Key node_key) const {
  const auto found = last_change_.find({field.node->name, node_key, field.name});
  return found != last_change_.end() && found->second ? &*found->second : nullptr;
}

bool Corrections::corrected(const Field& field, Key node_key, bool filled) const {
  const auto found = last_change_.find({field.node->name, node_key, field.name});
  return found == last_change_.end() ? filled && added(*field.node, node_key)
                                     : found->second.has_value();
}

}  // namespace ehsx
