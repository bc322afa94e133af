// The cells of a database that ehsx only reads, whichever engine it has.
#pragma once

#include <string>
#include <string_view>

#include "ehsx/value.hpp"

namespace ehsx {

inline constexpr int digits_that_fit_an_integer = 18;

enum class SourceType {
  Text,
  PaddedText,
  Bytes,
  Flag,
  Integer,
  Exact,
  Float,
  Date,
  LocalTime,
  Instant
};

// Unless its type is Text, parse_value() reads its text. NULL is the empty text.
struct SourceCell {
  std::string_view text;
  Type type = Type::Text;
};

// A number keeps the database's own digits. Bytes must be given as hex_of() writes them, and a time
// that has no zone as local_time_text() does; both are then texts.
SourceCell source_cell(SourceType type, std::string_view text);

std::string hex_of(std::string_view bytes);

}  // namespace ehsx
