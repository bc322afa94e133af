#include "app/views/json.hpp"

#include <algorithm>
#include <ranges>

namespace ehsx::app {

Json to_json(const Value& value) {
  return std::visit(
      [&]<class T>(const T& held) -> Json {
        if constexpr (std::is_same_v<T, Null>) {
          return nullptr;
        } else if constexpr (std::is_arithmetic_v<T>) {
          return held;
        } else {
          return to_string(value);
        }
      },
      value);
}

std::vector<std::string> keys_of(const Json& object) {
  return {std::from_range, std::views::keys(object.get_ref<const Json::object_t&>())};
}

bool is_withheld(bool is_personal, const std::string& field,
                 const std::vector<std::string>& named) {
  return is_personal && !std::ranges::contains(named, field);
}

Json rows_json(const Package& package, const std::vector<std::string>& personal, Page page) {
  Json rows = Json::array();
  for (auto row = static_cast<std::size_t>(page.offset);
       row < package.size() && std::ssize(rows) != page.limit; ++row) {
    Json& object = rows.emplace_back(Json::object());
    for (std::size_t index = 0; index < package.structure().size(); ++index) {
      const Field& field = package.structure()[index];
      if (is_withheld(field.personal, field.name, personal)) continue;
      object[field.name] = to_json(package.columns()[index].value(row));
    }
  }
  return rows;
}

}  // namespace ehsx::app
