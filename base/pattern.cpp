#include "base/pattern.hpp"

#include "base/fail.hpp"
#include "base/text.hpp"

namespace ehsx {
namespace {

constexpr wchar_t any_run = 0x110000;
constexpr wchar_t any_one = 0x110001;
constexpr std::size_t longest_pattern = 1000;

}  // namespace

Pattern::Pattern(std::string_view pattern) {
  const std::wstring folded = fold_case(pattern);
  if (folded.size() > longest_pattern) {
    fail(ErrorCode::LimitReached, "pattern {} has over {} characters", shown(pattern),
         longest_pattern);
  }
  for (std::size_t i = 0; i < folded.size(); ++i) {
    if (folded[i] == L'#') {
      if (++i == folded.size()) {
        fail(ErrorCode::Usage, "pattern {} ends in the escape #; write ## for a #", shown(pattern));
      }
      steps_ += folded[i];
    } else if (folded[i] == L'*') {
      steps_ += any_run;
    } else {
      steps_ += folded[i] == L'+' ? any_one : folded[i];
    }
  }
}

std::string Pattern::as_regex() const {
  const auto escaped = [](wchar_t c) { return fmt::format("\\U{:08x}", static_cast<unsigned>(c)); };
  const auto format = [&](wchar_t step) -> std::string {
    if (step == any_run || step == any_one) return step == any_run ? ".*" : ".";
    return '[' + join(letters_folding_to(step), "", escaped) + ']';
  };
  return '^' + join(steps_, "", format) + '$';
}

// On a mismatch only the latest `*` need take one more character, so this never goes exponential.
bool Pattern::matches(std::string_view text) const {
  const std::wstring folded = fold_case(text);
  std::size_t step = 0;
  std::size_t after_star = std::wstring::npos;
  std::size_t star_took_up_to = 0;
  for (std::size_t at = 0; at < folded.size();) {
    if (step < steps_.size() && steps_[step] == any_run) {
      after_star = ++step;
      star_took_up_to = at;
    } else if (step < steps_.size() && (steps_[step] == any_one || steps_[step] == folded[at])) {
      ++step;
      ++at;
    } else if (after_star != std::wstring::npos) {
      step = after_star;
      at = ++star_took_up_to;
    } else {
      return false;
    }
  }
  return steps_.find_first_not_of(any_run, step) == std::wstring::npos;
}

}  // namespace ehsx
