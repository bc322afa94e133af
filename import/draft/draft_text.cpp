#include "import/draft/draft_text.hpp"

#include <algorithm>

#include "base/fail.hpp"
#include "base/text.hpp"
#include "base/toml_reader.hpp"
#include "bo/fields.hpp"
#include "ehsx/import.hpp"
#include "import/words.hpp"

namespace ehsx {
namespace {

constexpr std::string_view question_mark = "# QUESTION: ";
constexpr std::size_t draft_width = 100;
constexpr std::size_t max_values_listed = 30;

std::string wrapped(const std::vector<std::string>& words, std::string_view first,
                    std::string_view further) {
  std::string text;
  std::string line(first);
  for (bool is_empty = true; const std::string& word : words) {
    if (!is_empty && characters_in(line) + characters_in(word) >= draft_width) {
      text += std::exchange(line, further) + '\n';
    } else if (!is_empty) {
      line += ' ';
    }
    line += word;
    is_empty = false;
  }
  return text + line + '\n';
}

std::string sql_formula(const std::string& sql) { return "{ sql = " + toml_text(sql) + " }"; }

std::string some_of(std::vector<std::string> items) {
  if (items.size() > max_values_listed) {
    const std::size_t more = items.size() - max_values_listed;
    items.resize(max_values_listed);
    items.push_back(fmt::format("and {} more", more));
  }
  return join(items);
}

std::vector<std::string> codes_in(const std::string& list) {
  if (list == "class") return case_classes();
  std::vector<std::string> codes;
  for (const CodeText& each : standard_codes()) {
    if (each.list == list) add_once(codes, each.code);
  }
  return codes;
}

std::string account_of_codes(const DraftTarget& target, const SampledColumn& column,
                             bool takes_side = false) {
  std::vector<std::string> known;
  std::vector<std::string> unknown;
  std::set<std::wstring> seen;
  for (const auto& [text, count] : column.values) {
    if (!seen.insert(fold_case(text)).second) continue;
    const std::string code = code_meant_by(target.list, takes_side ? sided_part(text).part : text);
    code.empty() ? unknown.push_back(toml_text(printable(text, 60)))
                 : known.push_back(fmt::format("{} is {}", toml_text(text), code));
  }
  std::string said = known.empty() ? "" : draft_comment(some_of(known) + '.');
  if (unknown.empty()) return said;
  if (target.list != "class" && !figures_depend_on(target.list))
    return said + draft_comment("These become codes of their own: " + some_of(unknown) + '.');
  return said +
         draft_question(fmt::format(
             R"(in {0}, what do these mean: {1}? The import waits until you say so, as in {2} = {{ column = {0}, map = {{ {3} = "..." }} }}, with one of {4}.)",
             toml_text(column.name), some_of(unknown), target.name, unknown[0],
             join(codes_in(target.list))));
}

// Of "ULM" and "Ulm", the more frequent is the site's name.
std::string site_lines(const SampledColumn& column) {
  std::map<std::wstring, std::string> usual;
  std::vector<std::string> sites;
  std::vector<std::string> respelt;
  for (const auto& [text, count] : column.values) {
    const auto [first, is_new] = usual.emplace(fold_case(text), text);
    is_new ? sites.push_back(text)
           : add_once(respelt, fmt::format("{0} = {0}", toml_text(first->second)));
  }
  return (sites.empty() ? "" : draft_comment("Sites: " + some_of(sites) + '.')) +
         "location_id = " + mapped_column(column, join(respelt)) + '\n';
}

std::string question_on_rivals(const FieldGuess& guess) {
  constexpr std::array decisive{"class", "recordable", "days_away", "days_restricted",
                                "employment_type"};
  if (guess.rivals.empty() || !std::ranges::contains(decisive, guess.target.name)) return {};
  return draft_question(fmt::format("is {} the column that counts for {}, or {}?",
                                    toml_text(guess.column->name), guess.target.name,
                                    quoted_names(guess.rivals, " or ")));
}

// "Left hand" gives the side too, unless that has a column of its own.
std::string body_part_lines(const FieldGuess& guess, const std::vector<FieldGuess>& all) {
  const bool takes_side =
      column_for(all, "injury.side") == nullptr && guess.column->share([](const std::string& text) {
        return !sided_part(text).side.empty();
      }) > 0;
  const std::string source = " = " + toml_text(guess.column->name) + '\n';
  return account_of_codes(guess.target, *guess.column, takes_side) + "body_part" + source +
         (takes_side ? "side" + source : "");
}

// For treatments on which no figure depends, so that an unknown one needs no question.
std::string treatment_lines(const SampledColumn& column) {
  std::vector<std::string> entries;
  for (const auto& [text, count] : column.values) {
    if (code_meant_by("treatment", text).empty())
      entries.push_back(fmt::format(R"({} = "{}")", toml_text(text),
                                    what_class_says(class_meant_by(text), "treatment")));
  }
  const std::string comment = draft_comment(fmt::format(
      R"(Another column says who is a case. A treatment that is mapped to "" is left empty; to keep it, write one of {}.)",
      join(codes_in("treatment"))));
  return (entries.empty() ? "" : comment) + "treatment = " + mapped_column(column, join(entries)) +
         '\n';
}

std::string line_of(const FieldGuess& guess, const std::vector<FieldGuess>& all) {
  const auto& [target, column, rivals] = guess;
  if (target.name == "location_id" && target.node != "location") return site_lines(*column);
  if (target.name == "body_part") return body_part_lines(guess, all);
  if (target.name == "treatment" && is_settled_by_recordable(*column, all))
    return treatment_lines(*column);
  if (target.name == "first_name" || target.name == "last_name") {
    const SampledColumn* const first = column_for(all, "person.first_name");
    const SampledColumn* const last = column_for(all, "person.last_name");
    if (column_for(all, "person.name") != nullptr || (last != nullptr && column != last)) return {};
    if (first == nullptr || last == nullptr)
      return fmt::format("name = {}\n", toml_text(column->name));
    return fmt::format("name = {}\n",
                       sql_formula(fmt::format("coalesce([{0}] || ' ' || [{1}], [{1}], [{0}])",
                                               first->name, last->name)));
  }
  if (target.name == "days_restricted" || target.name == "days_transferred") {
    SampledColumns days{column_for(all, "person.days_restricted"),
                        column_for(all, "person.days_transferred")};
    std::erase(days, nullptr);
    return column == days[0] ? "days_restricted = " + sum_formula(days) + '\n' : "";
  }
  // Beside "Lost time", a mere "Recordable" is any other recordable case.
  if (target.name == "class" && !words_for_recordable(*column).empty() &&
      column->share([](const std::string& text) { return !outcome_meant_by(text).empty(); }) > 0) {
    const auto entry = [](const std::string& text) {
      return toml_text(text) + R"( = "other_recordable")";
    };
    return account_of_codes(target, *column) +
           "class = " + mapped_column(*column, join(words_for_recordable(*column), ", ", entry)) +
           '\n';
  }
  const std::string flag = target.type == Type::Boolean ? flag_formula(*column) : "";
  return fmt::format("{}{} = {}\n", target.list.empty() ? "" : account_of_codes(target, *column),
                     target.name, flag.empty() ? toml_text(column->name) : flag);
}

}  // namespace

std::string draft_comment(const std::string& text) {
  return wrapped(split(printable(text, text.size() + 1), " "), "# ", "# ");
}

std::string draft_question(const std::string& text) {
  return wrapped(split(printable(text, text.size() + 1), " "), question_mark, "#   ");
}

std::vector<std::string> questions_in(const std::string& draft) {
  std::vector<std::string> questions;
  bool is_in_one = false;
  for (const std::string& line : split(draft, "\n")) {
    is_in_one = line.starts_with(question_mark) || (is_in_one && line.starts_with("#   "));
    if (line.starts_with(question_mark)) {
      questions.push_back(line.substr(question_mark.size()));
    } else if (is_in_one) {
      questions.back() += line.substr(3);
    }
  }
  return questions;
}

std::string columns_text(const std::vector<std::string>& names) {
  return names.size() == 1 ? toml_text(names[0]) : '[' + join(names, ", ", toml_text) + ']';
}

std::string mapped_column(const SampledColumn& column, const std::string& entries) {
  const std::string name = toml_text(column.name);
  return entries.empty() ? name : fmt::format("{{ column = {}, map = {{ {} }} }}", name, entries);
}

std::string sum_formula(const SampledColumns& columns) {
  const auto number = [](const SampledColumn* each) {
    return fmt::format("coalesce(number([{}]), 0)", each->name);
  };
  return columns.size() == 1 ? toml_text(columns[0]->name)
                             : sql_formula(join(columns, " + ", number));
}

std::string quoted_names(const SampledColumns& columns, std::string_view separator) {
  return join(columns, separator, [](const SampledColumn* each) { return toml_text(each->name); });
}

std::string list_setting(std::string_view key, const std::vector<std::string>& names) {
  if (names.empty()) return {};
  std::vector<std::string> items;
  items.reserve(names.size());
  for (const std::string& name : names)
    items.push_back(toml_text(name) + (&name == &names.back() ? "]" : ","));
  return wrapped(items, fmt::format("{} = [", key), "  ");
}

std::string mapping_lines(const std::vector<FieldGuess>& guesses, const std::string& node) {
  std::string lines;
  for (const FieldGuess& guess : guesses) {
    if (guess.target.node == node) lines += question_on_rivals(guess) + line_of(guess, guesses);
  }
  return lines;
}

std::string flag_formula(const SampledColumn& column) {
  const bool is_crossed =
      column.is_of_a_database && column.values.size() == 1 && column.values[0].first == "X";
  return is_crossed ? sql_formula(fmt::format("[{}] IS 'X'", column.name)) : "";
}

}  // namespace ehsx
