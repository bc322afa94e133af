// Which DSOs no delta can bring up to date, so that a load must replace them.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "changedoc/log.hpp"
#include "ehsx/warehouse.hpp"
#include "warehouse/dso.hpp"
#include "warehouse/settings.hpp"

namespace ehsx {

// The store's change log, in one snapshot. Read the warehouse first: its positions are then never
// ahead of this.
class StoreHistory {
 public:
  explicit StoreHistory(const Store& store);

  ChangeLog& log() const { return *log_; }
  // The changes since `position`; nothing if it is void. Many positions are equal, so it remembers.
  std::optional<Backlog> backlog_at(const Position& position);
  // Whether each root key of the DSO still stands for the same incident.
  bool has_keys_of(const Dso& dso) const;
  // Throws InitNeeded if the DSO's position is not one of this store's.
  void require_known(const Dso& dso) const;

 private:
  const Model& model_;
  std::unique_ptr<StoreReader> store_;
  std::unique_ptr<ChangeLog> log_;
  std::map<std::string, std::optional<Backlog>> backlogs_;  // by position
};

// It passes over those whose DataSource the catalog no longer has.
std::vector<Reload> outdated_dsos(SqliteConnection& warehouse, const Workspace& workspace,
                                  const WarehouseSettings& settings, const StoreHistory& history);

}  // namespace ehsx
