// warehouse.db, apart from the tables that each DSO has.
#pragma once

#include <filesystem>
#include <functional>
#include <memory>

#include "db/sqlite/connection.hpp"

namespace ehsx {

std::filesystem::path warehouse_path(const std::filesystem::path& workspace);
bool has_warehouse(const std::filesystem::path& workspace);

// A temporary one.
std::unique_ptr<SqliteConnection> empty_warehouse();

// One snapshot of it. Without the file, an empty one. A file of an older format is migrated first.
std::unique_ptr<SqliteConnection> read_warehouse(const std::filesystem::path& workspace);

// Runs `work` in one transaction, and makes the file if need be.
void write_warehouse(const std::filesystem::path& workspace,
                     const std::function<void(SqliteConnection&)>& work);

}  // namespace ehsx
