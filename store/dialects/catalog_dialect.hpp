// How each engine is asked about a user's tables.
#pragma once

#include <string>

#include "store/attached/table_facts.hpp"

namespace ehsx {

// It has no state, so any thread may use it.
class CatalogDialect {
 public:
  virtual ~CatalogDialect() = default;

  virtual const Dialect& dialect() const = 0;

  // Schema, name, whether it can be captured, whether SQL finds it by itself, whether it may be
  // read, whether it may be locked. It takes a name in small letters, or '' for all.
  virtual const char* tables_sql() const = 0;
  // Schema, table and columns as JSON; then the same of its target.
  virtual const char* foreign_keys_sql() const = 0;
  // Of ehsx's triggers: schema, table, and the text if that follows a column's rename.
  virtual const char* triggers_sql() const = 0;
  // Adds the columns, the indexes and the partitions to what tables_sql() has told.
  virtual void describe(Connection& database, TableFacts& table) const = 0;

  // An Error if ehsx cannot attach the database, which messages call `name`.
  virtual void require_attachable(Connection& /*database*/, const std::string& /*name*/) const {}
  // The one that store.toml starts with. Empty if the engine has none.
  virtual std::string time_zone(Connection& database) const = 0;
  // An Error unless store.toml can name that zone.
  virtual void require_time_zone(Connection& database, const std::string& zone) const = 0;
};

const CatalogDialect& catalog_dialect_for(const SqliteConnection& file);
const CatalogDialect& catalog_dialect_for(const PostgresConnection& server);

inline const CatalogDialect& catalog_dialect(Connection& database) {
  return *database.visit([](const auto& own) { return &catalog_dialect_for(own); });
}

}  // namespace ehsx
