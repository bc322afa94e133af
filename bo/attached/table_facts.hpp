// What a user's database says about one of its tables.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "bo/connection.hpp"

namespace ehsx {

struct TableName {
  std::string schema;  // none in SQLite
  std::string name;

  std::string sql() const;
  bool operator==(const TableName&) const = default;
};

struct ColumnFacts {
  std::string name;
  std::string declared;      // the name of its type
  std::optional<Type> type;  // the nearest of ours, unless it holds bytes or says nothing
  bool not_null = false;

  bool is_integer() const { return type == Type::Integer; }
};

// Whether a field of `type` can be read from the column. SQLite lets any column hold anything.
bool can_hold(Engine engine, const ColumnFacts& column, Type type);

using ColumnNames = std::vector<std::string>;

struct ForeignKey {
  TableName from;
  ColumnNames columns;
  TableName to;
  ColumnNames referenced;
};

struct TableFacts {
  TableName name;
  std::vector<ColumnFacts> columns;
  std::vector<ColumnNames> unique_keys;  // the primary key first
  ColumnNames indexed;                   // those with which an index of all rows begins
  std::vector<TableName> partitions;     // of any depth
  bool can_be_captured = false;          // it is no view, and no table inherits from it
  bool may_be_read = false;

  // Whatever its letter case, if no other column has that very name.
  const ColumnFacts* find(std::string_view column) const;
  // Whether no two rows agree in all of these.
  bool is_unique(const ColumnNames& some) const;
};

// Whatever its letter case, likewise. Without a schema, it is the one that SQL would find. If there
// is none, that is an Error that lists the tables.
TableFacts table_facts(Connection& database, const TableName& table);

// All that there are. `referenced` is never empty.
std::vector<ForeignKey> foreign_keys(Connection& database);

}  // namespace ehsx
