// The cube: cases, days, injuries and costs by location, month, type of incident and body part.
#pragma once

#include <cstdint>

#include "db/sqlite/connection.hpp"

namespace ehsx {

// An empty one, unless it is there.
void create_cube(SqliteConnection& warehouse);

// Adds the images in the request's logs, or with a `sign` of -1 takes them out again. The active
// rows must be as the request left them.
void feed_cube(SqliteConnection& warehouse, std::int64_t request, int sign);

// From the active rows, as after an init, which has no images.
void rebuild_cube(SqliteConnection& warehouse);

bool cube_equals_its_sums(SqliteConnection& warehouse);

}  // namespace ehsx
