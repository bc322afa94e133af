// Reading change documents within a transaction that is already open.
#pragma once

#include "ehsx/changes.hpp"
#include "store/store_connection.hpp"

namespace ehsx {

void read_changes(StoreConnection& store, const ChangeFilter& filter,
                  const std::function<void(const ChangeDocument&)>& visit);

// Does now what the next search by incident would have to do first.
void index_changes(const Store& store);

}  // namespace ehsx
