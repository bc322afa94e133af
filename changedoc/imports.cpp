#include "changedoc/imports.hpp"

#include "bo/fail.hpp"

namespace ehsx {

std::int64_t record_import(Database& store, const ImportRun& run) {
  store.execute(
      "INSERT INTO import_run (source, files, hashes, after_number, last_number) VALUES (?, ?, ?, "
      "?, ?)",
      {run.source, run.files, run.hashes, run.after, newest_number(store)});
  return store.last_inserted_key();
}

std::optional<std::int64_t> superseded_by(Database& store, const ImportRun& run) {
  const std::int64_t later = store.integer(
      "SELECT max(number) FROM import_run WHERE source = ?1 AND last_number > after_number"
      " AND number > (SELECT max(number) FROM import_run WHERE source = ?1 AND hashes = ?2)",
      {run.source, run.hashes});
  return later == 0 ? std::nullopt : std::optional(later);
}

ChangeWindow changes_of_import(Database& store, std::int64_t number) {
  const std::int64_t latest = store.integer("SELECT max(number) FROM import_run");
  Query run = store.query("SELECT after_number, last_number FROM import_run WHERE number = ?",
                          {number == ChangeFilter::latest_import ? latest : number});
  if (run.next()) return {run.integer(0), run.integer(1)};
  if (latest == 0) fail(ErrorCode::NotFound, "nothing has been imported yet");
  fail(ErrorCode::NotFound, "there is no import {}; the latest is {}", number, latest);
}

Corrections::Corrections(Database& store, Key root_key, std::int64_t import_began_after) {
  Query documents = store.query(
      "SELECT node, node_key, field, operation <> 'D' AND c.number <= ?2 AND (SELECT last_number "
      ">= c.number"
      "   FROM import_run WHERE after_number < c.number ORDER BY number DESC LIMIT 1) IS NOT TRUE"
      " FROM change_document AS c WHERE root_key = ?1 ORDER BY c.number",
      {root_key, import_began_after});
  while (documents.next()) {
    const std::string node(documents.text(0));
    const Key key = documents.integer(1);
    if (documents.is_null(2)) {  // a new row, or none, forgets what was done to the old one
      last_was_by_hand_.erase(last_was_by_hand_.lower_bound({node, key, ""}),
                              last_was_by_hand_.upper_bound({node, key, "\xff"}));
    }
    last_was_by_hand_[{node, key, std::string(documents.text(2))}] = documents.integer(3) != 0;
  }
}

bool Corrections::added(const Node& node, Key node_key) const {
  const auto found = last_was_by_hand_.find({node.name, node_key, ""});
  return found != last_was_by_hand_.end() && found->second;
}

bool Corrections::corrected(const Field& field, Key node_key, bool filled) const {
  const auto found = last_was_by_hand_.find({field.node->name, node_key, field.name});
  return found == last_was_by_hand_.end() ? filled && added(*field.node, node_key) : found->second;
}

}  // namespace ehsx
