// Lists as text, for messages and for SQL.
#pragma once

#include <string>
#include <string_view>

namespace ehsx {

// "a, b, c", from whatever `format` makes of each item.
template <class Items, class Format>
std::string join(const Items& items, std::string_view separator, Format format) {
  std::string text;
  std::string_view before;
  for (const auto& item : items) {
    text.append(before).append(format(item));
    before = separator;
  }
  return text;
}

template <class Items>
std::string join(const Items& items, std::string_view separator = ", ") {
  return join(items, separator, [](std::string_view item) { return item; });
}

// "1, 2, 3".
template <class Numbers>
std::string join_numbers(const Numbers& numbers) {
  return join(numbers, ", ", [](auto number) { return std::to_string(number); });
}

template <class Items>
std::string names_of(const Items& items) {
  return join(items, ", ", [](const auto& item) { return item.name; });
}

}  // namespace ehsx
