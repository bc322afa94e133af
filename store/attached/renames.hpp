// Telling a table or a column that was renamed from one that was dropped.
//
// A wrong guess would put other data into a field, so what is in doubt counts as dropped.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "store/attached/seen.hpp"

namespace ehsx {

// `columns` are those that store.toml names of `lost`, and `mapped` the tables that still exist.
std::optional<TableFacts> renamed_table(Connection& database, const Seen& seen,
                                        const TableName& lost, const ColumnNames& columns,
                                        const std::vector<TableName>& mapped);

// The new name for each old one. `seen` is as by columns_in_order(), or empty if it is not known.
// `mapped` has each column that store.toml names, with its standard field if it has one.
std::map<std::string, std::string> renamed_columns(
    Connection& database, const TableFacts& table, const ColumnNames& seen,
    const std::map<std::string, const Field*>& mapped);

}  // namespace ehsx
