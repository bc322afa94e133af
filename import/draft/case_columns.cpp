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
                                    "medical_treatment", "other_recordable", "first_aid"};

// A column of days is none, even while it has only 0 and 1, or nothing.
bool holds_ticks(const SampledColumn& column) {
  const auto is_a_number = [](const std::string& text) {
    return parse_value(Type::Real, text).has_value();
  };
  const bool may_count_days =
      column.filled == 0 ? column.snake_names[1].ends_with("days")
                         : column.snake_names[1].contains("day") && column.share(is_a_number) > 0;
  return !may_count_days && column.share([&](const std::string& text) {
    return is_a_number(text) ? text != "0" && text != "1" : !read_tick(text);
  }) <= 0.1;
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
    return class_meant_by(text).empty() ||
           !what_class_says(class_meant_by(text), "outcome").empty();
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
  const SampledColumn* const recordable = column_for(guesses, "person.recordable");
  const auto says_who_is_a_case = [](const auto& tick) {
    return tick.second != "fatality" && tick.second != "first_aid";
  };
  if (recordable == nullptr && std::ranges::none_of(ticks, says_who_is_a_case)) return {};
  TickColumns all = ticks;
  for (const auto& [path, case_class] : {std::pair{"person.fatality", "fatality"},
                                         {"person.days_away", "lost_time"},
                                         {"person.days_restricted", "restricted_work"},
                                         {"person.recordable", "other_recordable"}}) {
    const SampledColumn* const column = column_for(guesses, path);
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
  return {draft_comment(fmt::format(
              "The first of these columns that says yes, or has a number above 0, gives the {}.",
              field)) +
              join(all, "", line_of),
          all};
}

std::string question_on_cases(const std::vector<FieldGuess>& guesses) {
  for (const char* path :
       {"person.class", "person.recordable", "person.outcome", "person.work_related"}) {
    if (column_for(guesses, path) != nullptr) return {};
  }
  return draft_question(
      R"(which column says who is a recordable case? Until one does, the rates count no case. Below [[person]], write class = "Column" if it has words such as LTI or first aid. For a column with ticks, or yes and no, write class.ticks."Column" = "lost_time" or "other_recordable".)");
}

}  // namespace ehsx
