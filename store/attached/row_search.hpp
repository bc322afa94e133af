// The condition by which a table's index finds the rows of some incidents.
#pragma once

#include <string>
#include <vector>

#include "store/attached/key_directory.hpp"
#include "store/attached/relations.hpp"

namespace ehsx {

// The rows of some incidents in one table, for Dialect::search().
struct WantedRows {
  // That a root key which is computed, and so has no index, is in the ranges.
  Condition includes(const std::string& root_key) const;

  const StoreMapping& mapping;
  const MappedTable& holder;  // of the root key
  Link link;                  // from the holder to the incident
  const KeyRanges& ranges;
  bool is_hashed;
  std::vector<std::string> sources;  // of the keys, if they are hashed
  std::string cell = "t." + std::string(root_cell);
};

// For a `column` that holds the root keys themselves, and has an index.
Condition search_by_root_key(const Dialect& dialect, const std::string& column,
                             const KeyRanges& ranges);

// For the row `t` of the table's relation. `directory` is null unless root keys are hashed.
Condition search_rows(const StoreMapping& mapping, const MappedTable& table,
                      const KeyRanges& ranges, KeyDirectory* directory);

// Whether that search misses the rows that a deleted incident has left behind.
bool misses_orphans(const MappedTable& table);

}  // namespace ehsx
