// What a generic DataSource comes to, once it has been checked against the store.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "bo/reads.hpp"
#include "db/sqlite/connection.hpp"
#include "ehsx/generic.hpp"
#include "store/store_reader.hpp"

namespace ehsx {

struct GenericRows {
  struct Column {
    Field field;
    std::string shows;  // the field of the model that it shows as it is, if any: "person.name"
    bool is_retyped = false;   // its type is the user's word, and SQL may give another
    bool is_unplaced = false;  // it is personal only because ehsx cannot tell what it holds
    bool may_be_key = false;   // even so, since the doubt is slight
  };

  // Without those that every row of an incident has anyway.
  std::vector<Column> columns;
  std::vector<std::string> key;
  std::vector<std::string> base_tables;
  std::string full_only_because;

  // What stands after FROM: a table's name, or a query in brackets.
  std::string from;
  // Given if SQLite can walk that table in key order: what makes it do so, if anything.
  std::optional<std::string> key_order_hint;
  // Of MD01 to MD03, whose `from` is right only in a SQLite store of our own.
  std::string master_table;
  // In place of `from`. It is given a connection to the run's snapshot.
  std::function<void(StoreReader&, const RowSink&)> function;

  // With a row node: the model's fields that it reads, and those that decide which rows there are.
  Reads reads;
  std::vector<std::string> decisive;
  // Unless it is proven to keep to one incident, it is shown only one at a time.
  bool is_proven_local = false;
  bool needs_guarded_dates = false;  // the data could make a date function read the clock
  std::string views;                 // a script that makes the views that it names
};

// Generic queries run in SQLite. This is the connection for those that can run in the store itself;
// it throws std::bad_cast for a store in another engine, whose rows must be copied first.
inline SqliteConnection& sqlite_of(StoreReader& store) {
  return dynamic_cast<SqliteConnection&>(store.sql());
}

// MD01 to MD04.
std::vector<DataSource> master_data_sources();

}  // namespace ehsx
