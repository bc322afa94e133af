#include "changedoc/purge.hpp"

#include "bo/fail.hpp"
#include "changedoc/change_index.hpp"
#include "changedoc/imports.hpp"

namespace ehsx {
namespace {

void note_corrections(StoreConnection& store, ChangeLog& log) {
  Connection& sql = store.sql();
  sql.run_script("CREATE TEMP TABLE kept (number bigint PRIMARY KEY); BEGIN");
  CorrectionFinder(store, log.newest_number()).for_each_needed([&](std::int64_t number) {
    sql.execute("INSERT INTO kept VALUES (?)", {number});
  });
  sql.run_script("COMMIT");
}

Purged delete_documents(StoreConnection& store, const LogStart& start, bool dry_run) {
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
  store.sql().run_script(
      "DELETE FROM import_agreement WHERE NOT EXISTS (SELECT 1 FROM change_document WHERE number = "
      "change_number)");
  return purged;
}

}  // namespace

Purged purge_changes(StoreConnection& store, const LogStart& start, bool dry_run) {
  const Purged purged = delete_documents(store, start, dry_run);
  if (!dry_run && purged.deleted > 0) ChangeIndex::clear(store.layout());
  return purged;
}

}  // namespace ehsx
