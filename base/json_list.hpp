// A list of texts as one value, which SQL reads with json_each().
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace ehsx {

std::string list_text(const std::vector<std::string>& list);
std::vector<std::string> list_from(std::string_view text);

}  // namespace ehsx
