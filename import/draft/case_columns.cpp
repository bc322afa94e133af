#include "import/draft/case_columns.hpp"

#include <algorithm>

#include "base/fail.hpp"
#include "base/toml_reader.hpp"
#include "import/draft/draft_text.hpp"
#include "import/spellings.hpp"
#include "import/words.hpp"

namespace ehsx {
namespace {

constexpr std::array ticked_classes{"fatality",          "lost_time",        "restricted_work",
                                    "medical_treatment", "other_recordable", "first_aid",
                                    "near_miss",         "no_injury"};

// A column of days is none, even while it has only 0 and 1, or nothing.
bool holds_ticks(const SampledColumn& column) {
  const auto is_a_number = [](const std::string& text) {
    return parse_value(Type::Real, text).has_value();
  };
  const std::string& name = column.snake_names[1];
  const bool may_count_days =
      column.filled == 0
          ? name.ends_with("days")
          : (name.contains("day") && column.share(is_a_number) > 0) ||
                std::ranges::any_of(column.values | std::views::keys, [&](const std::string& text) {
                  return is_a_number(text) && text != "0" && text != "1";
                });
  return !may_count_days &&
         column.share([](const std::string& text) { return !read_tick(text); }) <= 0.1;
}

bool is_ticked(const std::string& cell) { return read_tick(cell).value_or(false); }

// The share of the rows with a tick or a count in `column` whose class has one of `outcomes`.
// Nothing if no row has one.
std::optional<double> share_with_outcome(const SampledColumn& column, const SampledColumn& classes,
                                         std::initializer_list<std::string_view> outcomes) {
  double all = 0;
  double fitting = 0;
  for (const auto& [cell, case_class] : std::views::zip(column.cells, classes.cells)) {
    if (!is_ticked(cell)) continue;
    ++all;
    if (std::ranges::contains(outcomes, outcome_meant_by(case_class))) ++fitting;
  }
  return all == 0 ? std::nullopt : std::optional(fitting / all);
}

}  // namespace

TickColumns tick_columns(const Sample& sample) {
  TickColumns found;
  for (const std::string case_class : ticked_classes) {
    for (const SampledColumn& column : sample.columns) {
      if (name_score(column, "header.tick." + case_class) > 0 && holds_ticks(column) &&
          !std::ranges::contains(found | std::views::keys, &column))
        found.emplace_back(&column, case_class);
    }
  }
  return found;
}

TickedClass class_from_ticks(const TickColumns& ticks, const std::vector<FieldGuess>& guesses) {
  const SampledColumn* const classes = column_for(guesses, "person.class");
  const auto gives_outcome = [](const std::string& text) {
    return class_meant_by(text).empty() || !outcome_meant_by(text).empty();
  };
  const auto is_vague = [](const std::string& text) {
    return std::ranges::contains(
        std::array{"work_injury", "recordable", "hospitalised", "emergency_room"},
        class_meant_by(text));
  };
  if ((classes != nullptr &&
       (classes->share(gives_outcome) > 0 || classes->share(is_vague) == 0)) ||
      column_for(guesses, "person.outcome") != nullptr)
    return {};
  const SampledColumn* recordable = column_for(guesses, "person.recordable");
  if (recordable == nullptr && classes != nullptr && !words_for_recordable(*classes).empty())
    recordable = classes;
  const auto says_who_is_a_case = [](const auto& tick) {
    return tick.second != "fatality" && !what_class_says(tick.second, "outcome").empty();
  };
  if (recordable == nullptr && std::ranges::none_of(ticks, says_who_is_a_case)) return {};
  TickColumns all = ticks;
  for (const auto& [column, case_class] :
       {std::pair{column_for(guesses, "person.fatality"), "fatality"},
        {column_for(guesses, "person.days_away"), "lost_time"},
        {column_for(guesses, "person.days_restricted"), "restricted_work"},
        {column_for(guesses, "person.days_transferred"), "restricted_work"},
        {recordable, "other_recordable"}}) {
    if (column != nullptr && !std::ranges::contains(all | std::views::keys, column))
      all.emplace_back(column, case_class);
  }
  std::ranges::stable_sort(
      all, {}, [](const auto& tick) { return std::ranges::find(ticked_classes, tick.second); });
  const char* const field = classes == nullptr ? "class" : "outcome";
  const auto line_of = [&](const auto& tick) {
    const std::string meaning =
        classes == nullptr ? tick.second : what_class_says(tick.second, field);
    return meaning.empty()
               ? ""
               : fmt::format("{}.ticks.{} = \"{}\"\n", field, toml_text(tick.first->name), meaning);
  };
  const bool has_lesser_cases = std::ranges::any_of(
      all, [](const auto& tick) { return what_class_says(tick.second, "outcome") == "other"; });
  const std::string question =
      has_lesser_cases
          ? ""
          : draft_question(fmt::format(
                R"(which column says who is a recordable case with no days? Add it as the last, as in {}.ticks."Column" = "{}".)",
                field, classes == nullptr ? "other_recordable" : "other"));
  return {
      question +
          draft_comment(fmt::format(
              "The first of these columns that says yes, or has a number above 0, gives the {}.",
              field)) +
          join(all, "", line_of),
      all};
}

std::string question_on_cases(const std::vector<FieldGuess>& guesses) {
  const auto has = [&](const char* path) { return column_for(guesses, path) != nullptr; };
  if (has("person.class") || has("person.recordable") || has("person.outcome") ||
      (has("person.work_related") && has("person.treatment")))
    return {};
  return draft_question(
      R"(which column says who is a recordable case? Until one does, the rates count no case. Below [[person]], write class = "Column" if it has words such as LTI or first aid. For a column with ticks, or yes and no, write class.ticks."Column" = "lost_time" or "other_recordable".)");
}

std::string question_on_absences(const SampledColumns& spare, const TickColumns& ticks,
                                 const std::vector<FieldGuess>& guesses) {
  const SampledColumn* const classes = column_for(guesses, "person.class");
  const bool has_away = column_for(guesses, "person.days_away") != nullptr;
  const bool has_restricted = column_for(guesses, "person.days_restricted") != nullptr;
  std::string questions;
  SampledColumns doubtful;
  for (const SampledColumn* column : spare) {
    if (const auto tick = std::ranges::find(ticks, column, &TickColumns::value_type::first);
        tick != ticks.end()) {
      if (tick->second == "lost_time" && !has_away && classes != nullptr &&
          share_with_outcome(*column, *classes, {"days_away", "death"}).value_or(1) < 1)
        questions += draft_question(fmt::format(
            R"({0} says yes where {1} has no lost time. If it counts, take out class, and write class.ticks.{0} = "lost_time" and a line like it for each other kind of case.)",
            toml_text(column->name), toml_text(classes->name)));
      continue;
    }
    const bool has_such_a_name = column->filled > 0 &&
                                 name_score(*column, "header.of_absence") > 0 &&
                                 name_score(*column, "header.not_the_facts") == 0;
    // Days may have any name, but only such cases have them.
    const auto goes_with_cases = [&] {
      return classes != nullptr && column->reads_as(Type::Integer) &&
             share_with_outcome(*column, *classes, {"days_away", "restricted"}) > 0.9 &&
             share_with_outcome(*column, *classes, {has_away ? "restricted" : "days_away"}) > 0.0;
    };
    if (column->has_numbers()
            ? (!has_away || !has_restricted) && (has_such_a_name || goes_with_cases())
            : !has_away && has_such_a_name && column->reads_as(Type::Date))
      doubtful.push_back(column);
  }
  if (doubtful.empty()) return questions;
  return questions +
         draft_question(fmt::format(
             R"(does {} tell of an absence? It is left out. For a count, write days_away = "Column" or days_restricted = "Column" below [[person]]. For dates, add [[person.absence]] with kind = {{ value = "away" }}, first_day and last_day.)",
             quoted_names(doubtful, " or ")));
}

}  // namespace ehsx
