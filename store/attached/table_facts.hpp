// What a user's database says about one of its tables.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "db/connection.hpp"

namespace ehsx {

class Dialect;
const Dialect& sqlite_dialect();
const Dialect& postgres_dialect();

struct TableName {
  std::string schema;  // none in SQLite
  std::string name;

  std::string sql() const;
  bool operator==(const TableName&) const = default;
};

// What SQLite turns a value into, if it can, when it is stored in a column or compared with one.
// Numeric stands for INTEGER too, which acts alike.
enum class Affinity { None, Text, Numeric, Real };

struct ColumnFacts {
  std::string name;
  std::string declared;      // the name of its type; for a domain, of the type behind it
  std::optional<Type> type;  // the nearest of ours, unless it holds bytes or says nothing
  bool not_null = false;
  bool may_be_read = true;
  // As SQL spells it. Empty unless it takes different texts for equal, as NOCASE does.
  std::string collation;
  std::optional<Affinity> affinity;  // only in SQLite
  // The operator that compares two of its values. That of citext is in the extension's schema.
  std::string equals = "=";
  int number = 0;                    // from 1. In PostgreSQL, a dropped column leaves a gap
  const Dialect* dialect = nullptr;  // of its database

  bool is_integer() const { return type == Type::Integer; }
  // Whether its cells can be of any type, whatever it is declared as.
  bool takes_anything() const { return affinity.has_value(); }
};

// A trigger and a query must spell a key alike, which they would not for a float or for bytea.
bool can_be_key(const ColumnFacts& column);

// Whether one can refer to the other.
bool are_alike_keys(const ColumnFacts& a, const ColumnFacts& b);

// Whether a field of `type` can be read from the type that the column is declared as.
bool is_declared_for(const ColumnFacts& column, Type type);
inline bool can_hold(const ColumnFacts& column, Type type) {
  return column.takes_anything() || is_declared_for(column, type);
}

using ColumnNames = std::vector<std::string>;

// From a row that begins with the name, the type's name, whether NOT NULL, whether it may be read,
// and the number.
ColumnFacts column_in(const Query& row, const Dialect& dialect);
// From two columns of a row.
TableName table_in(const Query& row, int first_column);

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
  ColumnNames index_collations;          // beside those, as in ColumnFacts
  ColumnNames partitioned_by;            // at any depth
  std::vector<TableName> partitions;     // of any depth
  bool can_be_captured = false;          // it is no view, and no table inherits from it
  bool may_be_read = false;              // at least one of its columns
  bool may_be_locked = false;            // rights on columns are not enough for that
  bool reuses_column_numbers = false;    // a dropped column leaves no gap

  // From a row with its columns as JSON, and whether it is unique. The primary key comes first.
  void add_index(const Query& row, std::string collation);

  // Whatever its letter case, if no other column has that very name.
  const ColumnFacts* find(std::string_view column) const;
  // Whether no two rows agree in all of these.
  bool is_unique(const ColumnNames& some) const;
  // PostgreSQL makes a table that is partitioned by a date have that date in each unique key.
  ColumnNames without_partition_dates(ColumnNames key) const;
  // Whether an index finds rows by `column`, as compared under `collation`.
  bool has_index(const std::string& column, const std::string& collation) const;
};

// Whatever its letter case, likewise. Without a schema, it is the one that SQL would find. If there
// is none, that is an Error that lists the tables.
TableFacts table_facts(Connection& database, const TableName& table);

// All that there are. `referenced` is never empty.
std::vector<ForeignKey> foreign_keys(Connection& database);

}  // namespace ehsx
