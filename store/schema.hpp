// What the tables of every store have in common.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>

#include "bo/fields.hpp"
#include "bo/key_ranges.hpp"
#include "db/sqlite/connection.hpp"

namespace ehsx {

inline constexpr std::string_view store_file_name = "incidents.db";
// Its version is the highest `since` in data/model.toml.
FileFormat store_format();

constexpr bool is_stored_as_text(Type type) {
  return type != Type::Integer && type != Type::Real && type != Type::Boolean;
}

// " DEFAULT 'text'", or nothing if the field has none.
std::string default_sql(const Field& field);
// "a", "b"
std::string column_list(std::span<const Field> fields);
// What ORDER BY takes for key order.
std::string key_order(const Node& node, std::string_view prefix = {});

// From the lowest root key in `table` to the highest; nothing if it has no row.
std::optional<KeyRange> key_range_of(Connection& database, const std::string& table);

}  // namespace ehsx
