// Reading change documents within a transaction that is already open.
#pragma once

#include "ehsx/changes.hpp"
#include "store/store_reader.hpp"

namespace ehsx {

void read_changes(StoreReader& store, const ChangeFilter& filter,
                  const std::function<void(const ChangeDocument&)>& visit);

}  // namespace ehsx
