// Where a query with a row node runs. It is always in SQLite's SQL, on the model's tables; so for
// any other store, the incidents concerned are first copied into a temporary database.
#pragma once

#include <memory>
#include <vector>

#include "bo/mass_read.hpp"
#include "bo/reads.hpp"

namespace ehsx {

// With no rows.
std::unique_ptr<Database> replica_of(const Model& model);

// Reusable, like NodeBatch.
class Replica {
 public:
  // A database that has at least `reads` of the incidents in `ranges`, until the next call.
  Database& of(StoreConnection& store, const Reads& reads, const KeyRanges& ranges);
  // Those that the last call came upon.
  const std::vector<BadCell>& bad_cells() const { return bad_cells_; }

 private:
  void copy(StoreConnection& store, NodeBatch rows, KeyRanges ranges);

  std::unique_ptr<Database> copy_;
  std::vector<BadCell> bad_cells_;
};

}  // namespace ehsx
