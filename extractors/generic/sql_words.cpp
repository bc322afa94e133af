#include "extractors/generic/sql_words.hpp"

#include <algorithm>
#include <cctype>

#include "bo/text.hpp"

namespace ehsx {
namespace {

bool is_in_word(unsigned char c) { return c >= 0x80 || std::isalnum(c) != 0 || c == '_'; }

// Of the word or comment that `text` starts with. A doubled quote makes two words, which will do.
std::size_t first_length(std::string_view text) {
  const auto through = [&](std::string_view end, std::size_t from) {
    const std::size_t found = text.find(end, from);
    return found == std::string_view::npos ? text.size() : found + end.size();
  };
  if (text.starts_with("--")) return through("\n", 2);
  if (text.starts_with("/*")) return through("*/", 2);
  if (text[0] == '\'' || text[0] == '"' || text[0] == '`') return through(text.substr(0, 1), 1);
  if (text[0] == '[') return through("]", 1);
  if (text.size() > 1 && text[1] == '=' && std::string_view("=<>!").contains(text[0])) return 2;
  return std::max<std::size_t>(
      1, static_cast<std::size_t>(std::ranges::find_if_not(text, is_in_word) - text.begin()));
}

}  // namespace

SqlWords::SqlWords(std::string_view sql) {
  for (std::size_t at = 0; at < sql.size();) {
    std::string_view word = sql.substr(at, first_length(sql.substr(at)));
    at += word.size();
    if (trim(word).empty() || word.starts_with("--") || word.starts_with("/*") || word == ";")
      continue;
    length_ = at;
    if (word == "." && !words_.empty()) {
      words_.pop_back();
      continue;
    }
    if (word[0] == '"' || word[0] == '`' || word[0] == '[') word = word.substr(1, word.size() - 2);
    words_.push_back(in_small_letters(word == "==" ? "=" : word));
  }
}

std::string_view SqlWords::operator[](std::ptrdiff_t place) const {
  return place < 0 || place >= size() ? std::string_view()
                                      : words_[static_cast<std::size_t>(place)];
}

bool SqlWords::is_one_of(std::ptrdiff_t place,
                         std::initializer_list<std::string_view> words) const {
  return std::ranges::contains(words, (*this)[place]);
}

std::ptrdiff_t SqlWords::closing_bracket(std::ptrdiff_t place) const {
  for (int depth = 0; place < size(); ++place) {
    if ((*this)[place] == "(") ++depth;
    if ((*this)[place] == ")" && --depth == 0) break;
  }
  return place;
}

bool SqlWords::has(std::string_view word) const {
  return std::ranges::contains(words_, in_small_letters(word));
}

}  // namespace ehsx
