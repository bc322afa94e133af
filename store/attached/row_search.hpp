// The condition by which a table's index finds the rows of some incidents.
#pragma once

#include <string>
#include <vector>

#include "store/attached/key_directory.hpp"
#include "store/attached/mapping.hpp"

namespace ehsx {

struct RowSearch {
  std::string sql;
  std::vector<Value> arguments;
};

// For a `column` that holds the root keys themselves, and has an index.
RowSearch search_by_root_key(Engine engine, const std::string& column, const KeyRanges& ranges);

// For the row `t` of the table's relation. `directory` is null unless root keys are hashed.
RowSearch search_rows(const StoreMapping& mapping, const MappedTable& table,
                      const KeyRanges& ranges, KeyDirectory* directory);

// Whether that search misses the rows that a deleted incident has left behind.
bool misses_orphans(Engine engine, const MappedTable& table);

}  // namespace ehsx
