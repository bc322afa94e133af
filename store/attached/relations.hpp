// The SQL that makes a user's tables look like the model's.
#pragma once

#include <string>

#include "store/attached/links.hpp"

namespace ehsx {

// The column of a node's relation that has root_cell_sql(), by which an index finds its rows.
inline constexpr std::string_view root_cell = "ehsx_root";

// A query in brackets that has every field of `table`, be it a node or master data. In SQLite, a
// cell that does not fit its field comes as a blob.
std::string relation_sql(const StoreMapping& mapping, const Node& table);

// Of the row `t`: a field that is no key, and the condition that it is not marked as deleted.
std::string field_sql(const StoreMapping& mapping, const MappedTable& table, const Field& field);
std::string is_undeleted_sql(const MappedTable& table);

// The text `plain`, or the model's code if the column has one for it.
std::string translated_sql(const MappedColumn& column, const std::string& plain);

// In PostgreSQL, a boolean that comes from a text or a number has a second column, with one byte:
// 0, 1, or 2 if the cell says neither. A cast would fail the whole run there.
std::optional<std::string> flag_byte_column(const StoreMapping& mapping, const Field& field);

// One of the three, by what `cell` says; NULL for NULL and for an empty text.
std::string yes_or_no(const std::string& cell, std::string_view yes, std::string_view no,
                      std::string_view other);

}  // namespace ehsx
