#include "import/child_rows.hpp"

#include <utility>

#include "base/fail.hpp"

namespace ehsx {

ChildRows::ChildRows() : database_({}, Access::Write) {
  database_.run_script(R"(
    PRAGMA journal_mode = OFF;
    PRAGMA cache_size = -32768;
    BEGIN;
    CREATE TABLE child (incident_id TEXT, file INTEGER, line INTEGER, cells TEXT))");
}

void ChildRows::add(const std::string& incident_id, std::size_t file, const InputRecord& record) {
  static const std::string insert = "INSERT INTO child VALUES (?, ?, ?, ?)";
  std::string packed;
  record.pack_into(packed);
  database_.execute(insert, {incident_id, static_cast<std::int64_t>(file),
                             static_cast<std::int64_t>(record.line), std::move(packed)});
  empty_ = false;
}

void ChildRows::index() {
  if (!std::exchange(indexed_, true))
    database_.run_script("CREATE INDEX of_incident ON child (incident_id)");
}

void ChildRows::for_incident(const std::string& incident_id, const Visitor& visit) {
  if (empty_) return;
  index();
  static const std::string select =
      "SELECT file, line, cells FROM child WHERE incident_id = ? ORDER BY rowid";
  visit_all(database_.query(select, {incident_id}), visit);
}

void ChildRows::for_each_row(const Visitor& visit) {
  visit_all(database_.query("SELECT file, line, cells FROM child ORDER BY rowid"), visit);
}

void ChildRows::visit_all(Query rows, const Visitor& visit) {
  for (InputRecord record; rows.next();) {
    throw_if_interrupted();
    record.line = static_cast<std::size_t>(rows.integer(1));
    record.unpack(rows.text(2));
    visit(static_cast<std::size_t>(rows.integer(0)), record);
  }
}

void ChildRows::for_each_incident(
    const std::function<void(const std::string& incident_id)>& visit) {
  index();
  for (Query ids = database_.query("SELECT DISTINCT incident_id FROM child"); ids.next();) {
    visit(std::string(ids.text(0)));
  }
}

}  // namespace ehsx
