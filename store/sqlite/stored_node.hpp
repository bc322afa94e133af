// Where the pages of a SQLite file have some fields of a node.
#pragma once

#include <expected>
#include <span>
#include <string>
#include <vector>

#include "db/sqlite/pages/trees.hpp"
#include "store/layout.hpp"

namespace ehsx {

struct StoredField {
  enum class From { Constant, Key, Cell };  // Key is that of the tree's row

  const Field* field;
  From from = From::Constant;
  Value constant;
  std::size_t cell = 0;
  bool has_default = false;              // so a row that ends before the cell does not have NULL
  bool is_required = false;              // only SQL knows what stands in for NULL
  const MappedColumn* mapped = nullptr;  // in an attached database
};

// It borrows its trees.
struct StoredNode {
  const Tree* rows;
  // Null if `rows` is in key order. Otherwise an index that gives the rowids for root keys.
  const Tree* finder = nullptr;
  std::vector<StoredField> fields;  // those from cells come last, in the order of their cells
};

// The name of the node's table in the database. Empty if it has none.
std::string table_name_of(const StoreLayout& layout, const Node& node);

// `trees` are those of that table, and `fields` begin with the node's keys. If only SQL can read
// them, the result says why.
std::expected<StoredNode, std::string> find_stored(const StoreLayout& layout,
                                                   std::span<const Tree> trees,
                                                   std::span<const Field* const> fields);

}  // namespace ehsx
