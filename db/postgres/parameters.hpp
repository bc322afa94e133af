// The `?`s of a statement, for a database that spells them otherwise.
#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace ehsx {

class Parameters {
 public:
  explicit Parameters(std::string_view sql);

  // For each `?`, the index of its argument.
  const std::vector<std::size_t>& arguments() const { return arguments_; }
  // The statement with format(0) for its first `?`, and so on.
  std::string with(const std::function<std::string(std::size_t index)>& format) const;

 private:
  std::vector<std::string> texts_{""};  // around them
  std::vector<std::size_t> arguments_;
};

}  // namespace ehsx
