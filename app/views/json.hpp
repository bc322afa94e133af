// The JSON that both the command line and the web monitor give, a file for each subject.
#pragma once

#include <nlohmann/json.hpp>
#include <optional>
#include <string>
#include <vector>

#include "app/console.hpp"
#include "ehsx/workspace.hpp"

namespace ehsx::app {

// Amounts, dates and instants are text.
Json to_json(const Value& value);

template <class T>
Json or_null(const std::optional<T>& value) {
  return value ? to_json(Value(*value)) : Json();
}
inline Json or_null(const std::string& text) { return text.empty() ? Json() : Json(text); }

// An object for each row. Personal fields are left out, except those in `personal`.
Json rows_json(const Package& package, const std::vector<std::string>& personal = {},
               Page page = {});

template <class Item, class Convert>
Json array_of(const std::vector<Item>& items, Convert convert) {
  Json all = Json::array();
  for (const Item& item : items) all.push_back(convert(item));
  return all;
}

// Of items that have two members, each under its name here.
template <class Item>
Json objects_of(const std::vector<Item>& items, const char* first, const char* second) {
  return array_of(items, [&](const Item& item) {
    const auto& [a, b] = item;
    return Json{{first, a}, {second, b}};
  });
}

// The names of an object's members, in order.
std::vector<std::string> keys_of(const Json& object);

// A personal field shows only if it is `named`.
bool is_withheld(bool is_personal, const std::string& field, const std::vector<std::string>& named);

}  // namespace ehsx::app
