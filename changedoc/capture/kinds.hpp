// The kinds of Capture.
#pragma once

#include <vector>

#include "changedoc/capture.hpp"

namespace ehsx {

std::unique_ptr<Capture> sqlite_capture(StoreConnection& store);
std::unique_ptr<Capture> attached_sqlite_capture(StoreConnection& store);
std::unique_ptr<Capture> postgres_capture(StoreConnection& store);

// Of an attached database, whatever its mapping says now.
std::string drop_attached_triggers_sql(Database& database);
std::string drop_attached_triggers_sql(Connection& server, const std::string& schema);

// What SQLite's two kinds share.
struct SqliteTrigger {
  std::string name;
  std::string event;
  std::string body;

  std::string sql() const;
};

class SqliteTriggers : public Capture {
 public:
  std::optional<std::string> fault() override;
  std::string create_triggers_sql() override;
  std::string renewal_sql() override;

 protected:
  explicit SqliteTriggers(StoreConnection& connection) : store(connection) {}

  // With the one that keeps the newest document, by which numbers never start again.
  std::vector<SqliteTrigger> all_triggers();
  virtual void add_triggers(std::vector<SqliteTrigger>& triggers) = 0;
  std::string newest_number_sql() const;

  StoreConnection& store;
};

}  // namespace ehsx
