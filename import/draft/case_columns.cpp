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

// The class of a row, by the column of classes or else by its first tick. It is empty for a word
// that is not known, and if the file says nothing of classes.
std::string class_of_row(std::size_t row, const SampledColumn* classes, const TickColumns& ticks) {
  const std::string cell = classes == nullptr ? "" : classes->cells[row];
  const auto tick = std::ranges::find_if(
      ticks, [&](const auto& each) { return is_ticked(each.first->cells[row]); });
  if (tick != ticks.end() && outcome_meant_by(cell).empty()) return tick->second;
  if (!cell.empty()) return class_meant_by(cell);
  return classes == nullptr && ticks.empty() ? "" : "report_only";
}

// Whether `column` has small numbers, and above 0 only in rows whose class may have days.
// `lacking` is the class whose days the draft has no column for.
bool seems_to_count_days(const SampledColumn& column, const std::vector<std::string>& classes,
                         const std::string& lacking) {
  const auto is_small = [](const std::string& text) {
    return number_with_either_mark(std::string(without_remark(text))).value_or(1000) < 1000;
  };
  if (column.share(is_small) < 0.9) return false;
  const bool has_such_cases = std::ranges::contains(classes, lacking);
  const std::string possible = has_such_cases ? "with_days.stated" : "with_days.possible";
  int counts = 0;
  int fitting = 0;
  int without_count = 0;
  bool is_in_such_a_case = false;
  for (const auto& [cell, case_class] : std::views::zip(column.cells, classes)) {
    const bool may_have_days = case_class.empty() || is_among(possible, case_class);
    if (is_ticked(cell)) {
      ++counts;
      fitting += may_have_days ? 1 : 0;
      is_in_such_a_case |= case_class == lacking;
    } else if (may_have_days) {
      ++without_count;
    }
  }
  if (fitting * 10 <= counts * 9) return false;
  // An age is given for everyone who was hurt, and days only for some.
  return has_such_cases ? is_in_such_a_case : lacking == "lost_time" && without_count * 4 > counts;
}

// Whether some row has a tick in `column`, though its class is no lost time.
bool contradicts(const SampledColumn& column, const SampledColumn& classes) {
  return !std::ranges::equal(
      column.cells, classes.cells, [](const std::string& cell, const std::string& case_class) {
        const std::string outcome = is_ticked(cell) ? outcome_meant_by(case_class) : "days_away";
        return outcome == "days_away" || outcome == "death";
      });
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

void prefer_recordable(std::vector<FieldGuess>& guesses) {
  const SampledColumn* const column = column_for(guesses, "person.class");
  const auto is_unknown = [](const std::string& text) { return class_meant_by(text).empty(); };
  const auto says_more = [&](const std::string& text) {
    return !is_unknown(text) && what_class_says(class_meant_by(text), "treatment").empty();
  };
  if (column == nullptr || column_for(guesses, "person.treatment") != nullptr ||
      name_score(*column, "header.of_treatment") == 0 || column->share(is_unknown) == 0 ||
      column->share(says_more) > 0 || !is_settled_by_recordable(*column, guesses))
    return;
  *std::ranges::find(guesses, column, &FieldGuess::column) = {
      {"person", "treatment", Type::Text, "treatment"}, column};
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
                                 const TickColumns& used_ticks,
                                 const std::vector<FieldGuess>& guesses) {
  const SampledColumn* const classes = column_for(guesses, "person.class");
  const bool has_away = column_for(guesses, "person.days_away") != nullptr;
  const bool has_all_days = has_away && column_for(guesses, "person.days_restricted") != nullptr;
  std::vector<std::string> row_classes(spare.empty() ? 0 : spare[0]->cells.size());
  for (std::size_t row = 0; row < row_classes.size(); ++row)
    row_classes[row] = class_of_row(row, classes, used_ticks);
  std::string questions;
  SampledColumns doubtful;
  for (const SampledColumn* column : spare) {
    if (const auto tick = std::ranges::find(ticks, column, &TickColumns::value_type::first);
        tick != ticks.end()) {
      if (tick->second == "lost_time" && !has_away && classes != nullptr &&
          contradicts(*column, *classes))
        questions += draft_question(fmt::format(
            R"({0} says yes where {1} has no lost time. If it counts, take out class, and write class.ticks.{0} = "lost_time" and a line like it for each other kind of case.)",
            toml_text(column->name), toml_text(classes->name)));
      continue;
    }
    const bool has_such_a_name = column->filled > 0 &&
                                 name_score(*column, "header.of_absence") > 0 &&
                                 name_score(*column, "header.not_the_facts") == 0;
    const bool may_count_days =
        (has_such_a_name && column->has_numbers()) ||
        seems_to_count_days(*column, row_classes, "restricted_work") ||
        (!has_away && seems_to_count_days(*column, row_classes, "lost_time"));
    if ((may_count_days && !has_all_days) ||
        (!has_away && has_such_a_name && column->reads_as(Type::Date)))
      doubtful.push_back(column);
  }
  if (doubtful.empty()) return questions;
  return questions +
         draft_question(fmt::format(
             R"(does {} tell of an absence? It is left out. For a count, write days_away = "Column" or days_restricted = "Column" below [[person]]. For dates, add [[person.absence]] with kind = {{ value = "away" }}, first_day and last_day.)",
             quoted_names(doubtful, " or ")));
}

}  // namespace ehsx
