// What the library's own writers may do with a Transaction, beyond its public interface.
#pragma once

#include <span>

#include "bo/database.hpp"
#include "ehsx/store.hpp"

namespace ehsx {

Database& database_of(Transaction& transaction);

// `values` stand beside the root's fields, and must be valid. Fills in the new root key and returns
// it; nothing, if the incident_id is taken.
std::optional<Key> insert_root(Transaction& transaction, std::span<Value> values);

}  // namespace ehsx
