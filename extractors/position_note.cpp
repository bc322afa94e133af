#include "extractors/position_note.hpp"

#include <algorithm>

#include "base/fail.hpp"
#include "base/hash.hpp"
#include "base/json_list.hpp"
#include "base/text.hpp"
#include "changedoc/log.hpp"

namespace ehsx {
namespace {

constexpr const char* options_key = "*";

std::string digest_of_options(const ExtractOptions& options) {
  std::vector<std::string> lines = options.fields;
  if (lines.empty()) lines.emplace_back("*");
  for (const SelectOption& line : options.select) lines.push_back(to_string(line));
  std::ranges::sort(lines);
  return short_digest(list_text(lines));
}

}  // namespace

PositionNote::PositionNote(const ExtractOptions& options) : options_(digest_of_options(options)) {
  if (!options.since) return;
  const std::string& token = options.since->token;
  const std::size_t start = token.find(position_suffix);
  if (start == std::string::npos) return;
  for (const std::string& entry : split(token.substr(start + 1), ",")) {
    const std::vector<std::string> parts = split(entry, "=");
    if (parts.size() != 2) fail(ErrorCode::Usage, "{} is not a position", shown(token));
    earlier_[parts[0]] = parts[1];
  }
}

void PositionNote::add(const DataSource& source) {
  const auto differs = [&](const std::string& key, const std::string& digest) {
    now_[key] = digest;
    return earlier_.contains(key) && earlier_[key] != digest;
  };
  if (differs(options_key, options_))
    throw InitNeeded("the position is from a run with another selection or other fields");
  if (differs(source.name, short_digest(source.version)))
    throw MeaningChanged(fmt::format("the position is from another version of {}", source.name));
}

Position PositionNote::added_to(Position position) const {
  if (now_.empty()) return position;
  position.token += position_suffix;
  position.token +=
      join(now_, ",", [](const auto& each) { return each.first + '=' + each.second; });
  return position;
}

}  // namespace ehsx
