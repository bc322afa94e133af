// The incidents of an attached database that extraction has left out, and so the warehouse lacks.
// They count as held.
#pragma once

#include <cstdint>
#include <vector>

#include "db/sqlite/connection.hpp"
#include "ehsx/extractor.hpp"

namespace ehsx {

// By root key.
std::vector<LeftOut> read_left_out(SqliteConnection& warehouse);

// Once `request` is staged. It has the last word on the incidents that it brings, and on all of a
// DSO that it replaces.
void update_left_out(SqliteConnection& warehouse, std::int64_t request,
                     const std::vector<LeftOut>& found);

}  // namespace ehsx
