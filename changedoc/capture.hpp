// The triggers that write change documents, whoever the writer is.
#pragma once

#include <optional>
#include <string>

#include "bo/database.hpp"
#include "ehsx/store.hpp"

namespace ehsx {

void install_capture(Database& store);

// The name of a trigger that was dropped or altered, as by renaming its table. Changes then go
// unseen.
std::optional<std::string> missing_trigger(Database& store);

// Takes the triggers off, calls `change_tables`, and puts on those of the model that the store has
// then. It needs a transaction. If one was missing, every position is void afterwards.
void recapture(Database& store, const std::function<void()>& change_tables);

// If a trigger is missing, puts it back and voids every position, since none can be trusted.
void repair_capture(const Store& store);

}  // namespace ehsx
