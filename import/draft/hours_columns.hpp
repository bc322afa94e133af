// Which of a file's columns of numbers are the hours that were worked, and whose.
#pragma once

#include "import/draft/sample.hpp"

namespace ehsx {

struct WorkedHours {
  SampledColumns columns;
  std::string question;  // empty if there is no doubt
};

// Leaves out paid leave, and a total of the other columns.
WorkedHours worked_hours(const SampledColumns& all);

// "contractor" for "Contractor hours". Empty if the words name no type of worker.
std::string worker_type_in(const std::string& name);

// The formula for their sum, and a question unless their names say that they add up.
std::string hours_lines(const SampledColumns& columns);

}  // namespace ehsx
