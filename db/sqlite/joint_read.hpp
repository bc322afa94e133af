// Several connections that all see a SQLite file as it was at one instant.
#pragma once

#include <vector>

#include "db/sqlite/connection.hpp"

namespace ehsx {

// With 0 threads, as many as suit the machine and the size of the file. There is only one if
// writers left no gap in which to begin more. While they live, SQLite cannot checkpoint the WAL
// past them; writers carry on.
std::vector<std::unique_ptr<SqliteConnection>> begin_joint_read(const std::filesystem::path& file,
                                                                unsigned threads);

}  // namespace ehsx
