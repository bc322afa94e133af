#include "import/words.hpp"

#include <toml++/toml.h>

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>
#include <map>
#include <regex>
#include <set>
#include <span>

#include "base/embedded.hpp"
#include "base/text.hpp"
#include "bo/fields.hpp"

namespace ehsx {
namespace {

constexpr std::size_t longest_term = 100;

const toml::table& words_file() {
  static const toml::table file = toml::parse(embedded_files().at("words.toml"));
  return file;
}

using WordLists = std::map<std::string, std::vector<std::string>, std::less<>>;

WordLists lists_in(const toml::table& table, const std::string& prefix) {
  WordLists lists;
  for (const auto& [key, node] : table) {
    const std::string path = prefix + std::string(key);
    if (node.is_table()) lists.merge(lists_in(*node.as_table(), path + '.'));
    if (!node.is_array()) continue;
    for (const toml::node& word : *node.as_array()) lists[path].emplace_back(word.value_or(""));
  }
  return lists;
}

// "ärztlich" of "ärztlicher".
std::string_view without_inflection(std::string_view word) {
  static const auto& endings = words_at("adjective.endings");
  static const auto& inflections = words_at("adjective.inflections");
  for (const std::string& inflection : inflections) {
    if (!word.ends_with(inflection)) continue;
    const std::string_view stem = word.substr(0, word.size() - inflection.size());
    if (std::ranges::any_of(endings, [&](const std::string& end) { return stem.ends_with(end); }))
      return stem;
  }
  return word;
}

// Only its letters and digits, in lower case.
std::wstring bare_term(std::string_view text) {
  std::wstring bare = loose_name(join(split(ascii_lower(text), " "), "", without_inflection));
  std::erase_if(bare, [](wchar_t c) { return std::wstring_view(L"/.,:;()&'?!").contains(c); });
  return bare;
}

// From a list's name and a term to the code. The classes are the list "class".
using Meanings = std::map<std::pair<std::string, std::wstring>, std::string>;

const Meanings& meanings() {
  static const Meanings all = [] {
    Meanings found;
    const auto add = [&](std::string_view list, std::string_view code, std::string_view term) {
      found.emplace(std::pair(std::string(list), bare_term(term)), code);
    };
    for (const CodeText& each : standard_codes()) {
      add(each.list, each.code, each.code);
      add(each.list, each.code, each.text);
    }
    for (const auto& [list, codes] : *words_file()["value"].as_table()) {
      for (const auto& [code, terms] : *codes.as_table()) {
        add(list, code, code);
        for (const toml::node& term : *terms.as_array()) add(list, code, term.value_or(""));
      }
    }
    return found;
  }();
  return all;
}

std::string meaning_of(const std::string& list, std::string_view term) {
  std::wstring bare = bare_term(term);
  auto found = meanings().find({list, bare});
  if (found == meanings().end() && bare.size() > 3 && bare.ends_with(L's'))
    found = meanings().find({list, bare.substr(0, bare.size() - 1)});
  return found == meanings().end() ? "" : found->second;
}

// The number in "2 fingers" says something, and that in "2 - Finger" does not.
bool has_a_telling_number(const std::string& list, const std::string& text) {
  static const std::regex beside_a_word(R"(\d +[A-Za-z]|[A-Za-z] +\d)");
  return list != "class" && !figures_depend_on(list) && std::regex_search(text, beside_a_word);
}

// The code that is left once the others have given way. Empty unless there is just one.
std::string prevailing_code(const std::string& list, std::set<std::string> codes) {
  std::erase_if(codes, [&, all = codes](const std::string& code) {
    return std::ranges::any_of(all, std::bind_front(is_among, "gives_way." + list + '.' + code));
  });
  return codes.size() == 1 ? *codes.begin() : "";
}

}  // namespace

const std::vector<std::string>& words_at(std::string_view path) {
  static const WordLists lists = lists_in(words_file(), "");
  static const std::vector<std::string> none;
  const auto found = lists.find(path);
  return found == lists.end() ? none : found->second;
}

bool is_among(std::string_view path, std::string_view word) {
  return std::ranges::contains(words_at(path), word);
}

std::vector<std::string> words_of(std::string_view text) {
  std::string spaced = boost::replace_all_copy(ascii_lower(text), "–", " ");
  std::ranges::replace_if(
      spaced, [](unsigned char c) { return c < 0x80 && std::isalnum(c) == 0; }, ' ');
  return split(spaced, " ");
}

bool mentions(std::string_view path, std::string_view text) {
  return std::ranges::any_of(words_of(text), std::bind_front(is_among, path));
}

// "2 - Lost time (LTI)" counts if all its terms come to one code. The longest term goes first, so
// "no lost time" is not "lost time".
std::string code_meant_by(const std::string& list, const std::string& text) {
  if (text.size() > longest_term) return {};
  if (std::string whole = meaning_of(list, text); !whole.empty()) return whole;
  const std::vector<std::string> words = words_of(text);
  if (is_among("unclear." + list, join(words, " "))) return {};
  std::set<std::string> meant;
  bool has_remark = false;
  for (std::span rest(words); !rest.empty();) {
    std::size_t length = rest.size();
    while (length > 0 && meaning_of(list, join(rest.first(length), " ")).empty()) --length;
    if (length > 0) {
      meant.insert(meaning_of(list, join(rest.first(length), " ")));
    } else if (is_among("remark." + list + ".words", rest[0])) {
      has_remark = true;
    } else if (rest[0].find_first_not_of("0123456789") != std::string::npos &&
               !is_among("filler." + list, rest[0])) {
      return {};
    }
    rest = rest.subspan(std::max(length, 1UZ));
  }
  const std::string code = prevailing_code(list, std::move(meant));
  const bool drops_something = (has_remark && !is_among("remark." + list + ".beside", code)) ||
                               has_a_telling_number(list, text);
  return drops_something ? "" : code;
}

SidedPart sided_part(const std::string& text) {
  std::string side;
  std::vector<std::string> rest;
  for (const std::string& word : words_of(text)) {
    const std::string meant = meaning_of("side", word);
    if (meant.empty()) {
      rest.push_back(word);
    } else {
      side = side.empty() || side == meant ? meant : "both";
    }
  }
  const std::string part = side.empty() ? "" : code_meant_by("body_part", join(rest, " "));
  return {part.empty() ? text : part, side};
}

bool figures_depend_on(const std::string& list) { return is_among("figures_depend_on", list); }

std::string class_meant_by(const std::string& text) { return code_meant_by("class", text); }

std::string what_class_says(const std::string& case_class, const std::string& field) {
  return words_file()["class"][case_class][field].value_or(field == "category" ? "incident" : "");
}

std::string outcome_meant_by(const std::string& text) {
  return what_class_says(class_meant_by(text), "outcome");
}

std::vector<std::string> case_classes() {
  std::vector<std::string> names;
  for (const auto& [name, says] : *words_file()["class"].as_table()) names.emplace_back(name.str());
  return names;
}

}  // namespace ehsx
