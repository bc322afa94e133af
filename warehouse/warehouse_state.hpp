// What the files that make up Warehouse share.
#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "ehsx/queue.hpp"
#include "ehsx/warehouse.hpp"
#include "warehouse/stack.hpp"
#include "warehouse/warehouse_file.hpp"

namespace ehsx {

// The right to write, for as long as this lives.
class WarehouseWriter {
 public:
  WarehouseWriter(const Workspace& workspace, const WarehouseSettings& settings,
                  const std::vector<RowRule>& rules);

  // One transaction.
  void write(const std::function<void(SqliteConnection&)>& work) const;
  // Begins `request`, and calls `stage` to bring rows and touch incidents. Then settles and, unless
  // `is_red` says otherwise or an earlier request waits, activates it.
  void run(SqliteConnection& warehouse, LoadRequest& request, const std::function<void()>& stage,
           const std::string& queue_id = {}, const FaultSink& sink = {},
           const std::function<bool()>& is_red = {}) const;
  // Checks the touched incidents again, and loads those that pass as a request, if there are any.
  std::optional<std::int64_t> retry_touched(SqliteConnection& warehouse) const;
  // Of `requests`, as they and the stack stand now.
  LoadReport report(const std::vector<std::int64_t>& requests) const;

  const Workspace& workspace;
  const WarehouseSettings& settings;
  const MakeChecks make_checks;
  Queue queue;
};

struct Warehouse::State {
  explicit State(const Workspace& of) : workspace(of), settings(of) {}

  WarehouseWriter writer() const { return {workspace, settings, rules}; }
  auto reader() const { return read_warehouse(workspace.folder()); }

  Workspace workspace;
  WarehouseSettings settings;
  std::vector<RowRule> rules;
};

}  // namespace ehsx
