#include "store/attached/guesses.hpp"

#include <toml++/toml.h>

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>
#include <ranges>
#include <regex>

#include "base/embedded.hpp"
#include "base/fail.hpp"
#include "base/text.hpp"
#include "store/schema.hpp"

namespace ehsx {
namespace {

constexpr std::size_t longest_drafted_name = 50;

std::vector<std::string> listed_words(const std::string& path) {
  static const toml::table file = toml::parse(embedded_files().at("attach.toml"));
  std::vector<std::string> words;
  if (const toml::array* const list = file.at_path(path).as_array()) {
    for (const toml::node& word : *list) words.emplace_back(word.value_or(""));
  }
  return words;
}

ColumnNames columns_listed(const TableFacts& table, const std::string& path) {
  const std::vector<std::string> names = listed_words(path);
  ColumnNames found;
  for (const ColumnFacts& column : table.columns) {
    if (std::ranges::contains(names, snake_name(column.name))) found.push_back(column.name);
  }
  return found;
}

bool is_listed(const std::string& word, const std::string& path) {
  return std::ranges::contains(listed_words(path), word);
}

// Latin letters lose their accents, as in "Größe" and "Année". Other letters stay as they are.
std::string without_accents(const std::string& name) {
  static const std::vector<std::string> pairs = listed_words("letters");
  std::string plain = name;
  for (const std::string& pair : pairs) {
    const std::vector<std::string> parts = split(pair, " ");
    for (const std::string& letter : std::span(parts).subspan(1))
      boost::algorithm::replace_all(plain, letter, parts.front());
  }
  return plain;
}

}  // namespace

std::string singular(std::string word) {
  if (word.ends_with("ies")) return word.replace(word.size() - 3, 3, "y");
  if (word.ends_with("sses") || word.ends_with("tuses")) word.resize(word.size() - 2);
  if (word.ends_with('s') && !word.ends_with("ss") && !word.ends_with("tus")) word.pop_back();
  return word;
}

std::string snake_name(const std::string& name) {
  static const std::regex hump("([a-z0-9])([A-Z])");
  static const std::regex other("[^a-z0-9]+");
  const bool is_ascii = std::ranges::all_of(name, [](unsigned char c) { return c < 0x80; });
  const std::string humps_apart = std::regex_replace(name, hump, "$1 $2");
  const std::string spaced = std::regex_replace(
      ascii_lower(is_ascii ? humps_apart : without_accents(humps_apart)), other, " ");
  const std::string words = join(split(spaced, " "), "_").substr(0, longest_drafted_name);
  return words.empty() || words[0] < 'a' ? "x" + words : words;
}

std::string free_name(const std::string& name,
                      const std::function<bool(const std::string&)>& is_free) {
  const std::string plain = snake_name(name);
  std::string tried = plain;
  for (int number = 2; !is_free(tried); ++number) tried = fmt::format("{}_{}", plain, number);
  return tried;
}

const Node* guess_node(const Node& parent, const std::string& table) {
  std::vector<std::string> words = split(snake_name(table), "_");
  std::ranges::reverse(words);
  for (const std::string& word : words) {
    for (const Node& node : Model::standard().nodes()) {
      const std::string one = singular(word);
      // The value of an attribute may be any text, and cannot be marked as personal.
      if (node.is_root() || node.name == "attribute") continue;
      if (one != node.name && !is_listed(one, "table." + node.name)) continue;
      // A table of injuries that hangs on the incident itself has no counterpart.
      return node.parent->name == parent.name ? &node : nullptr;
    }
  }
  return nullptr;
}

std::vector<std::string> likely_names(const std::string& table, const Field& field) {
  std::vector<std::string> names = listed_words("column." + field.path());
  names.insert(names.begin(), field.name);
  const std::string prefix = singular(split(snake_name(table), "_").back()) + '_';
  std::vector<std::string> all;
  for (const std::string& name : names)
    all.insert(all.end(), {name, prefix + name, field.node->name + '_' + name, name + "_utc"});
  return all;
}

std::vector<const ColumnFacts*> guess_columns(const TableFacts& table, const Field& field) {
  const std::vector own_names(std::from_range,
                              std::views::transform(table.columns, [](const ColumnFacts& each) {
                                return snake_name(each.name);
                              }));
  std::vector<const ColumnFacts*> found;
  for (const std::string& name : likely_names(table.name.name, field)) {
    for (std::size_t i = 0; i < own_names.size(); ++i) {
      if (own_names[i] == name) found.push_back(&table.columns[i]);
    }
  }
  return found;
}

bool seems_personal(const std::string& column) {
  const std::string name = snake_name(column);
  std::vector<std::string> words = split(name, "_");
  const auto has_word_of = [&](const std::string& list) {
    return std::ranges::find_first_of(words, listed_words(list)) != words.end();
  };
  if (has_word_of("counts"))
    std::erase_if(words, [](const std::string& word) { return is_listed(word, "countable"); });
  const auto is_part = [&](const std::string& part) { return name.contains(part); };
  return has_word_of("personal") || std::ranges::any_of(listed_words("personal_parts"), is_part);
}

bool seems_of_persons(const TableFacts& table) {
  const Node* const guess = guess_node(Model::standard().root(), table.name.name);
  return (guess != nullptr && guess->name == "person") ||
         !columns_listed(table, "of_persons").empty();
}

bool seems_a_code(const std::string& column) {
  return is_listed(split(snake_name(column), "_").back(), "keys");
}

bool seems_a_row_id(const std::string& column) {
  const std::vector<std::string> words = split(snake_name(column), "_");
  return words.back() == "id" &&
         std::ranges::find_first_of(words, listed_words("documents")) == words.end();
}

bool may_hold_any_text(const ColumnFacts& column) {
  static const std::regex no_text(
      R"((uuid|time|datetime|interval|money|numeric)\b[^\[]*|timestamp[^\[]*)", std::regex::icase);
  return column.type.value_or(Type::Text) == Type::Text &&
         !std::regex_match(column.declared, no_text);
}

ColumnNames guess_deleted_if(const TableFacts& table) {
  ColumnNames found = columns_listed(table, "deleted_if");
  found.resize(std::min<std::size_t>(found.size(), 1));
  return found;
}

std::string guess_code(const std::string& list, const std::string& value) {
  const std::wstring loose = loose_name(value);
  for (const CodeText& each : standard_codes()) {
    if (each.list == list && (loose_name(each.code) == loose || loose_name(each.text) == loose))
      return each.code;
  }
  return {};
}

}  // namespace ehsx
