// Text for the user that keeps the remedies which it names as data.
#pragma once

#include <fmt/format.h>

#include <concepts>
#include <string>
#include <vector>

#include "ehsx/error.hpp"

namespace ehsx {

inline Remedy command(std::string name, std::vector<std::string> arguments = {}) {
  return {std::move(name), std::move(arguments)};
}
inline Remedy option(std::string name, std::optional<std::string> value = {}) {
  return Remedy().with(std::move(name), std::move(value));
}

struct Message {
  Message() = default;
  Message(std::string words) : text(std::move(words)) {}
  Message(const char* words) : text(words) {}
  Message(const Remedy& remedy) : text(to_string(remedy)), remedies{remedy} {}
  Message(const Error& error) : text(error.what()), remedies(error.remedies()) {}

  Message& operator+=(const Message& more);
  // Adds those that it does not have yet.
  void add_remedies_of(const Message& other);

  std::string text;
  std::vector<Remedy> remedies;
};

template <class T>
concept HasRemedies =
    std::same_as<T, Remedy> || std::same_as<T, Message> || std::derived_from<T, Error>;

// Like fmt::format(), but it keeps the remedies of each argument that has any.
template <class... Args>
Message message(fmt::format_string<const Args&...> format, const Args&... args) {
  Message made = fmt::format(format, args...);
  (
      [&] {
        if constexpr (HasRemedies<Args>) made.add_remedies_of(args);
      }(),
      ...);
  return made;
}

}  // namespace ehsx

template <ehsx::HasRemedies T>
struct fmt::formatter<T> : fmt::formatter<std::string_view> {
  auto format(const ehsx::Message& message, fmt::format_context& context) const {
    return formatter<std::string_view>::format(message.text, context);
  }
};
