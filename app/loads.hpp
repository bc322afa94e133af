// Telling the user how a load, a retry or a release went.
#pragma once

#include "app/command.hpp"
#include "ehsx/warehouse.hpp"

namespace ehsx::app {

// Returns the exit status that goes with it.
Exit tell_load(const Context& context, const LoadReport& report, std::string_view if_nothing);

}  // namespace ehsx::app
