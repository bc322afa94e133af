// The query for one node of a drafted profile.
#pragma once

#include "import/draft/table_tree.hpp"

namespace ehsx {

std::string table_in_sql(const SourceDatabase& database, const TableFacts& table);

// It joins the node's table up to the root, so orphans and the rows of deleted incidents stay out.
// It selects * where it can, so that an import notices a new column.
class QueryDraft {
 public:
  struct Column {
    std::string name;
    const ColumnFacts* facts;
    bool is_a_link;  // a key that says nothing beside the other columns
    bool is_of_persons;
  };

  // `root_id` has the root's columns that make the incident_id.
  QueryDraft(const SourceDatabase& database, const TableTree& tree, const TreeTable& table,
             const ColumnNames& root_id);

  std::string sql() const;

  std::vector<Column> columns;
  // These name some of them.
  ColumnNames incident_id;
  ColumnNames node_key;
  ColumnNames parent_key;
  std::string site_name;

  std::vector<std::string> unread;  // columns that are too large, or may not be read

 private:
  std::string add_join(std::string_view kind, const TableFacts& table,
                       const ColumnNames& its_columns, const std::string& from,
                       const ColumnNames& from_columns);
  std::string select(const std::string& alias, const ColumnFacts& column, const std::string& wanted,
                     bool is_a_link, bool is_of_persons);
  void select_all(const std::string& alias, const TableFacts& table, const ColumnNames& links,
                  bool is_of_persons);
  void add_table(const TreeTable& table, const std::string& alias);
  void add_lookup(const TreeTable& table, const std::string& alias,
                  const TreeTable::Lookup& lookup);
  void add_ancestors(const ColumnNames& root_id);
  std::string not_deleted(const TableFacts& table, const std::string& alias) const;

  bool has_column(const std::string& name) const;

  const SourceDatabase& database_;
  const TableTree& tree_;
  const TreeTable& table_;
  std::vector<std::string> selected_;
  std::vector<std::string> joins_;
};

}  // namespace ehsx
