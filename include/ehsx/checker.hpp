// The extractor checker: any DataSource, run at the source with no target. It changes no data.
#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "ehsx/error.hpp"
#include "ehsx/extractor.hpp"

namespace ehsx {

struct CheckOptions {
  // max_size is the records per call.
  ExtractOptions extract{.max_size = 100};
  std::size_t calls = 10;
  bool count_rest = false;
  bool debug = false;
  std::string explain;  // an incident_id
  // Gets each call's package, numbered from 1.
  std::function<void(std::size_t call, const Package&)> on_package;
};

struct CheckReport {
  struct Call {
    std::size_t rows = 0;
    std::size_t deletions = 0;
    std::chrono::duration<double> time{};
  };

  struct Keys {
    std::uint64_t count = 0;
    std::vector<Key> first;  // a few
  };
  struct Statement {
    std::string sql;
    std::vector<std::string> plan;
    std::size_t runs = 0;
  };
  struct Steps {
    std::vector<std::string> base_tables;
    std::vector<std::string> reads;    // for each node, such as "person: from the pages of person"
    std::optional<Keys> after_delta;   // of a delta
    std::optional<Keys> after_filter;  // of a DataSource of incidents
    std::vector<Statement> statements;
  };

  // Why one incident is or is not delivered.
  struct Explanation {
    struct Reason {
      std::string subject;  // a change document, or a condition
      bool holds = false;   // the change counts, or the condition is met
      std::string why;
    };

    std::vector<Reason> changes;
    std::vector<Reason> conditions;
    std::size_t rows = 0;
    std::size_t deletions = 0;
    std::string verdict;
  };

  Structure structure;
  std::vector<Call> calls;
  bool complete = false;                  // no row was left
  std::optional<std::size_t> total_rows;  // if it is complete, or the rest was counted
  // If one of them did not pass, nothing was run.
  std::vector<AuthorisationCheck> authorisation;
  std::optional<Steps> steps;
  std::optional<Explanation> explanation;
  // An unconfirmed request, which the subscriber's next real delta would deliver first.
  std::optional<std::int64_t> waiting_request;

  // The Error that a real run would be refused with.
  std::optional<Error> refusal() const;
};

// A delta starts from `options.extract.since`. Workspace::check() takes that from a subscriber.
CheckReport check(const Store& store, const DataSource& source, const CheckOptions& options);

}  // namespace ehsx
