// Which of a database's tables belong to an incident, and which node each becomes.
#pragma once

#include <list>

#include "ehsx/model.hpp"
#include "import/draft/table_keys.hpp"

namespace ehsx {

struct TreeTable {
  // A table of texts or of people, to which this one refers.
  struct Lookup {
    const ForeignKey* key;
    const TableFacts* facts;
  };

  const TableFacts* facts;
  const TreeTable* parent = nullptr;
  const ForeignKey* key = nullptr;  // to that
  std::vector<Lookup> lookups;
  // Empty if it has one row for each of its parent's, and only adds columns to those.
  std::string node;
  const Node* standard = nullptr;

  // The table whose node has its columns.
  const TreeTable& owner() const { return node.empty() ? parent->owner() : *this; }
  // The model has two levels below the incident, so a deeper table hangs on the first of them.
  const TreeTable* parent_node() const;
  // Those of its columns that have the root's key.
  ColumnNames root_columns() const;
  // Those that tell its rows in one incident apart.
  ColumnNames own_key() const;
  bool is_of_persons() const;
};

class TableTree {
 public:
  explicit TableTree(const SourceSchema& schema);
  TableTree(const TableTree&) = delete;
  TableTree& operator=(const TableTree&) = delete;

  // Every parent before its children.
  const std::list<TreeTable>& tables() const { return tables_; }
  // For each cause, the tables that are neither among those nor looked up.
  std::map<std::string, std::vector<std::string>> left_out() const;

 private:
  bool has(const TableFacts& table) const;
  bool belongs_further_down(const TableFacts& table, const TreeTable& parent,
                            const ForeignKey& key);
  void add(const TableFacts& facts, const TreeTable& parent, const ForeignKey& key);

  const SourceSchema& schema_;
  TableKeys keys_;
  std::list<TreeTable> tables_;
};

}  // namespace ehsx
