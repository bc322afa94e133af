// What the status has to say of the warehouse.
#pragma once

#include "ehsx/status.hpp"

namespace ehsx {

// `status` has its concerns about the settings already.
void add_warehouse_concerns(const Workspace& workspace, const StatusLimits& limits, Status& status);

}  // namespace ehsx
