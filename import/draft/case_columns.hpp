// How a file or a table says who is a case: by a class, or by ticks in several columns.
#pragma once

#include "import/draft/field_guesses.hpp"

namespace ehsx {

// The columns such as "Lost time?" that hold ticks, each with its class, the gravest first.
using TickColumns = std::vector<std::pair<const SampledColumn*, std::string>>;
TickColumns tick_columns(const Sample& sample);

// Where "Recordable?" decides, a column of treatments with unknown words is not taken for the
// class.
void prefer_recordable(std::vector<FieldGuess>& guesses);

struct TickedClass {
  std::string lines;
  TickColumns ticks;  // that the lines use
};

// The person's `class`, or if a column has only vague ones, the `outcome`: from the ticks, the
// days, and "recordable". Empty if there is nothing to go by.
TickedClass class_from_ticks(const TickColumns& ticks, const std::vector<FieldGuess>& guesses);

// Empty if some column says who is a case.
std::string question_on_cases(const std::vector<FieldGuess>& guesses);

// Asks about those of the `spare` columns that may tell of days or lost time which the draft lacks.
// `used_ticks` are those that give the class.
std::string question_on_absences(const SampledColumns& spare, const TickColumns& ticks,
                                 const TickColumns& used_ticks,
                                 const std::vector<FieldGuess>& guesses);

}  // namespace ehsx
