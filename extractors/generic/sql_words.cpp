#include "extractors/generic/sql_words.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "db/sql_tokens.hpp"

namespace ehsx {

SqlWords::SqlWords(std::string_view sql) {
  using enum SqlToken::Kind;
  for (std::string_view rest = sql; !rest.empty();) {
    const SqlToken token = take_sqlite_token(rest);
    if (token.kind == Space || token.kind == Comment || token.text == ";") continue;
    length_ = sql.size() - rest.size();
    if (token.text == "." && !words_.empty()) {
      words_.pop_back();
    } else if (token.kind == QuotedName) {
      words_.push_back(ascii_lower(token.without_quotes()));
    } else {
      words_.push_back(ascii_lower(token.text == "==" ? "=" : token.text));
    }
  }
}

std::string_view SqlWords::operator[](std::ptrdiff_t index) const {
  return index < 0 || index >= size() ? std::string_view()
                                      : words_[static_cast<std::size_t>(index)];
}

bool SqlWords::is_one_of(std::ptrdiff_t index,
                         std::initializer_list<std::string_view> words) const {
  return std::ranges::contains(words, (*this)[index]);
}

std::ptrdiff_t SqlWords::closing_bracket(std::ptrdiff_t index) const {
  for (int depth = 0; index < size(); ++index) {
    if ((*this)[index] == "(") ++depth;
    if ((*this)[index] == ")" && --depth == 0) break;
  }
  return index;
}

bool SqlWords::has(std::string_view word) const {
  return std::ranges::contains(words_, ascii_lower(word));
}

}  // namespace ehsx
