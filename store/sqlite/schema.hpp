// The model's tables, as SQLite has them.
#pragma once

#include <optional>
#include <span>
#include <string>

#include "store/schema.hpp"

namespace ehsx {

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
std::string delete_descendants_sql(const Node& node, bool use_index);
std::string move_descendants_sql(const Node& node, bool use_index);
// The index that those statements need with `use_index`.
std::string parent_index_sql(const Node& grandchild);

}  // namespace ehsx
