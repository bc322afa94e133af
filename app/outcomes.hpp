// Telling the user how a run goes, and how it went.
#pragma once

#include "app/command.hpp"
#include "ehsx/warehouse.hpp"
#include "ehsx/workspace.hpp"

namespace ehsx::app {

// Runs `deliver` on `delivery`, with progress, and reports the receipt. Returns false for a delta
// with no changes.
bool deliver_and_tell(const Context& context, Delivery delivery,
                      const std::function<Receipt(const Delivery&)>& deliver);

// For a load, a retry or a release. Returns the exit status that goes with it.
Exit tell_load(const Context& context, const LoadReport& report, std::string_view if_nothing);

// Warns of each incident that a run leaves out, as it comes.
class LeftOutTally {
 public:
  OnLeftOut listener();
  Exit exit() const { return any_ ? Exit::SomeHeld : Exit::Done; }

 private:
  bool any_ = false;
};

}  // namespace ehsx::app
