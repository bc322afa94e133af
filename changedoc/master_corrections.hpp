// What someone has changed by hand in the master data, as the change documents tell.
#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <utility>
#include <vector>

#include "changedoc/imports.hpp"

namespace ehsx {

struct MasterCorrection {
  bool is_deleted = false;
  std::set<const Field*> fields;        // that were edited, or filled in a row that was added
  std::vector<std::int64_t> documents;  // that tell of it
};

// By table and key.
using MasterCorrections = std::map<std::pair<const Node*, std::vector<Value>>, MasterCorrection>;

// From the documents up to the number `last`.
MasterCorrections find_master_corrections(StoreReader& store, std::int64_t last);

}  // namespace ehsx
