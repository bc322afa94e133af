// Keeping the clock, the time zone and chance out of a query that has deltas.
#pragma once

#include <optional>
#include <string>

#include "bo/reads.hpp"
#include "extractors/generic/query_facts.hpp"

namespace ehsx {

// Why the query may change by itself, as far as that shows before it runs. What is left is an
// argument of a date function that is computed or stored, and NoClock catches that.
std::optional<std::string> clock_or_chance(SqliteConnection& database, const QueryFacts& facts);

// Whether there may be such an argument. A date of the model is never one, so the usual
// strftime('%Y', occurred_on) runs at full speed.
bool needs_guarded_dates(const QueryFacts& facts, const Reads& reads);

// Gives the connection date functions that obey NoClock, unless it has them. Returns false if it
// cannot have them now, because a statement is running on it.
bool guard_date_functions(SqliteConnection& database);

// While it lives, such a function fails in this thread rather than read the clock or the time zone.
class NoClock {
 public:
  NoClock();
  NoClock(const NoClock&) = delete;
  NoClock& operator=(const NoClock&) = delete;
  ~NoClock();

 private:
  bool was_forbidden_;
};

}  // namespace ehsx
