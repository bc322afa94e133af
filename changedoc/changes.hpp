// Reading change documents within a transaction that is already open.
#pragma once

#include "bo/database.hpp"
#include "ehsx/changes.hpp"

namespace ehsx {

void read_changes(Database& database, const ChangeFilter& filter,
                  const std::function<void(const ChangeDocument&)>& visit);

// Of every incident that has or had this ID. With none, it is an Error.
std::vector<Key> keys_of_incident(Database& store, const std::string& incident_id);

}  // namespace ehsx
