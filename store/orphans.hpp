// Rows that no DataSource delivers, because their incident or their parent does not exist.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "store/store_reader.hpp"

namespace ehsx {

struct Orphans {
  const Node* node;
  std::string table;  // as the store calls it
  std::int64_t rows;
};

// For each node that has any. A row below one that is marked as deleted went with it, and is no
// orphan. It takes one pass over each table.
std::vector<Orphans> count_orphans(StoreReader& store);

}  // namespace ehsx
