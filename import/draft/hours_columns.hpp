// Which of a file's columns of numbers are the hours that were worked, and whose.
#pragma once

#include "import/draft/sample.hpp"

namespace ehsx {

struct WorkedHours {
  SampledColumns columns;
  std::string question;  // empty if there is no doubt
};

// Leaves out paid leave, and a total of the other columns. Those of `by_type`, such as
// "Contractors", may count people; they are taken if they add up to the hours.
WorkedHours worked_hours(const SampledColumns& all, const SampledColumns& by_type = {});

struct WorkedRows {
  std::string condition;  // in SQL
  std::string question;
};

// For a payroll with a row for each kind of pay, such as REG, OT and PTO. Nothing if no column has
// those.
std::optional<WorkedRows> rows_without_leave(const SampledColumns& columns);

// "contractor" for "Contractor hours". Empty if the words name no type of worker.
std::string worker_type_in(const std::string& name);

// The formula for their sum, and a question unless their names say that they add up.
std::string hours_lines(const SampledColumns& columns);

}  // namespace ehsx
