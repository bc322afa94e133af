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
// Larger pages read a little faster, but SQLite copies each page that a statement with triggers
// touches, which made writers three times slower.
inline constexpr FileFormat store_format{
    .what = "an ehsx store", .application_id = 0x45485349, .version = 2};
// A store stays at this version until it gets a custom field or node. So the header says whether to
// look for those, and SQLite need not read all the triggers to find out.
inline constexpr int version_without_extension = 1;

// Where the keys stand in Node::fields.
inline constexpr std::size_t root_key_index = 0;
inline constexpr std::size_t node_key_index = 1;
inline constexpr std::size_t parent_key_index = 2;

constexpr bool is_stored_as_text(Type type) {
  return type != Type::Integer && type != Type::Real && type != Type::Boolean;
}

// An Error if there is none.
std::filesystem::path existing_store(const std::filesystem::path& workspace);

// Of the standard model, so compare with Field::is().
const Field& incident_id_field();
const Field& source_field();

// Of those ever given out, and of orphans, which a new incident must not adopt.
Key highest_root_key(Database& store);
std::optional<Key> root_key_of(Database& store, const std::string& incident_id);

// What follows a table's name in SQL to make SQLite walk it in key order, in the narrowest index
// that has `fields`.
std::string key_order_hint(const Node& node, std::span<const Field* const> fields);

// For a cell that a writer got past the table's checks.
[[noreturn]] void fail_bad_cell(const Field& field, Key root_key, std::string_view content);

// For CREATE TABLE of a STRICT table, with a check that its values are of the field's type.
std::string typed_column_sql(const Field& field, bool not_null);

// Makes every node and master data table, and fills in the standard code lists.
void create_tables(Database& store);
void create_table(Database& store, const Node& node);
void add_column(Database& store, const Field& field);

// Statements for a trigger on `node`, by which its descendants follow the row `old` when that is
// deleted, or has become the row `new` under another key.
std::string delete_descendants_sql(const Node& node);
std::string move_descendants_sql(const Node& node);

}  // namespace ehsx
