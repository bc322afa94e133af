// The figures behind the monitor's safety charts.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "ehsx/reports.hpp"

namespace ehsx {

struct SafetyFigures {
  // Rows of the report `rates`.
  Report total;        // one, or none if nothing was recorded
  Report undated;      // likewise, what a total over all years leaves out
  Report trend;        // by year or, of one year, by month
  Report by_location;  // those just below, the most cases first
  // Rows of the report `cases`, likewise, with texts in place of codes.
  Report by_type;
  Report by_body_part;

  // What can be chosen.
  Report locations;
  std::vector<std::string> years;
};

// Keeps whole reports until the warehouse changes, and answers each choice from their rows. So the
// time does not grow with the number of incidents. Thread-safe.
class Dashboard {
 public:
  struct Choice {
    std::string location;
    std::string year;  // or "no date"
    bool by_reported_date = false;
  };

  Dashboard();
  ~Dashboard();

  // Makes the reports by date of occurrence now, unless they are up to date.
  void prepare(const std::filesystem::path& workspace);
  SafetyFigures figures(const Workspace& workspace, const Choice& choice);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace ehsx
