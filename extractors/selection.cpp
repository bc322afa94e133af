// Selections to and from text.
#include "ehsx/selection.hpp"

#include <algorithm>
#include <array>
#include <iomanip>
#include <optional>
#include <set>
#include <sstream>

#include "base/fail.hpp"
#include "base/text.hpp"

namespace ehsx {
namespace {

constexpr std::array sign_names{"I", "E"};
constexpr std::array option_names{"EQ", "NE", "GT", "GE", "LT", "LE", "BT", "NB", "CP", "NP"};

struct Comparison {
  std::string_view symbol;
  Option option;
  Option opposite;
};
constexpr std::array<Comparison, 4> comparisons{{{">=", Option::GE, Option::LT},
                                                 {"<=", Option::LE, Option::GT},
                                                 {">", Option::GT, Option::LE},
                                                 {"<", Option::LT, Option::GE}}};

[[noreturn]] void fail_to_read(std::string_view line, std::string_view cause) {
  fail(ErrorCode::Usage,
       "selection {}: {}; write FIELD=VALUE, FIELD!=VALUE, FIELD=LOW..HIGH, FIELD>=VALUE or"
       " 'FIELD SIGN OPTION LOW [HIGH]'",
       shown(line), cause);
}

template <class Enum, class Names>
Enum keyword(const Names& names, const std::string& word, std::string_view line) {
  const auto found = std::ranges::find(names, fold_case(word), fold_case);
  if (found == names.end()) {
    fail_to_read(line, fmt::format("{} is none of {}", shown(word), join(names)));
  }
  return static_cast<Enum>(found - names.begin());
}

SelectOption parse_long_form(const std::string& line) {
  std::istringstream text(line);
  std::vector<std::string> words;
  for (std::string word; !(text >> std::ws).eof();) {
    if (!(text >> std::quoted(word))) fail_to_read(line, "a quote is not closed");
    words.push_back(word);
  }
  if (words.size() < 4) fail_to_read(line, "it is incomplete");
  if (words.size() > 5) fail_to_read(line, "a value with spaces needs double quotes");
  return {.field = words[0],
          .sign = keyword<Sign>(sign_names, words[1], line),
          .option = keyword<Option>(option_names, words[2], line),
          .low = words[3],
          .high = words.size() == 5 ? Value(words[4]) : Value()};
}

SelectOption parse_equality(std::string field, Sign sign, std::string_view value) {
  SelectOption line{.field = std::move(field), .sign = sign, .low = std::string(value)};
  const std::size_t dots = value.find("..");
  if (value.contains('*')) {
    line.option = Option::CP;
  } else if (dots != std::string_view::npos && !value.contains("...")) {
    line.option = Option::BT;
    line.low = std::string(trim(value.substr(0, dots)));
    line.high = std::string(trim(value.substr(dots + 2)));
  }
  return line;
}

}  // namespace

Selection parse_selection(const std::vector<std::string>& lines) {
  Selection selection;
  std::vector<std::pair<SelectOption, Option>> bounds;  // each with its opposite
  for (const std::string& line : lines) {
    const std::string_view text = trim(line);
    const std::size_t end = std::min(text.find_first_of(" \t=!<>"), text.size());
    const std::string field(text.substr(0, end));
    const std::string_view rest = trim(text.substr(end));
    const auto* const comparison = std::ranges::find_if(
        comparisons, [&](const Comparison& each) { return rest.starts_with(each.symbol); });
    if (rest.starts_with("==")) fail_to_read(line, "one = is enough");
    if (rest.starts_with('=')) {
      selection.push_back(parse_equality(field, Sign::I, trim(rest.substr(1))));
    } else if (rest.starts_with("!=") || rest.starts_with("<>")) {
      selection.push_back(parse_equality(field, Sign::E, trim(rest.substr(2))));
    } else if (comparison != comparisons.end()) {
      const std::string value(trim(rest.substr(comparison->symbol.size())));
      bounds.push_back({{field, Sign::I, comparison->option, value}, comparison->opposite});
    } else {
      selection.push_back(parse_long_form(line));
    }
  }

  // I lines are ORed, but whoever writes x>=1 and x<=9 means both. So a bound on a field that has
  // an I line already excludes its opposite instead.
  std::set<std::string> included;
  const auto field_of = [](const SelectOption& line) {
    return line.field.starts_with("incident.") ? line.field.substr(line.field.find('.') + 1)
                                               : line.field;
  };
  for (const SelectOption& line : selection) {
    if (line.sign == Sign::I) included.insert(field_of(line));
  }
  std::ranges::sort(bounds, {}, [](const auto& bound) { return to_string(bound.first); });
  for (auto& [line, opposite] : bounds) {
    if (!included.insert(field_of(line)).second) {
      line.sign = Sign::E;
      line.option = opposite;
    }
    selection.push_back(line);
  }
  return selection;
}

std::string to_string(const SelectOption& line) {
  std::ostringstream text;
  text << line.field << ' ' << sign_names.at(static_cast<std::size_t>(line.sign)) << ' '
       << option_names.at(static_cast<std::size_t>(line.option)) << ' '
       << std::quoted(to_string(line.low));
  if (!is_null(line.high)) text << ' ' << std::quoted(to_string(line.high));
  return text.str();
}

}  // namespace ehsx
