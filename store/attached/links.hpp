// How a column refers to a key of another table, as SQL.
//
// They compare as for a foreign key: by the type and the collation of the key. So 'inc-1' may refer
// to 'INC-1', and '7' to 7. The model's integer always comes from the key's own spelling.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "store/attached/keys.hpp"

namespace ehsx {

// It borrows both columns. The arguments of its functions are SQL for a cell of either.
struct Link {
  const MappedColumn& key;
  const MappedColumn& own;

  // Whether values with different texts can be one key.
  bool is_loose() const;
  // Whether both hold and compare their values in one way, and equal values have one text.
  bool is_plain() const;
  // Whether own cells are of another kind, such as texts where the keys are numbers.
  bool is_retyped() const { return key.dialect->is_retyped(*this); }

  // Whether `table`, which has the own column, has an index that compares as the key does.
  bool is_indexed_in(const MappedTable& table) const;

  // An own cell in the key's type. If the keys are integers, anything else becomes NULL.
  std::string as_key(const std::string& own_cell) const {
    return is_retyped() ? key.dialect->as_key(*this, own_cell) : own_cell;
  }
  // The condition that it refers to that key. It lets the database use either index, if one can
  // help.
  std::string holds(const std::string& key_cell, const std::string& own_cell) const {
    return key.dialect->holds(*this, key_cell, own_cell);
  }

  // These two are for values that have left their columns, such as those in the log. They refer to
  // one key if same(comparable(a), comparable(b)) holds.
  std::string comparable(const std::string& own_cell) const {
    return key.dialect->comparable(*this, own_cell);
  }
  std::string same(const std::string& a, const std::string& b) const;
  // What follows a comparison so that the key's collation counts, whatever the own column's is.
  std::string collate_as_key() const;
};

inline std::string collate_sql(const std::string& collation) {
  return collation.empty() ? "" : " COLLATE " + collation;
}

// The table whose column has the incident's key: `table`, or else its parent.
const MappedTable& holder_of_root_key(const MappedTable& table);
// That of the holder to the incident. For the incident's own table, both columns are one.
Link link_to_root(const MappedTable& table);
// Of a grandchild, one for each column of its parent_key.
std::vector<Link> links_to_parent(const MappedTable& table);

// The source of the incident's key, from a cell of the holder. An orphan keeps its own.
std::string root_source_sql(const MappedTable& table, const std::string& own_cell);

// What stands after FROM: the table as `t`, and its parent as `p` if that is the holder.
std::string from_sql(const MappedTable& table);
// Of such a row, the holder's cell with the incident's key.
std::string root_cell_sql(const MappedTable& table);
// Of such a row, the model's key at `index`.
std::string row_key_sql(const MappedTable& table, std::size_t index);

// Why its rows cannot be found by an index, with the remedy. Nothing if they can.
std::optional<std::string> index_advice(const MappedTable& table);

}  // namespace ehsx
