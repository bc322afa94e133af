// The store's tables, derived from the model.
#pragma once

#include <cstddef>
#include <optional>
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
};

// Those of data/codes.toml.
const std::vector<CodeText>& standard_codes();

// "a", "b"
std::string column_list(std::span<const Field> fields);
// What ORDER BY takes for key order.
std::string key_order(const Node& node, std::string_view prefix = {});

// The rest is for SQLite.

// By SQLite's rules of affinity, after the names that it gives no meaning.
std::optional<Type> type_declared_as(const std::string& declared);

// What follows a table's name in SQL to make SQLite walk it in key order, in the narrowest index
// that has `fields`.
std::string key_order_hint(const Node& node, std::span<const Field* const> fields);

// For CREATE TABLE of a STRICT table, with a check that its values are of the field's type.
std::string typed_column_sql(const Field& field, bool not_null);

// As the store has them.
std::string column_sql(const Field& field);
std::string table_sql(const Node& table);
std::string header_index_sql();
// With the same keys and types, but no checks.
std::string loose_table_sql(const Node& table);

// Statements for a trigger on `node`, by which its descendants follow the row `old` when that is
// deleted, or has become the row `new` under another key.
std::string delete_descendants_sql(const Node& node);
std::string move_descendants_sql(const Node& node);

}  // namespace ehsx
