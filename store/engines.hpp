// How each engine opens a store.
#pragma once

#include "db/postgres/connection.hpp"
#include "store/sqlite/page_reader.hpp"
#include "store/store_writer.hpp"

namespace ehsx {

using StoreReaders = std::vector<std::unique_ptr<StoreReader>>;
using SharedDirectory = std::shared_ptr<KeyDirectory>;

std::unique_ptr<StoreWriter> sqlite_store(const SharedLayout& layout,
                                          std::unique_ptr<SqliteConnection> database,
                                          SharedDirectory directory = {},
                                          std::unique_ptr<PageReader> pages = {});
// For a database that is still being made, and so has no layout. It must outlive the result.
std::unique_ptr<StoreWriter> sqlite_store(SqliteConnection& draft);
std::unique_ptr<StoreWriter> postgres_store(const SharedLayout& layout,
                                            SharedDirectory directory = {});

StoreReaders sqlite_snapshot(const SharedLayout& layout, unsigned threads,
                             const SharedDirectory& directory);
StoreReaders postgres_snapshot(const SharedLayout& layout, unsigned threads,
                               const SharedDirectory& directory, const std::string& shared);

}  // namespace ehsx
