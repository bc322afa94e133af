// Where in a SQLite file a table's rows are, and which cell is which column.
#pragma once

#include <map>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "db/sqlite/pages/pages.hpp"

namespace ehsx {

// A table itself, or one of its indexes.
struct Tree {
  struct Column {
    std::string name;
    bool has_default = false;  // other than NULL
  };

  std::string name;
  PageNumber root = 0;
  bool is_index = false;  // as is a table WITHOUT ROWID
  std::vector<Column> cells;
  // The columns by which its rows ascend. In a table with rowids, that is the one which stands for
  // the rowid, and its cell is NULL.
  std::vector<std::string> order;

  std::optional<std::size_t> cell_of(std::string_view column) const;
};

// The table first, and then each index that has all its rows. Empty for a view, a virtual table and
// a table with generated columns.
std::vector<Tree> trees_of(SqliteConnection& database, const std::string& table);

// The trees of one snapshot, which its connections share: asking SQLite makes it parse the whole
// schema, and that takes each connection some milliseconds. Thread-safe.
class KnownTrees {
 public:
  const std::vector<Tree>& of(SqliteConnection& database, const std::string& table);

 private:
  std::mutex mutex_;
  std::map<std::string, std::vector<Tree>> by_table_;
};

}  // namespace ehsx
