// ABAP's patterns: `*` is any run, `+` one character, `#` escapes; letter case is ignored.
#pragma once

#include <string>
#include <string_view>

namespace ehsx {

class Pattern {
 public:
  explicit Pattern(std::string_view pattern);

  bool matches(std::string_view text) const;

  // For PostgreSQL. Each letter is spelt in both cases, so that no locale has a say.
  std::string as_regex() const;

 private:
  std::wstring steps_;  // characters, or the two wildcards as values that no character has
};

}  // namespace ehsx
