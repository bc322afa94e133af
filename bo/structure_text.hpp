// A Structure as it is stored beside its rows, so that they can be read without its DataSource.
#pragma once

#include <string>
#include <string_view>

#include "ehsx/package.hpp"

namespace ehsx {

std::string structure_text(const Structure& structure);
Structure structure_from(std::string_view text);

}  // namespace ehsx
