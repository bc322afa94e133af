// Where a store is, and what its tables are called.
#pragma once

#include <map>
#include <memory>
#include <string>

#include "ehsx/store.hpp"
#include "store/attached/mapping.hpp"
#include "store/store_file.hpp"

namespace ehsx {

// Immutable once it is shared.
struct StoreLayout {
  // Reads the workspace's files and the database's catalog.
  static StoreLayout of(const std::filesystem::path& workspace);

  const Dialect& dialect() const { return database.server ? postgres_dialect() : sqlite_dialect(); }
  bool is_attached() const { return mapping != nullptr; }
  bool is_own_file() const { return !database.server && !is_attached(); }
  // So no row is an orphan.
  bool has_foreign_keys() const { return database.server && !is_attached(); }
  bool has_hashed_roots() const { return mapping && is_hashed(mapping->root().columns[0]); }

  // What stands after FROM for a node or for master data.
  std::string table(const Node& node) const;
  std::string table(std::string_view name) const;
  // The same for one of the log's tables, which in an attached database have a prefix.
  std::string log_table(std::string_view name) const;

  DatabaseAddress database;
  std::string schema;                           // in PostgreSQL, that of all that ehsx makes
  std::shared_ptr<const StoreMapping> mapping;  // of an attached database
  std::map<std::string, std::string, std::less<>> relations;  // beside that, by node
  std::filesystem::path workspace;
};

using SharedLayout = std::shared_ptr<const StoreLayout>;

const SharedLayout& layout_of(const Store& store);

}  // namespace ehsx
