// How a report stands to the source.
#pragma once

#include <string>

#include "db/sqlite/connection.hpp"
#include "ehsx/reports.hpp"

namespace ehsx {

// Sets the report's loaded_at and waiting_changes, and returns them in words.
std::string note_freshness(const Workspace& workspace, SqliteConnection& warehouse, Report& report);

}  // namespace ehsx
