// What SQLite can tell of a user's query without running it.
#pragma once

#include <set>
#include <string>
#include <vector>

#include "db/sqlite/connection.hpp"
#include "extractors/generic/outline.hpp"
#include "extractors/generic/sql_words.hpp"

namespace ehsx {

class QueryFacts : public Outline {
 public:
  // `from` is a table's name, or a query in brackets. One that SQLite refuses is an Error.
  QueryFacts(SqliteConnection& database, std::string from);

  std::string text;                 // with that of its views
  SqlWords words;                   // of that text
  std::string views;                // a script that makes those
  std::set<std::string> functions;  // that it calls

  // Whether the outputs in `of` would be worked out in the very same way without `read`.
  bool is_independent(const std::string& of, const TableColumn& read) const;

 private:
  void find_outputs();
  void find_tables();
  void add_table(const std::string& name);
  void add_joined_columns();
  std::string program_of(const std::string& select, const TableColumn* ignored) const;

  SqliteConnection& database_;
  std::string from_;
  std::set<TableColumn> joined_;
};

}  // namespace ehsx
