// The ex_dsNN methods are the one definition of DS01 to DS13, for the catalog and the program too.
#pragma once

#include <vector>

#include "ehsx/data_source.hpp"

namespace ehsx {

std::vector<DataSource> sources_of_methods();

}  // namespace ehsx
