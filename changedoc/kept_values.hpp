// The values that a change document keeps of its row, in the table change_value. An attached
// database has none, and neither have the documents from before format 3 of the store.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "db/connection.hpp"
#include "ehsx/model.hpp"

namespace ehsx {

// How many of a table's first fields tell its rows apart. A new parent_key is just an update.
std::size_t key_count_in_log(const Node& table);

// A delete keeps all that the document does not say by itself. In master data an insert keeps the
// whole row too, and an update the key.
std::span<const Field> fields_kept(const Node& table, char operation);

// By Field::index, with NULL for the rest. Empty if the document keeps nothing.
std::vector<Value> kept_values(Connection& store, std::int64_t number, const Node& table);

// A purge leaves this text in place of a personal value. An import can still tell by it whether a
// file has the same value.
std::string erased(const Value& value);
bool is_erased(const Value& value);

}  // namespace ehsx
