#include "app/web/selection_mask.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>
#include <regex>

#include "base/fail.hpp"
#include "base/pattern.hpp"

namespace ehsx::app {
namespace {

// Where the quoted values that start at `at` end. A text that was cut short may end within one.
std::size_t end_of_values(std::string_view text, std::size_t at) {
  while (text.substr(at).starts_with(" \"")) {
    for (at += 2; at < text.size() && text[at] != '"'; ++at) {
      if (text[at] == '\\') ++at;
    }
    at = std::min(at + 1, text.size());
  }
  return at;
}

// A text does not say which DataSource it is about, so the role needs whatever `name` stands for
// in any of them. A field that is gone may have been personal.
bool has_every_meaning(const Role& role, const Workspace& workspace, const std::string& name) {
  bool is_known = false;
  for (const DataSource* source : workspace.catalog().search("*")) {
    const Field* const field = attempt([&] {
                                 return &selection_field(*source, workspace.store().model(), name);
                               }).value_or(nullptr);
    if (field == nullptr) continue;
    is_known = true;
    const std::string path =
        field->node == nullptr ? source->name + '.' + field->name : field->path();
    const auto grants_it = [&](const std::string& each) { return Pattern(each).matches(path); };
    if (field->personal && std::ranges::none_of(role.personal, grants_it)) return false;
  }
  return is_known;
}

}  // namespace

bool SelectionMask::may_see(const std::string& field) {
  if (!role_) return true;
  const auto [entry, is_new] = visible_.try_emplace(field, false);
  if (is_new)
    entry->second =
        attempt([&] { return has_every_meaning(*role_, workspace_, field); }).value_or(false);
  return entry->second;
}

std::string SelectionMask::text(std::string_view text) {
  // What stands between a field and its values, in to_string(SelectOption).
  static const std::regex comparison(R"( [IE] [A-Z]{2}(?= "))");
  std::string masked;
  for (std::cmatch found;
       role_ && std::regex_search(text.data(), text.data() + text.size(), found, comparison);) {
    const std::string_view before = text.substr(0, static_cast<std::size_t>(found.position()));
    const std::size_t end =
        end_of_values(text, before.size() + static_cast<std::size_t>(found.length()));
    const std::string field(before.substr(before.find_last_of(" '") + 1));
    masked +=
        may_see(field) ? std::string(text.substr(0, end)) : std::string(before) + " (personal)";
    text.remove_prefix(end);
  }
  return masked.append(text);
}

Json SelectionMask::json(Json json) {
  if (json.is_string()) return text(json.get_ref<const std::string&>());
  if (role_ && json.is_structured()) {
    for (Json& part : json) part = this->json(std::move(part));
  }
  return json;
}

}  // namespace ehsx::app
