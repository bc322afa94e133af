#include "changedoc/imports.hpp"

#include "base/fail.hpp"

namespace ehsx {

namespace {

std::int64_t latest_import(StoreReader& store) {
  return store.layout().is_attached() ? 0
                                      : store.sql().integer("SELECT max(number) FROM import_run");
}

}  // namespace

std::int64_t record_import(StoreWriter& store, const ImportRun& run) {
  const std::int64_t number = latest_import(store) + 1;
  // A run takes the place of an equal one before it that changed nothing, or following a database
  // would add thousands a day.
  store.sql().execute(R"(
    DELETE FROM import_run
    WHERE number = ? AND files = ? AND hashes = ? AND after_number = last_number)",
                      {latest_import_of(store, run.source), run.files, run.hashes});
  store.sql().execute(
      R"(
    INSERT INTO import_run (number, source, files, hashes, after_number, last_number)
    VALUES (?, ?, ?, ?, ?, ?))",
      {number, run.source, run.files, run.hashes, run.after, log_of(store)->newest_number()});
  return number;
}

std::optional<std::int64_t> superseded_by(StoreReader& store, const ImportRun& run) {
  const std::int64_t later = store.sql().integer(R"(
    SELECT max(number) FROM import_run
    WHERE source = ?1 AND last_number > after_number
      AND number > (SELECT max(number) FROM import_run WHERE source = ?1 AND hashes = ?2))",
                                                 {run.source, run.hashes});
  return later == 0 ? std::nullopt : std::optional(later);
}

NumberRange changes_of_import(StoreReader& store, std::int64_t number) {
  const std::int64_t latest = latest_import(store);
  if (latest == 0) fail(ErrorCode::NotFound, "nothing has been imported yet");
  Query run = store.sql().query("SELECT after_number, last_number FROM import_run WHERE number = ?",
                                {number == ChangeFilter::latest_import ? latest : number});
  if (run.next()) return {run.integer(0), run.integer(1)};
  if (number > 0 && number < latest) return {};
  fail(ErrorCode::NotFound, "there is no import {}; the latest is {}", number, latest);
}

std::int64_t latest_import_of(StoreReader& store, const std::string& source) {
  return store.sql().integer("SELECT max(number) FROM import_run WHERE source = ?", {source});
}

bool has_imported_file(StoreReader& store, const std::string& digest) {
  return store.sql().integer("SELECT count(*) FROM import_run WHERE hashes LIKE ?",
                             {'%' + digest + '%'}) > 0;
}

std::optional<Timestamp> last_import_time(StoreReader& store) {
  const std::int64_t latest = latest_import(store);
  if (latest == 0) return std::nullopt;
  Query run = store.sql().query("SELECT imported_at FROM import_run WHERE number = ?", {latest});
  return run.next() ? run.time(0) : std::nullopt;
}

std::vector<Stretch> stretches_of_log(Connection& store, std::int64_t last) {
  std::vector<Stretch> all;
  std::int64_t done = 0;
  for (Query runs = store.query("SELECT after_number, last_number FROM import_run ORDER BY number");
       runs.next();) {
    all.push_back({{done, runs.integer(0)}, true});
    done = runs.integer(1);
    all.push_back({{runs.integer(0), done}, false});
  }
  all.push_back({{done, last}, true});
  return all;
}

void note_agreement(Connection& store, std::int64_t number) {
  store.execute("INSERT INTO import_agreement VALUES (?) ON CONFLICT DO NOTHING", {number});
}

}  // namespace ehsx
