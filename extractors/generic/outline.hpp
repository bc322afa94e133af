// What a database can tell of a user's table or query without reading it.
#pragma once

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "ehsx/value.hpp"

namespace ehsx {

class Postgres;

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
  std::set<std::string> tables;  // below any views
  std::set<TableColumn> reads;   // it may list more than are read
  bool has_sure_origins = true;
};

// `from` is a table's name, or a query in brackets. It needs a transaction that has read no table.
Outline postgres_outline(Postgres& server, const std::string& from);

}  // namespace ehsx
