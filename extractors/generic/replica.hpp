// A temporary database with the model's tables, in which a query with a row node can run.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "db/sqlite/connection.hpp"
#include "extractors/generic/generic_rows.hpp"

namespace ehsx {

// With no rows.
std::unique_ptr<SqliteConnection> replica_of(const Model& model);

// It has the tables and views that one query reads, and of their columns it fills only those.
class Replica {
 public:
  struct Table {
    const Node* node = nullptr;
    std::vector<const Field*> fields;
    std::string insert;  // takes a value for each of those
    std::string clear;
    bool has_rows = false;
  };

  explicit Replica(const GenericRows& query);

  SqliteConnection& database() { return *database_; }
  // Every parent before its children.
  std::vector<Table>& tables() { return tables_; }

  void insert(Table& table, const std::vector<Value>& row);
  void clear();

 private:
  std::unique_ptr<SqliteConnection> database_;
  std::vector<Table> tables_;
};

}  // namespace ehsx
