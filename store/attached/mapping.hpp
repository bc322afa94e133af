// Which of a user's tables and columns stand for the model's nodes and fields.
#pragma once

#include <deque>
#include <map>
#include <string>
#include <vector>

#include "bo/extension.hpp"
#include "store/attached/lenient_cells.hpp"
#include "store/attached/table_facts.hpp"
#include "store/schema.hpp"

namespace ehsx {

class StoreFile;

struct MappedColumn : ColumnFacts {
  std::map<std::string, std::string> values;  // the model's code for each of the user's
  std::optional<TimeUnit> unit;               // of numbers that stand for dates or instants
};

using MappedColumns = std::vector<MappedColumn>;

ColumnNames names_in(const MappedColumns& columns);

struct MappedTable {
  const Node* node = nullptr;
  const MappedTable* parent = nullptr;
  TableFacts facts;
  // By Field::index: none for a field that is not mapped, and several only for a key.
  std::vector<MappedColumns> columns;

  std::map<std::size_t, std::string> constants;  // for text fields that have no column
  MappedColumns deleted_if;                      // at most one: a row in which it is set is gone

  // Those by whose change a row becomes another, or comes or goes.
  MappedColumns identity(std::size_t key_count) const;
  const MappedColumns& of(const Field& field) const { return columns[field.index]; }
  // A grandchild may know only its parent.
  bool knows_its_root() const { return !columns[root_key_index].empty(); }
  // The columns whose values the key at `index` repeats: the incident's, the parent's, or its own.
  const MappedColumns& origin_of_key(std::size_t index) const;
};

// A key that is one integer stays as it is. Any other becomes a hash of its text.
inline bool is_hashed(const MappedColumns& key) {
  return key.size() > 1 || (key.size() == 1 && !key[0].is_integer());
}

// Immutable, so any thread may use it.
class StoreMapping {
 public:
  // Checks the file against the database. A fault is an Error that names the line.
  StoreMapping(const StoreFile& file, Connection& database);
  // Of a PostgreSQL store's own tables, each onto itself.
  StoreMapping(const Model& of, const std::string& schema);
  StoreMapping(const StoreMapping&) = delete;
  StoreMapping& operator=(const StoreMapping&) = delete;

  const MappedTable& root() const { return nodes.front(); }
  // Null if the node or the master data has no table.
  const MappedTable* find(const Node& node) const;

  const Dialect& dialect;
  Extension extension;
  const Model* model = nullptr;
  std::string time_zone;          // of PostgreSQL's timestamps that have none, and of local dates
  std::deque<MappedTable> nodes;  // every parent before its children
  std::deque<MappedTable> master_data;
  std::vector<CodeText> codes;  // beside the standard ones
};

}  // namespace ehsx
