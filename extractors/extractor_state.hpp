// What IncidentExtractor keeps to itself, and shows only to the checker.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>

#include "changedoc/log.hpp"
#include "ehsx/extractor.hpp"
#include "extractors/walk.hpp"

namespace ehsx {

struct IncidentExtractor::Nodes : Plan {
  using Plan::Plan;
};

struct IncidentExtractor::Keys : RootKeys {};

struct IncidentExtractor::State {
  struct Run {
    Run(const DataSource& source, const State& state);

    Nodes nodes;
    std::optional<Walk> walk;
  };

  State(const Model& of, std::shared_ptr<Snapshot> shared, ExtractOptions given,
        const State* beside = nullptr);

  Walk& walk() const;
  // The selection, within the role's locations. Null if it lets everything through.
  std::shared_ptr<const Filter> filter_of(const Plan& plan) const;

  const Model& model;
  ExtractOptions options;
  std::shared_ptr<Snapshot> snapshot;
  bool is_attached;
  std::optional<ChangeWindow> window;
  std::map<std::string, Run> runs;  // by DataSource
  Run* current = nullptr;
};

}  // namespace ehsx
