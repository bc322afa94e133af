#include "base/message.hpp"

#include <algorithm>

#include "base/join.hpp"
#include "base/text.hpp"

namespace ehsx {

Remedy Remedy::with(std::string option, std::optional<std::string> value) const {
  Remedy more = *this;
  more.options.push_back({std::move(option), std::move(value)});
  return more;
}

std::string to_string(const Remedy& remedy) {
  std::vector<std::string> words;
  if (!remedy.command.empty()) words.push_back("ehsx " + remedy.command);
  for (const std::string& argument : remedy.arguments) words.push_back(shell_word(argument));
  for (const auto& [name, value] : remedy.options) {
    words.push_back(name == "workspace" ? "-C" : "--" + name);
    if (value) words.push_back(shell_word(*value));
  }
  return join(words, " ");
}

Message& Message::operator+=(const Message& more) {
  text += more.text;
  add_remedies_of(more);
  return *this;
}

void Message::add_remedies_of(const Message& other) {
  for (const Remedy& remedy : other.remedies) {
    if (!std::ranges::contains(remedies, remedy)) remedies.push_back(remedy);
  }
}

}  // namespace ehsx
