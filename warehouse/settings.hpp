// What ehsx.toml says of the warehouse.
#pragma once

#include <chrono>
#include <string>
#include <string_view>
#include <vector>

#include "ehsx/workspace.hpp"

namespace ehsx {

// A condition that each row of a DataSource must meet. As in a CHECK, NULL passes.
struct SqlRule {
  static constexpr std::string_view reason_start = "rule ";

  std::string source;
  std::string condition;
  std::string field;
  std::string reason;

  // Root key, node key, incident ID and the field's value of each row that breaks it. `from` is
  // "FROM ... AS t".
  std::string select(const Structure& structure, const std::string& from) const;
};

struct WarehouseSettings {
  // A fault is an Error that names the line.
  explicit WarehouseSettings(const Workspace& workspace);

  // Of an order for `sources`: all that are not personal, and those that are named.
  std::vector<std::string> fields_of(const std::vector<DataSource>& sources) const;
  // What an init of `source` would have now.
  Structure structure_of(const Model& model, const DataSource& source) const;

  std::vector<std::string> open_lists;
  std::vector<std::string> personal;  // "DS12.name"
  std::chrono::seconds history = std::chrono::days{90};
  std::vector<SqlRule> rules;
};

}  // namespace ehsx
