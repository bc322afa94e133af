// What a database can tell of a user's table or query without reading it.
#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "ehsx/value.hpp"
#include "store/attached/table_facts.hpp"

namespace ehsx {

class PostgresConnection;

struct TableColumn {
  std::string table;
  std::string column;

  std::string path() const { return table + '.' + column; }
  auto operator<=>(const TableColumn&) const = default;
};

struct Outline {
  struct Output {
    std::string name;
    std::optional<Type> type;
    TableColumn origin;  // empty if it is computed
  };

  std::vector<Output> outputs;
  std::map<std::string, TableFacts> tables;  // below any views; only their names and columns
  std::set<TableColumn> reads;               // it may list more than are read
  std::set<TableColumn> unnamed;             // among those, the ones that its text never names
  bool has_unknown_reads = false;            // it calls a function that may read any table
  bool has_sure_origins = true;
};

// `from` is a table's name, or a query in brackets. It needs a transaction.
Outline postgres_outline(PostgresConnection& server, const std::string& from);

}  // namespace ehsx
