// Capturing a long run of new incidents at once, rather than row by row.
#pragma once

#include <cstddef>
#include <optional>

#include "store/store_writer.hpp"

namespace ehsx {

// It switches this one connection's triggers off, and later writes the documents that they would
// have written. A switch costs as much as a hundred rows, so a short run is left to the triggers.
class BulkInserts {
 public:
  explicit BulkInserts(StoreWriter& store);

  // Call this before each new incident, which must get a key above all others,
  void before_insert();
  // and this before any other write, before reading the log, and before the commit.
  void end();

 private:
  StoreWriter& store_;
  bool possible_;
  std::size_t run_ = 0;
  std::optional<Key> uncaptured_after_;
};

}  // namespace ehsx
