// Which of a user's tables a draft makes nodes of, by their foreign keys.
#pragma once

#include <functional>
#include <list>
#include <map>
#include <string>
#include <vector>

#include "base/message.hpp"
#include "store/attached/mapping.hpp"

namespace ehsx {

// The remedy for a database that cannot be attached.
Message import_instead();

struct DraftedTable {
  TableFacts facts;
  const DraftedTable* parent = nullptr;
  ColumnNames root_key;
  ColumnNames node_key;
  ColumnNames parent_key;
  bool at_most_one = false;
  std::string node;
  const Node* standard = nullptr;
  bool is_new = true;  // store.toml does not have it yet

  // So is all that is said below a person.
  bool is_of_persons() const;
};

class DraftedTables {
 public:
  using IsWanted = std::function<bool(const TableName&)>;

  // All that hang on `root`. It is an Error if that cannot be the incident.
  DraftedTables(Connection& database, const TableName& root);
  // Those of `mapping`, and the wanted ones that hang on them.
  DraftedTables(Connection& database, const StoreMapping& mapping, const IsWanted& is_wanted);
  DraftedTables(const DraftedTables&) = delete;
  DraftedTables& operator=(const DraftedTables&) = delete;

  const DraftedTable& root() const { return tables_.front(); }
  // Every parent before its children.
  const std::list<DraftedTable>& all() const { return tables_; }
  // For each table that cannot be a node, why not.
  const std::map<std::string, std::string_view>& left_out() const { return left_out_; }
  // All that the database has.
  const std::vector<ForeignKey>& keys() const { return keys_; }

 private:
  void add_root(const TableFacts& facts);
  void add_children(const IsWanted& is_wanted);
  bool belongs_further_down(const TableFacts& table) const;
  std::string_view link(DraftedTable& child, const ForeignKey& key) const;
  void name(DraftedTable& table) const;

  Connection& database_;
  const std::vector<ForeignKey> keys_;
  std::list<DraftedTable> tables_;
  std::map<std::string, std::string_view> left_out_;
};

}  // namespace ehsx
