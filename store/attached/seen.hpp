// The [seen] section of store.toml: what the database had when that was drafted or last updated.
//
// It tells a column that is new from one that the user chose not to map.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "store/attached/mapping.hpp"
#include "store/store_file.hpp"

namespace ehsx {

class Seen {
 public:
  // As the file has it, which may be not at all.
  explicit Seen(const StoreFile& file);
  // As the database is now: the columns of the mapped tables, and the tables next to those.
  Seen(const StoreMapping& mapping, const std::vector<ForeignKey>& keys, std::string schema);

  bool is_empty() const { return tables_.empty(); }
  bool has(const TableName& table) const { return tables_.contains(key_of(table)); }
  // As by columns_in_order(). Empty if they were not recorded.
  ColumnNames columns_of(const TableName& table) const;

  // The whole section.
  std::string text() const;
  bool operator==(const Seen&) const = default;

 private:
  std::string key_of(const TableName& table) const;

  std::string schema_;
  std::map<std::string, ColumnNames> tables_;
};

// Each at the place of its number. One that was dropped, or may not be read, has an empty name.
ColumnNames columns_in_order(const TableFacts& table);

}  // namespace ehsx
