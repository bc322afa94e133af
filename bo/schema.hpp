// What the tables of every store have in common.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>

#include "bo/database.hpp"
#include "ehsx/model.hpp"

namespace ehsx {

inline constexpr std::string_view store_file_name = "incidents.db";
// Its versions come in pairs, one for each standard model. A store has the odd one until it gets a
// custom field or node. So the header says whether to look for those, and SQLite need not read all
// the triggers to find out.
FileFormat store_format();

// Where the keys stand in Node::fields.
inline constexpr std::size_t root_key_index = 0;
inline constexpr std::size_t node_key_index = 1;
inline constexpr std::size_t parent_key_index = 2;

constexpr bool is_stored_as_text(Type type) {
  return type != Type::Integer && type != Type::Real && type != Type::Boolean;
}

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

// " DEFAULT 'text'", or nothing if the field has none.
std::string default_sql(const Field& field);
// "a", "b"
std::string column_list(std::span<const Field> fields);
// What ORDER BY takes for key order.
std::string key_order(const Node& node, std::string_view prefix = {});

}  // namespace ehsx
