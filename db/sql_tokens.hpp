// Cutting SQL into tokens, for what a database does not tell.
#pragma once

#include <string>
#include <string_view>

namespace ehsx {

struct SqlToken {
  enum class Kind { Space, Comment, Word, QuotedName, Text, Sign };

  Kind kind;
  std::string_view text;  // as it is written

  // Of a QuotedName.
  std::string without_quotes() const;
};

// Each removes the first token from `sql`, which must not be empty. A number is a Word.
SqlToken take_sqlite_token(std::string_view& sql);
SqlToken take_postgres_token(std::string_view& sql);
using TakeToken = SqlToken (*)(std::string_view& sql);

}  // namespace ehsx
