// Which incidents to extract, as ABAP select-options.
#pragma once

#include <string>
#include <vector>

#include "ehsx/value.hpp"

namespace ehsx {

enum class Sign { I, E };  // include, exclude
enum class Option { EQ, NE, GT, GE, LT, LE, BT, NB, CP, NP };

// Text in `low` and `high` is read as the field's type. In the patterns of CP and NP, `*` is any
// run, `+` is one character, `#` escapes the next, and letter case is ignored.
struct SelectOption {
  std::string field;  // "status", or "injury.body_part"
  Sign sign = Sign::I;
  Option option = Option::EQ;
  Value low;
  Value high;  // of BT and NB
};

// A field matches if it has no I line or some I line holds, and no E line holds; NULL satisfies no
// line. Fields are ANDed. The lines on a child node choose the incidents in which one row of that
// node meets them all.
using Selection = std::vector<SelectOption>;

// Reads the command line's forms, such as "status=open", "occurred_on>=2024-01-01" and
// "severity E EQ low". See docs/extracting.md.
Selection parse_selection(const std::vector<std::string>& lines);

// In the long form, which parse_selection() reads back.
std::string to_string(const SelectOption& line);

}  // namespace ehsx
