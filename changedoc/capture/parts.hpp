// What a mapping says of each node and field, in the terms of record.hpp.
#pragma once

#include <functional>
#include <map>
#include <string>

#include "changedoc/capture/record.hpp"
#include "store/attached/mapping.hpp"

namespace ehsx {

// For each node whose triggers are on the table that it is mapped to: the first name of each column
// that they watch, by its present name.
using PresentNames = std::map<std::string, std::map<std::string, std::string>>;

// What no trigger watches yet gets a first name that nothing else has.
struct FirstNames {
  std::string of(const MappedTable& table) const;
  std::string of(const MappedTable& table, const MappedColumn& column) const;

  const CaptureRecord& record;
  const PresentNames& present;
};

struct PartDigests {
  std::string source;  // empty for a constant
  std::string meaning;
};

// Those that are mapped. A node's keys belong to the node.
using Parts = std::map<std::string, PartDigests>;

std::string part_of(const Field& field);

// `define` adds to a column's name whatever else the engine can change about it.
Parts parts_of(const StoreMapping& mapping, const FirstNames& names,
               const std::function<std::string(const MappedTable&, const MappedColumn&)>& define);

// Each column of `table` that is mapped, once.
MappedColumns watched_columns(const MappedTable& table);

}  // namespace ehsx
