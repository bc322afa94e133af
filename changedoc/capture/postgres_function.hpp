// The trigger function of one table in PostgreSQL. What each kind of write becomes:
//
//   insert, delete      one document
//   update              one document for each field whose value differs
//   new key, or a move  a delete under the old key and an insert under the new
#pragma once

#include <string>

#include "changedoc/capture/postgres_catalog.hpp"

namespace ehsx {

std::string function_body(const StoreLayout& layout, const MappedTable& table,
                          const PostgresCatalog::Table& stored);

// The SET clauses by which it spells its columns alike, whatever the writer's settings are. Each
// costs a little for every row, so it has only those that its types need.
std::string function_settings(const MappedTable& table, const PostgresCatalog::Table& stored);

}  // namespace ehsx
