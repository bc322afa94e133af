// What IncidentExtractor keeps to itself, and shows only to the checker.
#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>

#include "changedoc/log.hpp"
#include "ehsx/extractor.hpp"
#include "extractors/position_note.hpp"
#include "extractors/walk.hpp"

namespace ehsx {

struct IncidentExtractor::Nodes : Plan {
  using Plan::Plan;
};

struct IncidentExtractor::State {
  struct Run {
    Run(const DataSource& source, State& state);

    Nodes nodes;
    std::optional<Walk> walk;
  };

  State(const Model& of, std::shared_ptr<Snapshot> shared, ExtractOptions given,
        const State* beside = nullptr);

  // What the snapshot has seen since the delta's position. See ChangeLog::since().
  ChangeWindow changes_to(const Reads& reads) const;
  Run& run() const;
  Walk& walk() const;
  // `selection` within the role's locations. Null if it lets everything through.
  std::shared_ptr<const Filter> within_role(Filter selection) const;

  const Model& model;
  ExtractOptions options;
  std::shared_ptr<Snapshot> snapshot;
  // One for each connection of the snapshot, so that each checks the capture only once.
  struct Logs {
    std::mutex mutex;
    std::map<const StoreReader*, std::unique_ptr<ChangeLog>> by_connection;
  };
  std::shared_ptr<Logs> logs;
  bool is_attached;
  PositionNote note{options};
  std::optional<ChangeWindow> window;
  std::map<std::string, Run> runs;  // by DataSource
  Run* current = nullptr;
};

}  // namespace ehsx
