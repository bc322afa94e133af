// The kinds of Capture.
#pragma once

#include "base/message.hpp"
#include "changedoc/capture.hpp"

namespace ehsx {

std::unique_ptr<Capture> capture_in(SqliteConnection& file, StoreReader& store);
std::unique_ptr<Capture> capture_in(PostgresConnection& server, StoreReader& store);
std::unique_ptr<Capture> attached_sqlite_capture(StoreReader& store);

// Drops what capture has in an attached database besides the log, whatever its mapping says now.
std::string detach_sql(SqliteConnection& file, const StoreLayout& layout);
std::string detach_sql(PostgresConnection& server, const StoreLayout& layout);

// The words for two faults that leave the rest of capture whole.
std::string not_captured(const std::string& part);
std::string not_allowed_for(const Hazard& hazard);
// What follows a fault in the refusal of a delta. In our own stores, the init mends it.
Message install_first(const StoreLayout& layout);

}  // namespace ehsx
