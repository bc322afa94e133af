// A query's text as its words, for what SQLite does not tell.
#pragma once

#include <cstddef>
#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

namespace ehsx {

// In lower case, without comments and without the quotes of names or the table before a column.
// A text keeps its quotes, and any other sign is a word of its own.
class SqlWords {
 public:
  explicit SqlWords(std::string_view sql);

  // Empty outside the query.
  std::string_view operator[](std::ptrdiff_t index) const;
  std::ptrdiff_t size() const { return std::ssize(words_); }
  bool has(std::string_view word) const;
  bool is_one_of(std::ptrdiff_t index, std::initializer_list<std::string_view> words) const;
  // The index of the one that matches the bracket at `index`, or else size().
  std::ptrdiff_t closing_bracket(std::ptrdiff_t index) const;

  // Of `sql` up to its last word that is not a semicolon.
  std::size_t length() const { return length_; }

 private:
  std::vector<std::string> words_;
  std::size_t length_ = 0;
};

}  // namespace ehsx
