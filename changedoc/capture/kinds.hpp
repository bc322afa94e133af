// The kinds of Capture.
#pragma once

#include "changedoc/capture.hpp"

namespace ehsx {

std::unique_ptr<Capture> sqlite_capture(StoreConnection& store);
std::unique_ptr<Capture> attached_sqlite_capture(StoreConnection& store);
std::unique_ptr<Capture> postgres_capture(StoreConnection& store);

// Of an attached database, whatever its mapping says now.
std::string drop_attached_triggers_sql(SqliteConnection& database);
std::string drop_attached_triggers_sql(Connection& server, const std::string& schema);

// The words for two faults that leave the rest of capture whole.
std::string not_captured(const std::string& part);
std::string not_allowed_for(const Hazard& hazard);
// What follows a fault in the refusal of a delta. In our own stores, the init mends it.
std::string install_first(const StoreLayout& layout);

}  // namespace ehsx
