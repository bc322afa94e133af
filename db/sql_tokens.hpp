// Cutting SQL into tokens, for what a database does not tell.
#pragma once

#include <string>
#include <string_view>

#include "db/connection.hpp"

namespace ehsx {

struct SqlToken {
  enum class Kind { Space, Comment, Word, QuotedName, Text, Sign };

  Kind kind;
  std::string_view text;  // as it is written

  // Of a QuotedName.
  std::string without_quotes() const;
};

// Removes the first token from `sql`, which must not be empty. A number is a Word.
SqlToken take_token(std::string_view& sql, Engine engine);

}  // namespace ehsx
