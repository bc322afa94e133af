// The rows of sqlite_schema, read once.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "db/connection.hpp"

namespace ehsx {

class SqliteCatalog {
 public:
  struct Entry {
    std::int64_t rowid;  // what is made later gets a higher one
    std::string type;
    std::string name;
    std::string table;
    std::string sql;

    bool is_unique_index() const { return sql.starts_with("CREATE UNIQUE INDEX"); }
  };

  explicit SqliteCatalog(Connection& database);
  SqliteCatalog(const SqliteCatalog&) = delete;
  SqliteCatalog& operator=(const SqliteCatalog&) = delete;

  // In the order of their places.
  const std::vector<Entry>& entries() const { return entries_; }
  // Null if there is none.
  const Entry* find(const std::string& type, const std::string& name) const;
  // The table itself, its indexes and its triggers.
  std::vector<const Entry*> of_table(const std::string& table) const;

  const std::int64_t cookie;  // one higher after each statement that changes the schema

 private:
  std::vector<Entry> entries_;
  std::map<std::pair<std::string, std::string>, const Entry*> by_name_;
  std::multimap<std::string, const Entry*> by_table_;
};

// A statement taken apart at the names in double quotes, which is where ALTER TABLE RENAME edits
// it.
struct QuotedNames {
  explicit QuotedNames(std::string_view sql);

  std::string rest;
  std::vector<std::string> names;
  std::map<std::string, std::int64_t> old_columns;  // where in `names` each old."name" first is
};

}  // namespace ehsx
