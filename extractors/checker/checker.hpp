// An extractor that takes the usual steps, and looks on.
#pragma once

#include "ehsx/checker.hpp"
#include "extractors/extractor_state.hpp"

namespace ehsx {

class Checker : IncidentExtractor {
 public:
  Checker(const IncidentExtractor& beside, const DataSource& source, const CheckOptions& options)
      : IncidentExtractor(beside, options.extract), source_(source), options_(options) {}

  // One of these, once.
  void run(CheckReport& report);
  CheckReport::Explanation explain();

 private:
  std::optional<Package> rest_of_call();
  void explain_changes(const Plan& plan, CheckReport::Explanation& explanation);
  void explain_conditions(const Plan& plan, Key root_key, CheckReport::Explanation& explanation);

  const DataSource& source_;
  const CheckOptions& options_;
};

// Takes calls from `next`, which gives nothing at the end, as `options` say.
void take_calls(const std::function<std::optional<Package>()>& next, const CheckOptions& options,
                CheckReport& report);

}  // namespace ehsx
