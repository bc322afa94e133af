// Reading change documents within a transaction that is already open.
#pragma once

#include "bo/database.hpp"
#include "ehsx/changes.hpp"

namespace ehsx {

void read_changes(Database& database, const ChangeFilter& filter,
                  const std::function<void(const ChangeDocument&)>& visit);

}  // namespace ehsx
