// Telling the user how a delivery goes, and how it went.
#pragma once

#include <functional>

#include "app/command.hpp"
#include "ehsx/workspace.hpp"

namespace ehsx::app {

// Runs `deliver` on `delivery`, with progress, and reports the receipt.
void deliver_and_tell(const Context& context, Delivery delivery,
                      const std::function<Receipt(const Delivery&)>& deliver);

}  // namespace ehsx::app
