#include "db/postgres/parameters.hpp"

#include <algorithm>
#include <charconv>

#include "db/sql_tokens.hpp"

namespace ehsx {

Parameters::Parameters(std::string_view sql) {
  for (std::size_t highest = 0; !sql.empty();) {
    if (const SqlToken token = take_postgres_token(sql); token.text != "?") {
      texts_.back() += token.text;
      continue;
    }
    std::size_t number = highest + 1;
    sql = {std::from_chars(sql.begin(), sql.end(), number).ptr, sql.end()};
    highest = std::max(highest, number);
    arguments_.push_back(number - 1);
    texts_.emplace_back();
  }
}

std::string Parameters::with(const std::function<std::string(std::size_t)>& format) const {
  std::string sql = texts_.front();
  for (std::size_t index = 0; index < arguments_.size(); ++index)
    sql.append(format(index)).append(texts_[index + 1]);
  return sql;
}

}  // namespace ehsx
