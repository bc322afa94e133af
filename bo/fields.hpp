// The fields and codes that every model has, and the values that a field takes.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "ehsx/model.hpp"

namespace ehsx {

// Where the keys stand in Node::fields.
inline constexpr std::size_t root_key_index = 0;
inline constexpr std::size_t node_key_index = 1;
inline constexpr std::size_t parent_key_index = 2;

// Of the standard model, so compare with Field::is().
const Field& incident_id_field();
const Field& source_field();

struct CodeText {
  std::string list;
  std::string code;
  std::string language;
  std::string text;
  int since = 1;  // the format of the store that brought it
};

// Those of data/codes.toml.
const std::vector<CodeText>& standard_codes();

// `value` in the type of `field`, reading text and widening whole numbers. Otherwise an Error.
Value convert(const Field& field, Value value);

}  // namespace ehsx
