#include "import/draft/hours_columns.hpp"

#include <algorithm>
#include <cmath>

#include "base/fail.hpp"
#include "base/text.hpp"
#include "base/toml_reader.hpp"
#include "db/connection.hpp"
#include "import/draft/draft_text.hpp"
#include "import/spellings.hpp"
#include "import/words.hpp"

namespace ehsx {
namespace {

// In every row, with one of the two decimal marks, and but for rounding.
bool is_sum_of(const SampledColumn& total, const SampledColumns& parts) {
  const auto holds_with = [&](auto mark) {
    return std::ranges::all_of(std::views::iota(0UZ, total.cells.size()), [&](std::size_t row) {
      const auto number = [&](const SampledColumn* column) {
        const std::string text = (read_number(column->cells[row]).*mark).value_or("");
        return std::get<double>(parse_value(Type::Real, text).value_or(0.0));
      };
      const double sum =
          std::ranges::fold_left(parts | std::views::transform(number), 0.0, std::plus());
      return (sum > 0 || number_with_either_mark(total.cells[row]).value_or(0) == 0) &&
             std::abs(sum - number(&total)) < 2;
    });
  };
  return !parts.empty() && total.filled > 0 &&
         (holds_with(&Readings<std::string>::first) || holds_with(&Readings<std::string>::second));
}

SampledColumns all_but(SampledColumns columns, const SampledColumn* one) {
  std::erase(columns, one);
  return columns;
}

bool is_total(const SampledColumn* column) { return name_score(*column, "header.hours.total") > 0; }

bool is_leave(const SampledColumn* column) { return name_score(*column, "header.hours.leave") > 0; }

}  // namespace

WorkedHours worked_hours(const SampledColumns& all, const SampledColumns& by_type) {
  SampledColumns worked = all;
  std::erase_if(worked, is_leave);
  if (worked.size() == 1 && by_type.size() > 1 && is_sum_of(*worked[0], by_type)) return {by_type};
  for (const SampledColumn* column : worked) {
    const SampledColumns parts = all_but(worked, column);
    if (parts.size() > (is_total(column) && worker_type_in(column->name).empty() ? 0 : 1) &&
        (is_sum_of(*column, parts) || is_sum_of(*column, all_but(all, column))))
      return {parts};
  }
  // "Total employee hours" beside "Total contractor hours" is no total of those.
  const auto total = std::ranges::find_if(worked, [&](const SampledColumn* column) {
    return is_total(column) && worker_type_in(column->name).empty();
  });
  if (total == worked.end() || all.size() == 1) return {worked};
  return {{*total},
          draft_question(
              fmt::format("is {} just the hours that your own workers worked? It is not the sum of "
                          "{}, and must have neither leave nor contractors in it.",
                          toml_text((*total)->name), quoted_names(all_but(all, *total), " and ")))};
}

std::optional<WorkedRows> rows_without_leave(const SampledColumns& columns) {
  for (const SampledColumn* column : columns) {
    std::vector<std::string> leave;
    std::vector<std::string> unknown;
    const double known = column->share([&](const std::string& text) {
      const SampledColumn kind(text, text);
      const bool is_known = is_leave(&kind) || name_score(kind, "header.hours.parts") > 0;
      if (is_leave(&kind)) leave.push_back(text);
      if (!is_known) unknown.push_back(text);
      return is_known;
    });
    if (known < 0.5 || column->values.size() < 2) continue;
    return WorkedRows{
        fmt::format("coalesce([{}], '') NOT IN ({})", column->name, join(leave, ", ", sql_text)),
        unknown.empty() ? draft_comment("`when` lists the kinds of pay that are no work.")
                        : draft_question(fmt::format(
                              "were the hours of {} worked? If not, list them in `when`.",
                              join(unknown, ", ", toml_text)))};
  }
  return std::nullopt;
}

std::string worker_type_in(const std::string& name) {
  std::string found;
  const std::vector<std::string> words = words_of(name);
  for (std::size_t word = 0; word < words.size() && (found.empty() || found == "employee");
       ++word) {
    // "Labour hire" is one term.
    for (const std::size_t length : {1UZ, 2UZ}) {
      const std::string type = code_meant_by(
          "employment_type", join(words | std::views::drop(word) | std::views::take(length), " "));
      if (!type.empty()) found = type;
    }
  }
  return found;
}

std::string hours_lines(const SampledColumns& columns) {
  const auto is_a_part = [](const SampledColumn* each) {
    return !is_total(each) &&
           (name_score(*each, "header.hours.parts") > 0 || !worker_type_in(each->name).empty());
  };
  return (columns.size() == 1 || std::ranges::all_of(columns, is_a_part)
              ? ""
              : draft_question(fmt::format("do {} add up to the hours that were worked?",
                                           quoted_names(columns, " and ")))) +
         "hours = " + sum_formula(columns) + '\n';
}

}  // namespace ehsx
