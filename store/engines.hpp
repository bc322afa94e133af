// The kinds of StoreConnection.
#pragma once

#include "db/postgres/connection.hpp"
#include "store/store_connection.hpp"

namespace ehsx {

using StoreConnections = std::vector<std::unique_ptr<StoreConnection>>;
using SharedDirectory = std::shared_ptr<KeyDirectory>;

std::unique_ptr<StoreConnection> sqlite_store(const StoreConnection::Layout& layout,
                                              std::unique_ptr<SqliteConnection> database,
                                              SharedDirectory directory = {});
// For a database that is still being made, and so has no layout. It must outlive the result.
std::unique_ptr<StoreConnection> sqlite_store(SqliteConnection& draft);
std::unique_ptr<StoreConnection> postgres_store(const StoreConnection::Layout& layout,
                                                SharedDirectory directory = {});

StoreConnections sqlite_snapshot(const StoreConnection::Layout& layout, unsigned threads,
                                 const SharedDirectory& directory);
StoreConnections postgres_snapshot(const StoreConnection::Layout& layout, unsigned threads,
                                   const SharedDirectory& directory);

}  // namespace ehsx
