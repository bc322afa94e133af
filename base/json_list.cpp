#include "base/json_list.hpp"

#include <nlohmann/json.hpp>

namespace ehsx {

std::string list_text(const std::vector<std::string>& list) {
  return nlohmann::json(list).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

std::vector<std::string> list_from(std::string_view text) { return nlohmann::json::parse(text); }

}  // namespace ehsx
