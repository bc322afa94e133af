// Several connections that all see a SQLite file as it was at one instant.
#pragma once

#include <vector>

#include "db/sqlite/pages/pages.hpp"

namespace ehsx {

struct JointRead {
  std::vector<std::unique_ptr<SqliteConnection>> connections;
  std::vector<std::unique_ptr<Pages>> pages;  // one for each connection, or none
};

// With 0 threads, as many as suit the machine and the size of the file. There is only one if
// writers left no gap in which to begin more. While they live, SQLite cannot checkpoint the WAL
// past them; writers carry on.
JointRead begin_joint_read(const std::filesystem::path& file, unsigned threads);

}  // namespace ehsx
