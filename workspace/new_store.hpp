// Making a workspace's store, with its capture. It appears whole or not at all.
#pragma once

#include <filesystem>

#include "store/store_file.hpp"

namespace ehsx {

void create_sqlite_store(const std::filesystem::path& workspace);
// In the database's current schema.
void create_postgres_store(const std::filesystem::path& workspace, const PostgresAddress& server);

}  // namespace ehsx
