// What SQLite can tell of a user's query without running it.
#pragma once

#include <set>
#include <string>
#include <vector>

#include "bo/database.hpp"
#include "extractors/generic/sql_words.hpp"

namespace ehsx {

struct TableColumn {
  std::string table;
  std::string column;

  std::string path() const { return table + '.' + column; }
  auto operator<=>(const TableColumn&) const = default;
};

class QueryFacts {
 public:
  struct Output {
    std::string name;
    std::string declared_type;
    TableColumn origin;  // empty if it is computed
  };

  // `from` is a table's name, or a query in brackets. One that SQLite refuses is an Error.
  QueryFacts(Database& database, std::string from);

  std::vector<Output> outputs;
  std::set<std::string> tables;  // below any views
  std::set<TableColumn> reads;
  std::string text;  // with that of its views
  SqlWords words;    // of that text

  // Whether the outputs in `of` would be worked out in the very same way without `read`.
  bool is_independent(const std::string& of, const TableColumn& read) const;

 private:
  void find_outputs();
  void find_tables();
  void add_joined_columns();
  std::string program_of(const std::string& select, const TableColumn* ignored) const;

  Database& database_;
  std::string from_;
  std::set<TableColumn> joined_;
};

// The lines of EXPLAIN QUERY PLAN, each indented by its depth.
std::vector<std::string> plan_of(Database& database, const std::string& sql);

}  // namespace ehsx
