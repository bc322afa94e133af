// Full-only DataSources, the master data among them. A load replaces those that have changed.
#pragma once

#include <string>
#include <utility>
#include <vector>

#include "db/sqlite/connection.hpp"
#include "ehsx/warehouse.hpp"

namespace ehsx {

// Whether the next load would copy other rows of a full-only DataSource.
bool has_changed(SqliteConnection& warehouse, const Workspace& workspace,
                 const std::string& source);

// Empty `location`, `hours_worked` and `code_text`.
void create_master_copies(SqliteConnection& warehouse);

// Of those that the warehouse has, and of `more`. With `all`, also of those that seem unchanged.
void refresh_copies(SqliteConnection& warehouse, const Workspace& workspace,
                    const std::vector<DataSource>& more = {}, bool all = false);

// Returns whether it was one. The master data stays.
bool drop_copy(SqliteConnection& warehouse, const std::string& source);

// Those whose table is gone, or has other fields than their DataSource has now.
std::vector<Reload> outdated_copies(SqliteConnection& warehouse, const Workspace& workspace);

// The tables that differ from their DataSources.
std::vector<std::pair<std::string, Verification::Cause>> verify_copies(SqliteConnection& warehouse,
                                                                       const Workspace& workspace);

}  // namespace ehsx
