// The `?`s of a statement, for a database that spells them otherwise.
#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace ehsx {

// Only for SQL of our own: it knows quotes, but no comments.
class Parameters {
 public:
  explicit Parameters(std::string_view sql);

  // For each `?`, the index of its argument.
  const std::vector<std::size_t>& arguments() const { return arguments_; }
  // The statement with spell(0) for its first `?`, and so on.
  std::string with(const std::function<std::string(std::size_t place)>& spell) const;

 private:
  std::vector<std::string> texts_{""};  // around them
  std::vector<std::size_t> arguments_;
};

}  // namespace ehsx
