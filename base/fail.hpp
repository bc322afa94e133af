// Raising errors, and the words that their messages share.
#pragma once

#include <expected>
#include <filesystem>
#include <string>
#include <string_view>
#include <utility>

#include "base/join.hpp"
#include "base/message.hpp"

namespace ehsx {

// The Error has the remedies among `args`; see message().
template <class... Args>
[[noreturn]] void fail(ErrorCode code, fmt::format_string<const Args&...> format,
                       const Args&... args) {
  Message made = message(format, args...);
  throw Error(code, made.text, std::move(made.remedies));
}

// What `call` returns, or the Error that it throws.
template <class Call>
std::expected<std::invoke_result_t<Call>, Error> attempt(Call call) {
  try {
    if constexpr (std::is_void_v<std::invoke_result_t<Call>>) {
      call();
      return {};
    } else {
      return call();
    }
  } catch (const Error& error) {
    return std::unexpected(error);
  }
}

// Reports errno: "cannot write out/DS01.csv: No space left on device".
[[noreturn]] void fail_io(std::string_view verb, const std::filesystem::path& path);

// "<cause>; init needed: <remedy>". A caller that knows a better remedy throws that with the cause.
class InitNeeded : public Error {
 public:
  explicit InitNeeded(const Message& cause, const Message& remedy = {});

  std::string cause() const { return {what(), cause_size_}; }

 private:
  std::size_t cause_size_;
};

// The store's history is whole, but the same incidents now make other rows: a definition, the
// mapping or a release has changed them.
class MeaningChanged : public InitNeeded {
 public:
  using InitNeeded::InitNeeded;
};

// Long loops call this, so that interrupt() ends them.
void throw_if_interrupted();
bool is_interrupted();

// A user's text as a message shows it: in quotes, and cut if it is long.
std::string shown(std::string_view text);

// "12,345".
std::string grouped(std::size_t count);
// "1 row", "12,345 rows".
std::string counted(std::size_t count, std::string_view thing);
inline std::string counted(std::int64_t count, std::string_view thing) {
  return counted(static_cast<std::size_t>(count), thing);
}

// The enumerator that stands where `name` does in `names`. `kind` is for the Error.
template <class Enum, class Names>
Enum named(const Names& names, std::string_view name, std::string_view kind) {
  for (std::size_t index = 0; index < names.size(); ++index) {
    if (names[index] == name) return static_cast<Enum>(index);
  }
  fail(ErrorCode::Usage, "there is no {} {}; there are {}", kind, shown(name), join(names));
}

}  // namespace ehsx
