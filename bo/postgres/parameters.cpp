#include "bo/postgres/parameters.hpp"

#include <algorithm>
#include <charconv>

namespace ehsx {

Parameters::Parameters(std::string_view sql) {
  char quote = 0;
  std::size_t highest = 0;
  for (const char* at = sql.begin(); at != sql.end();) {
    const char c = *at++;
    if (c == '?' && quote == 0) {
      std::size_t number = highest + 1;
      at = std::from_chars(at, sql.end(), number).ptr;
      highest = std::max(highest, number);
      arguments_.push_back(number - 1);
      texts_.emplace_back();
      continue;
    }
    texts_.back() += c;
    if (c == quote) {
      quote = 0;
    } else if (quote == 0 && (c == '\'' || c == '"')) {
      quote = c;
    }
  }
}

std::string Parameters::with(const std::function<std::string(std::size_t)>& spell) const {
  std::string sql = texts_.front();
  for (std::size_t place = 0; place < arguments_.size(); ++place)
    sql.append(spell(place)).append(texts_[place + 1]);
  return sql;
}

}  // namespace ehsx
