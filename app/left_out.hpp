// Telling of the incidents that a run leaves out.
#pragma once

#include "app/command.hpp"
#include "ehsx/extractor.hpp"

namespace ehsx::app {

// Each goes to standard error as it comes.
class LeftOutTally {
 public:
  OnLeftOut listener();
  Exit exit() const { return any_ ? Exit::SomeHeld : Exit::Done; }

 private:
  bool any_ = false;
};

}  // namespace ehsx::app
