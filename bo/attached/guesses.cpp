#include "bo/attached/guesses.hpp"

#include <toml++/toml.h>

#include <algorithm>
#include <regex>

#include "bo/embedded.hpp"
#include "bo/fail.hpp"
#include "bo/schema.hpp"
#include "bo/text.hpp"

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
    if (std::ranges::count(names, snake_name(column.name)) > 0) found.push_back(column.name);
  }
  return found;
}

std::string singular(std::string word) {
  if (word.ends_with("ies")) return word.replace(word.size() - 3, 3, "y");
  if (word.ends_with('s') && !word.ends_with("ss")) word.pop_back();
  return word;
}

}  // namespace

std::string snake_name(const std::string& name) {
  static const std::regex hump("([a-z0-9])([A-Z])");
  static const std::regex other("[^a-z0-9]+");
  const std::string spaced =
      std::regex_replace(in_small_letters(std::regex_replace(name, hump, "$1 $2")), other, " ");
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
      if (node.is_root() ||
          (one != node.name && std::ranges::count(listed_words("table." + node.name), one) == 0))
        continue;
      // A table of injuries that hangs on the incident itself has no counterpart.
      return node.parent->name == parent.name ? &node : nullptr;
    }
  }
  return nullptr;
}

std::vector<const ColumnFacts*> guess_columns(const TableFacts& table, const Field& field) {
  std::vector<std::string> names = listed_words("column." + field.path());
  names.insert(names.begin(), field.name);
  const std::string prefix = singular(split(snake_name(table.name.name), "_").back()) + '_';
  std::vector<const ColumnFacts*> found;
  for (const std::string& name : names) {
    for (const ColumnFacts& column : table.columns) {
      const std::string own = snake_name(column.name);
      const bool is_meant = own == name || own == prefix + name ||
                            own == field.node->name + '_' + name || own == name + "_utc";
      if (is_meant) found.push_back(&column);
    }
  }
  return found;
}

bool seems_personal(const std::string& column) {
  const std::vector<std::string> words = split(snake_name(column), "_");
  return std::ranges::find_first_of(words, listed_words("personal")) != words.end();
}

bool seems_of_persons(const TableFacts& table) {
  return !columns_listed(table, "of_persons").empty();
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
