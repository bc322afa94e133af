// Capturing a long run of new incidents at once, rather than row by row.
#pragma once

#include <cstddef>
#include <optional>

#include "store/store_connection.hpp"

namespace ehsx {

// It switches this one connection's triggers off, and later writes the documents that they would
// have written. A switch costs as much as a hundred rows, so a short run is left to the triggers.
class BulkInserts {
 public:
  explicit BulkInserts(StoreConnection& store);

  // Call this before each new incident, which must get a key above all others,
  void before_insert();
  // and this before any other write, before reading the log, and before the commit.
  void end();

 private:
  StoreConnection& store_;
  bool possible_;  // it is SQLite, and the user has no triggers of their own, which would be
                   // skipped too
  std::size_t run_ = 0;
  std::optional<Key> uncaptured_after_;
};

}  // namespace ehsx
