// A database that an import reads, with SELECT alone.
#pragma once

#include <functional>
#include <memory>

#include "import/readers/record.hpp"
#include "store/attached/table_facts.hpp"

namespace ehsx {

// The tables beside a root, for a draft.
struct SourceSchema {
  std::vector<TableFacts> tables;  // the root first
  std::vector<ForeignKey> keys;
  std::string time_zone;  // the server's, if it tells
};

// An Error if a draft cannot look at so many.
void check_table_count(std::size_t count);

// It is in one read-only transaction for as long as it lives.
class SourceDatabase {
 public:
  using Visit = std::function<void(const InputRecord&)>;

  virtual ~SourceDatabase() = default;

  // With no password.
  virtual std::string name() const = 0;
  // Otherwise each query sees what has been committed when it runs.
  virtual bool has_snapshot() const { return true; }

  virtual std::vector<std::string> columns_of(const std::string& select) = 0;
  // A record's line is its number, from 1, and its cells are as source_cell() makes them. With 0
  // for `max_rows`, it reads all.
  virtual void read(const std::string& select, std::size_t max_rows, const Visit& visit) = 0;
  // `from` is a table, or a subquery with its alias.
  std::size_t count_rows(const std::string& from);
  // An Error if what was read may not be whole.
  virtual void finish() {}

  // `root` may be in any letter case, and have its schema before it.
  virtual SourceSchema schema_around(const std::string& root) = 0;
  virtual std::string quoted(const std::string& name) const { return sql_name(name); }
  // For a comparison with a column that has given times spelt like `text`.
  virtual std::string time_literal(const std::string& text) const { return sql_text(text); }
};

// `url` is sqlite:PATH, postgresql://... or odbc:CONNECTION STRING.
std::unique_ptr<SourceDatabase> open_source_database(const std::string& url);

std::unique_ptr<SourceDatabase> sqlite_source(const std::string& file);
std::unique_ptr<SourceDatabase> postgres_source(const std::string& url);
std::unique_ptr<SourceDatabase> odbc_source(const std::string& url);

// From the catalog of SQLite or PostgreSQL.
SourceSchema schema_in_catalog(Connection& database, const TableName& root);
// "safety.incident" or "incident".
TableName table_name_in(const std::string& text);

}  // namespace ehsx
