// Reading change documents within a transaction that is already open.
#pragma once

#include "bo/stores/store_connection.hpp"
#include "ehsx/changes.hpp"

namespace ehsx {

// What an index knows of the filter's incident.
struct IncidentDocuments {
  std::vector<Key> keys;
  std::vector<std::int64_t> among;  // the numbers of all its documents, and perhaps of others
};

void read_changes(StoreConnection& store, const ChangeFilter& filter,
                  const std::function<void(const ChangeDocument&)>& visit,
                  const IncidentDocuments* known = nullptr);

// Of every incident that has or had this ID. With none, it is an Error.
std::vector<Key> keys_of_incident(StoreConnection& store, const std::string& incident_id);
// The same, from the `keys` of those that had it.
std::vector<Key> keys_of_incident(StoreConnection& store, const std::string& incident_id,
                                  std::vector<Key> keys);

}  // namespace ehsx
