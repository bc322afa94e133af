// How a database's tables refer to each other: by foreign keys, or else by their columns' names.
#pragma once

#include <map>

#include "import/databases/source_database.hpp"

namespace ehsx {

// Its primary key or, failing that, a column named id. Empty if it has neither.
ColumnNames primary_key_of(const TableFacts& table);

class TableKeys {
 public:
  explicit TableKeys(const SourceSchema& schema) : schema_(schema) {}

  // Those by which a row of `from` leads to at most one of `to`. They last as long as this object.
  const std::vector<ForeignKey>& between(const TableFacts& from, const TableFacts& to);

 private:
  std::optional<ForeignKey> guess(const TableFacts& from, const TableFacts& to);
  bool may_refer(const TableFacts& from, const ColumnFacts& column, const TableFacts& to,
                 const std::string& key_column);
  const std::string& snake(const std::string& name);

  const SourceSchema& schema_;
  std::map<std::pair<const TableFacts*, const TableFacts*>, std::vector<ForeignKey>> known_;
  std::map<std::string, std::string> snake_names_;
};

}  // namespace ehsx
