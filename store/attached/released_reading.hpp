// The rows that the first release read differently, with no change document to show for it. It cut
// instants to seconds, compared keys byte for byte, and left out cells that are read now.
#pragma once

#include "store/store_reader.hpp"

namespace ehsx {

// Whether the store has a row in which that holds for `field`. For a key, it means that rows of its
// node belong elsewhere now. It takes a pass over the table, unless no row can differ.
bool was_read_otherwise(StoreReader& store, const Field& field);

// The SQL by which that release read a cell of a SQLite file, unless `type` is Boolean. Its
// positions hold a digest of this text, so never change it.
std::string first_sqlite_reading(Type type, const std::string& cell);

}  // namespace ehsx
