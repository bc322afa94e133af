// Reading change documents within a transaction that is already open.
#pragma once

#include "ehsx/changes.hpp"
#include "store/store_connection.hpp"

namespace ehsx {

void read_changes(StoreConnection& store, const ChangeFilter& filter,
                  const std::function<void(const ChangeDocument&)>& visit);

}  // namespace ehsx
