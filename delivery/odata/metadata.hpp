// $metadata: the entity sets in CSDL, with what can and cannot be asked of them.
#pragma once

#include <string>
#include <vector>

#include "delivery/odata/entity_set.hpp"

namespace ehsx::odata {

std::string metadata_xml(const std::vector<EntitySet>& sets);

}  // namespace ehsx::odata
