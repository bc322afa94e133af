#include "changedoc/purge.hpp"

#include <algorithm>

#include "bo/fail.hpp"
#include "changedoc/imports.hpp"
#include "changedoc/position.hpp"

namespace ehsx {
namespace {

constexpr std::int64_t documents_per_step = 50'000;

void note_corrections(Database& store) {
  store.run_script(
      "DROP TABLE IF EXISTS temp.kept; CREATE TEMP TABLE kept (number INTEGER PRIMARY KEY); BEGIN");
  CorrectionFinder(store, newest_number(store)).for_each_needed([&](std::int64_t number) {
    store.execute("INSERT INTO temp.kept VALUES (?)", {number});
  });
  store.run_script("COMMIT");
}

}  // namespace

std::int64_t first_change_from(Database& store, Timestamp before) {
  const std::int64_t newest = newest_number(store);
  const std::int64_t first = store.integer(
      "SELECT number FROM change_document WHERE changed_at >= julianday(?) ORDER BY number LIMIT 1",
      {before});
  return first == 0 ? newest : std::min(first, newest);
}

Purged purge_changes(Database& store, std::int64_t end, bool dry_run) {
  note_corrections(store);
  Purged purged{.corrections_kept =
                    store.integer("SELECT count(*) FROM temp.kept WHERE number < ?", {end})};
  const std::string step = " WHERE number >= ? AND number < ? AND number NOT IN temp.kept";
  std::int64_t first = store.integer("SELECT min(number) FROM change_document");
  for (; first < end; first += documents_per_step) {
    throw_if_interrupted();
    const std::vector<Value> ends{first, std::min(end, first + documents_per_step)};
    purged.deleted += dry_run ? store.integer("SELECT count(*) FROM change_document" + step, ends)
                              : store.execute("DELETE FROM change_document" + step, ends);
  }
  if (dry_run) return purged;
  store.run_script(
      "DELETE FROM change_author WHERE last_number NOT NULL AND NOT EXISTS ("
      "  SELECT 1 FROM change_document WHERE number BETWEEN first_number AND last_number);"
      "DELETE FROM import_agreement WHERE change_number NOT IN (SELECT number FROM "
      "change_document)");
  return purged;
}

}  // namespace ehsx
