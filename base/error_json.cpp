#include "base/error_json.hpp"

#include <nlohmann/json.hpp>

namespace ehsx {
namespace {

nlohmann::ordered_json remedy_json(const Remedy& remedy) {
  using Json = nlohmann::ordered_json;
  Json options = Json::array();
  for (const auto& [name, value] : remedy.options)
    options.push_back({{"name", name}, {"value", value ? Json(*value) : Json()}});
  return {{"command", remedy.command.empty() ? Json() : Json(remedy.command)},
          {"arguments", remedy.arguments},
          {"options", options},
          {"text", to_string(remedy)}};
}

}  // namespace

nlohmann::ordered_json error_json(std::string_view code, std::string_view message, bool retryable) {
  return {{"error", {{"code", code}, {"message", message}, {"retryable", retryable}}}};
}

nlohmann::ordered_json error_json(const Error& error) {
  auto json = error_json(error.code_name(), error.what(), error.retryable());
  auto& remedies = json["error"]["remedies"] = nlohmann::ordered_json::array();
  for (const Remedy& remedy : error.remedies()) remedies.push_back(remedy_json(remedy));
  return json;
}

}  // namespace ehsx
