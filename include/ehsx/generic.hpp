// Generic DataSources: from a table, a view, a query, a code list or a function.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "ehsx/data_source.hpp"
#include "ehsx/store.hpp"

namespace ehsx {

// Takes one row, whose values stand beside the columns.
using RowSink = std::function<void(std::span<const Value> row)>;

struct Generic {
  std::string name;
  std::string title;

  // Exactly one of these.
  std::string table;  // or a view, in the store's database
  std::string sql;    // one SELECT
  std::string code_list;
  std::function<void(const RowSink&)> function;  // called once a run; its rows come in any order

  Structure columns;  // of `function`
  // Of columns that SQLite cannot tell, such as count(*), or that it holds as text.
  std::map<std::string, Type> types;

  // For true deltas: the node that each row stands for. The rows must then have its root_key and
  // node_key, be made from nodes alone, and each depend on nothing but their own incident.
  std::string row_node;
  // Otherwise, the columns that tell rows apart. For a table, by default its primary key.
  std::vector<std::string> key;

  std::optional<std::vector<std::string>> selectable;
  std::vector<std::string> hidden;
  // Beside those that show a personal field as it is. Unless it is given, every column that a
  // query computes counts as personal if the query reads a personal field.
  std::optional<std::vector<std::string>> personal;
  // A column that is no field of the model is personal if it holds text or sounds personal. These
  // names or patterns say which of those are not.
  std::vector<std::string> public_columns;
};

// Checks `definition` against the store. A fault is an Error.
DataSource generic_source(const Store& store, const Generic& definition);

}  // namespace ehsx
