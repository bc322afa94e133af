#include "app/left_out.hpp"

#include "app/console.hpp"

namespace ehsx::app {

OnLeftOut LeftOutTally::listener() {
  return [this](const LeftOut& incident) {
    any_ = true;
    warn(to_string(incident));
  };
}

}  // namespace ehsx::app
