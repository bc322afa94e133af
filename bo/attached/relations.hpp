// The SQL that makes a user's tables look like the model's.
//
// A key has two forms. Its *source* is the value of its column, or the text of several. The model's
// integer is that, or a hash of it; since no index knows the hash, rows are found by the source.
#pragma once

#include <functional>
#include <string>

#include "bo/attached/mapping.hpp"

namespace ehsx {

// The column of a relation that has the source of its root key.
inline constexpr std::string_view root_source = "ehsx_root";

// A query in brackets that has every field of `table`, be it a node or master data.
std::string relation_sql(const StoreMapping& mapping, const Node& table);

// Differs if the same rows would make other incidents, but not once the model has gained a field.
std::string digest_of_relations(const StoreMapping& mapping);

// In PostgreSQL, a boolean that comes from a text or a number has a second column, with one byte:
// 0, 1, or 2 if the cell says neither. A cast would fail the whole run there.
std::optional<std::string> flag_byte_column(const StoreMapping& mapping, const Field& field);

// `cell` spells one column. With no columns, the key is 1.
std::string key_source_sql(const MappedColumns& columns,
                           const std::function<std::string(const MappedColumn&)>& cell);
// The integer, from a `source` of any type. `origin` is MappedTable::origin_of_key().
std::string key_sql(Engine engine, const MappedColumns& origin, const std::string& source);

// One of the three, by what `cell` says; NULL for NULL.
std::string yes_or_no(const std::string& cell, std::string_view yes, std::string_view no,
                      std::string_view other);

// Any cell, as a text field has it.
std::string text_sql(Engine engine, const std::string& cell);

// A source as text, and that text as a value that compares with `column`.
std::string source_as_text(Engine engine, const std::string& source);
std::string source_from_text(Engine engine, const MappedColumn& column, const std::string& text);
// Whether two such texts are of one key.
bool is_same_source(Engine engine, std::string_view a, std::string_view b);

}  // namespace ehsx
