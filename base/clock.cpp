#include "base/clock.hpp"

#include <algorithm>
#include <array>

#include "base/fail.hpp"
#include "base/text.hpp"

namespace ehsx {
namespace {

constexpr std::array<std::pair<char, std::int64_t>, 4> units{
    {{'d', 86'400}, {'h', 3'600}, {'m', 60}, {'s', 1}}};
// A longer one is as good as this, and could reach back before the year 0.
constexpr std::chrono::seconds longest = std::chrono::years{1000};

}  // namespace

Timestamp now() {
  return std::chrono::floor<std::chrono::seconds>(std::chrono::system_clock::now());
}

std::chrono::seconds parse_duration(std::string_view text) {
  if (text == "0") return {};
  for (const auto& [letter, seconds] : units) {
    if (!text.ends_with(letter)) continue;
    const auto parsed = parse_value(Type::Integer, trim(text.substr(0, text.size() - 1)));
    const std::int64_t count = parsed ? std::get<std::int64_t>(*parsed) : -1;
    if (count >= 0)
      return std::chrono::seconds{std::min(count, longest.count() / seconds) * seconds};
  }
  fail(ErrorCode::Usage, "{} is not a length of time such as 90s, 15m, 24h or 7d", shown(text));
}

std::string format_duration(Timestamp::duration duration) {
  for (const auto& [letter, seconds] : units) {
    if (const auto count = duration / std::chrono::seconds{seconds}; count > 0)
      return fmt::format("{}{}", count, letter);
  }
  return "0s";
}

}  // namespace ehsx
