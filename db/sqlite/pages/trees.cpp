#include "db/sqlite/pages/trees.hpp"

#include <algorithm>

#include "base/text.hpp"

namespace ehsx {
namespace {

constexpr std::int64_t rowid_column = -1;

// 0 for a view or a virtual table.
PageNumber root_page_of(SqliteConnection& database, const std::string& name) {
  return static_cast<PageNumber>(database.integer(
      "SELECT rootpage FROM sqlite_schema WHERE name = ? COLLATE NOCASE AND type <> 'trigger'",
      {name}));
}

// `table` has the table's columns as they were declared.
Tree index_tree(SqliteConnection& database, const std::string& index, const Tree& table) {
  Tree tree{.name = index, .root = root_page_of(database, index), .is_index = true};
  bool ascends = true;
  for (Query row = database.query("PRAGMA index_xinfo(" + sql_name(index) + ')'); row.next();) {
    const std::int64_t column = row.integer(1);
    // An expression has no name, and a rowid has one only if a column stands for it.
    Tree::Column& cell = tree.cells.emplace_back();
    if (column >= 0) cell = table.cells.at(static_cast<std::size_t>(column));
    if (column == rowid_column && !table.order.empty()) cell.name = table.order.front();
    ascends = ascends && row.integer(3) == 0;
    if (ascends) tree.order.push_back(cell.name);
  }
  return tree;
}

}  // namespace

std::optional<std::size_t> Tree::cell_of(std::string_view column) const {
  const auto found = std::ranges::find(cells, column, &Column::name);
  return found == cells.end() ? std::nullopt : std::optional<std::size_t>(found - cells.begin());
}

std::vector<Tree> trees_of(SqliteConnection& database, const std::string& table) {
  Tree declared{.name = table, .root = root_page_of(database, table)};
  if (declared.root == 0) return {};
  // The rows of these pragmas are described at https://sqlite.org/pragma.html.
  for (Query row = database.query("PRAGMA table_xinfo(" + sql_name(table) + ')'); row.next();) {
    if (row.integer(6) != 0) return {};
    declared.cells.push_back(
        {std::string(row.text(1)), !row.is_null(4) && ascii_lower(row.text(4)) != "null"});
    if (row.integer(5) != 0) declared.order.emplace_back(row.text(1));
  }
  std::vector<std::string> indexes;
  for (Query row = database.query("PRAGMA index_list(" + sql_name(table) + ')'); row.next();) {
    if (row.integer(4) == 0) indexes.emplace_back(row.text(1));
    // Every primary key has an index, but for the one that stands for the rowid.
    if (row.text(3) == "pk") declared.order.clear();
  }
  // Only a table WITHOUT ROWID answers as an index. Its primary key's index has no root of its own.
  const Tree clustered = index_tree(database, table, declared);
  std::vector trees{clustered.cells.empty() ? declared : clustered};
  for (const std::string& index : indexes) {
    if (Tree tree = index_tree(database, index, declared); tree.root != 0)
      trees.push_back(std::move(tree));
  }
  return trees;
}

const std::vector<Tree>& KnownTrees::of(SqliteConnection& database, const std::string& table) {
  const std::scoped_lock lock(mutex_);
  if (!by_table_.contains(table)) by_table_.emplace(table, trees_of(database, table));
  return by_table_.at(table);
}

}  // namespace ehsx
