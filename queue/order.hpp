// Several DataSources with one field list.
#pragma once

#include <string>
#include <vector>

#include "ehsx/queue.hpp"

namespace ehsx {

std::vector<std::string> source_names(const std::vector<DataSource>& sources);

}  // namespace ehsx
