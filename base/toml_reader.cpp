#include "base/toml_reader.hpp"

#include <algorithm>
#include <ranges>
#include <sstream>

#include "base/fail.hpp"

namespace ehsx {

toml::table TomlReader::parse(std::string_view text) const {
  // toml++ limits the depth of values, but would overflow the stack on a key such as a.a.a...
  constexpr std::size_t max_dots = 2000;
  std::size_t line = 1;
  std::size_t dots = 0;
  for (const char c : text) {
    line += c == '\n' ? 1 : 0;
    dots = c == '\n' || c == ',' ? 0 : dots + (c == '.' ? 1 : 0);
    if (dots > max_dots)
      fail(ErrorCode::LimitReached, "{} line {}: it is nested too deeply", file_, line);
  }
  try {
    return toml::parse(text);
  } catch (const toml::parse_error& error) {
    fail(ErrorCode::BadInput, "{} line {}: {}", file_, error.source().begin.line,
         error.description());
  }
}

void TomlReader::refuse(const toml::node& at, const Message& cause) const {
  fail(ErrorCode::BadInput, "{} line {}: {}", file_, at.source().begin.line, cause);
}

bool TomlReader::flag_of(const toml::node& value) const {
  if (!value.is_boolean()) refuse(value, "true or false is expected here, without quotes");
  return value.ref<bool>();
}

std::string TomlReader::text_of(const toml::node& value) const {
  if (!value.is_string()) refuse(value, "a text in quotes is expected here");
  return value.ref<std::string>();
}

std::vector<std::string> TomlReader::texts_of(const toml::node& value) const {
  if (!value.is_array()) return {text_of(value)};
  return {std::from_range,
          std::views::transform(*value.as_array(), [&](auto& item) { return text_of(item); })};
}

const toml::table& TomlReader::table_of(const toml::node& value) const {
  if (!value.is_table()) refuse(value, "a table is expected here");
  return *value.as_table();
}

const toml::table& TomlReader::table_of(const toml::node& value,
                                        std::initializer_list<std::string_view> known) const {
  for (const auto& [key, given] : table_of(value)) {
    if (std::ranges::contains(known, key.str())) continue;
    refuse(given, fmt::format("{} means nothing here; write one of {}", shown(key), join(known)));
  }
  return table_of(value);
}

std::vector<const toml::table*> TomlReader::tables_of(const toml::node& value) const {
  if (!value.is_array()) return {&table_of(value)};
  return {std::from_range,
          std::views::transform(*value.as_array(), [&](auto& item) { return &table_of(item); })};
}

bool TomlReader::flag_at(const toml::table& table, std::string_view key, bool otherwise) const {
  return table.contains(key) ? flag_of(*table.get(key)) : otherwise;
}

std::string TomlReader::text_at(const toml::table& table, std::string_view key) const {
  return table.contains(key) ? text_of(*table.get(key)) : "";
}

std::vector<std::string> TomlReader::texts_at(const toml::table& table,
                                              std::string_view key) const {
  return table.contains(key) ? texts_of(*table.get(key)) : std::vector<std::string>();
}

std::vector<std::pair<std::string, const toml::node*>> TomlReader::entries(
    const toml::node* table) const {
  std::vector<std::pair<std::string, const toml::node*>> found;
  if (table == nullptr) return found;
  for (const auto& [name, value] : table_of(*table)) found.emplace_back(name.str(), &value);
  std::ranges::sort(found, [](const auto& a, const auto& b) {
    return a.second->source().begin < b.second->source().begin;
  });
  return found;
}

std::vector<const toml::table*> TomlReader::tables_at(const toml::table& table,
                                                      std::string_view key) const {
  return table.contains(key) ? tables_of(*table.get(key)) : std::vector<const toml::table*>();
}

std::string toml_text(const std::string& text) {
  std::ostringstream formatted;
  formatted << toml::toml_formatter(toml::value(text), toml::format_flags::allow_unicode_strings);
  return formatted.str();
}

}  // namespace ehsx
