#include "changedoc/purge.hpp"

#include <algorithm>

#include "base/fail.hpp"
#include "changedoc/change_index.hpp"
#include "changedoc/corrections.hpp"
#include "changedoc/kept_values.hpp"
#include "changedoc/master_corrections.hpp"

namespace ehsx {
namespace {

void note_corrections(StoreWriter& store, ChangeLog& log) {
  Connection& sql = store.sql();
  sql.run_script("CREATE TEMP TABLE kept (number bigint PRIMARY KEY); BEGIN");
  const auto keep = [&](std::int64_t number) {
    sql.execute("INSERT INTO kept VALUES (?)", {number});
  };
  CorrectionFinder(store, log.newest_number()).for_each_needed(keep);
  for (const auto& [row, correction] : find_master_corrections(store, log.newest_number()))
    std::ranges::for_each(correction.documents, keep);
  sql.run_script("COMMIT");
}

// Of the documents that stay as corrections, an import needs only some values. Of a deleted
// incident that is whose it was, and of a person it is enough to know them again.
void trim_kept_values(StoreWriter& store, const LogStart& start) {
  Connection& sql = store.sql();
  const Model& model = store.model();
  const std::string is_passed = log_of(store)->within_sql({0, start.end - 1});
  sql.run_script(fmt::format(R"(
    DELETE FROM change_value WHERE NOT EXISTS (
      SELECT 1 FROM change_document AS d WHERE d.number = change_value.number
        AND (node <> 'incident' OR change_value.field = 'source' OR NOT {is_passed})))",
                             fmt::arg("is_passed", is_passed)));
  std::vector<std::vector<Value>> personal;
  for (Query row = sql.query(fmt::format(R"(
         SELECT number, node, v.field, v.value FROM change_value AS v JOIN change_document USING (number)
         WHERE {is_passed})",
                                         fmt::arg("is_passed", is_passed)));
       row.next();) {
    const Field& field = model.find_table(row.text(1))->field(row.text(2));
    const Value value = row.value(3, field.type).value_or(row.value(3));
    if (field.personal && !is_erased(value))
      personal.push_back({erased(value), row.integer(0), field.name});
  }
  for (const std::vector<Value>& each : personal)
    sql.execute("UPDATE change_value SET value = ? WHERE number = ? AND field = ?", each);
}

Purged delete_documents(StoreWriter& store, const LogStart& start, bool dry_run) {
  const auto log = log_of(store);
  if (!last_import_time(store)) return {log->purge(start, "TRUE", dry_run)};
  note_corrections(store, *log);
  const Purged purged{
      .deleted = log->purge(
          start, "NOT EXISTS (SELECT 1 FROM kept WHERE number = change_document.number)", dry_run),
      .corrections_kept = store.sql().integer(
          "SELECT count(*) FROM kept JOIN change_document USING (number) WHERE " +
          log->within_sql({0, start.end - 1}))};
  store.sql().run_script("DROP TABLE kept");
  if (dry_run) return purged;
  store.sql().run_script(R"(
    DELETE FROM import_agreement
    WHERE NOT EXISTS (SELECT 1 FROM change_document WHERE number = change_number))");
  return purged;
}

}  // namespace

Purged purge_changes(StoreWriter& store, const LogStart& start, bool dry_run) {
  const Purged purged = delete_documents(store, start, dry_run);
  if (!dry_run && !store.layout().is_attached()) trim_kept_values(store, start);
  if (!dry_run && purged.deleted > 0) ChangeIndex::clear(store.layout());
  return purged;
}

}  // namespace ehsx
