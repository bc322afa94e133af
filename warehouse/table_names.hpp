// What the tables of a DataSource are called in the warehouse.
#pragma once

#include <array>
#include <map>
#include <string>
#include <string_view>

#include "db/sqlite/connection.hpp"

namespace ehsx {

// Of the tables that make up a DSO; see dso.hpp.
inline constexpr std::array<std::string_view, 4> table_suffixes{"", "_log", "_staged", "_init"};

// The name that a DataSource's table has unless that is taken.
std::string table_name(std::string_view source);

// For a DataSource that is new to the warehouse: its table_name(), or else that with _2, _3 and so
// on. The empty tables that a failed or undone first init has left do not take a name.
std::string free_table_name(SqliteConnection& warehouse, const std::string& source);

// The tables that could not have their table_name(), by DataSource.
std::map<std::string, std::string> renamed_tables(SqliteConnection& warehouse);

}  // namespace ehsx
