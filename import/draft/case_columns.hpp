// How a file or a table says who is a case: by a class, or by ticks in several columns.
#pragma once

#include "import/draft/field_guesses.hpp"

namespace ehsx {

// The columns such as "Lost time?" that hold ticks, each with its class, the gravest first.
using TickColumns = std::vector<std::pair<const SampledColumn*, std::string>>;
TickColumns tick_columns(const Sample& sample);

// The person's `class`, or if a column has only vague ones, the `outcome`: from the ticks, the
// days, and "recordable". It takes out of `ticks` those that it does not use. Empty if there is
// nothing to go by.
std::string class_from_ticks(TickColumns& ticks, const std::vector<FieldGuess>& guesses);

// Empty if some column says who is a case.
std::string question_on_cases(const std::vector<FieldGuess>& guesses);

}  // namespace ehsx
