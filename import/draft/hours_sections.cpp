// The draft for a file of hours.
#include <algorithm>
#include <cmath>

#include "base/fail.hpp"
#include "base/text.hpp"
#include "base/toml_reader.hpp"
#include "db/connection.hpp"
#include "import/draft/file_sections.hpp"
#include "import/draft/hours_columns.hpp"
#include "import/readers/month_columns.hpp"
#include "import/spellings.hpp"
#include "import/words.hpp"
#include "store/attached/guesses.hpp"

namespace ehsx {
namespace {

// An incident may have a month and hours too, but it has far more texts besides.
constexpr int max_texts_beside_hours = 9;

class HoursDraft : public FileSections {
 public:
  using FileSections::FileSections;

  bool find_columns() {
    if (sample.has_month_columns && !sample.lacks_year) {
      month_ = {&sample.columns.end()[-2]};
      hours_ = {&sample.columns.back()};
      use({month_[0], hours_[0]});
    }
    guess("hours", {"hours_worked"});
    for (const FieldGuess& each : guesses) {
      if (!sample.has_month_columns && each.target.name == "month") month_ = dates = {each.column};
      if (sample.has_month_columns || each.target.name != "hours") continue;
      hours_ = each.rivals;
      hours_.insert(hours_.begin(), each.column);
    }
    std::erase_if(guesses, [](const FieldGuess& each) {
      return each.target.name == "month" || each.target.name == "hours";
    });
    site_ = column_for(guesses, "hours_worked.location_id");
    if (sample.has_month_columns) return true;
    if (month_.empty()) month_ = {part_of_date("year"), part_of_date("month")};
    if (month_.back() == nullptr || seems_of_incidents()) return false;
    if (month_[0] == nullptr) month_.erase(month_.begin());
    use(month_);
    if (hours_.empty()) find_unnamed_hours();
    SampledColumns by_type = spare_columns();
    std::erase_if(by_type, [](const SampledColumn* each) {
      return !each->has_numbers() || worker_type_in(each->name).empty();
    });
    auto [worked, question] = worked_hours(hours_, by_type);
    std::tie(hours_, question_) = std::pair(std::move(worked), question_ + question);
    has_site_columns_ = site_ == nullptr && hours_.size() > 1 &&
                        std::ranges::none_of(hours_, [](const SampledColumn* each) {
                          return site_in(*each).empty();
                        });
    // "Dayton hours" is a site's, but "Office hours" may be a department's.
    if (has_site_columns_ && name_score(*hours_[0], "header.hours_worked.hours") > 0)
      question_ += draft_question(fmt::format("is each of {} a site? If not, change location_id.",
                                              quoted_names(hours_, ", ")));
    return !hours_.empty();
  }

  void write() {
    std::string shared = mapping_lines(guesses, "hours_worked") +
                         (site_ == nullptr && !has_site_columns_ ? site_lines() : "");
    if (sample.lacks_year) {
      text = "\n[hours_worked]\n" + shared +
             draft_question("of which years are these months? Name the columns like Jan-25.") +
             fmt::format("month = \"{}\"\nhours = \"{}\"\n", month_column, cell_column);
      return;
    }
    if (site_ != nullptr && site_->filled < sample.rows) filled_down = {site_->name};
    shared += month_lines();
    shared += lines_on_rows();
    if (mentions("unit.thousands", sample.first.title))
      shared += draft_question(fmt::format(
          R"(are these thousands of hours? Then write hours = {{ sql = "number([{}]) * 1000" }}.)",
          hours_[0]->name));
    text = question_.empty() ? "" : '\n' + question_;
    const std::string types = type_lines();
    shared += types;
    const bool has_types = column_for(guesses, "hours_worked.employment_type") != nullptr ||
                           types.starts_with("employment_type");
    for (const auto& [whose, columns] : grouped_hours(has_types)) {
      const auto& [site, type] = whose;
      // A type of worker may have a total of its own.
      const auto [parts, question] = worked_hours(columns);
      use(parts);
      text += "\n[[hours_worked]]\n" + shared + question + hours_lines(parts);
      if (!site.empty()) text += fmt::format("location_id = {{ value = {} }}\n", toml_text(site));
      if (!has_types)
        text += fmt::format(
            "employment_type = {{ value = \"{}\" }}  # or employee, temporary, contractor\n", type);
    }
  }

 private:
  bool seems_of_incidents() const {
    const auto is_text = [](const SampledColumn& column) { return !column.reads_as(Type::Real); };
    return std::ranges::count_if(sample.columns, is_text) > max_texts_beside_hours ||
           std::ranges::any_of(sample.columns, [&](const SampledColumn& column) {
             const auto is_a_class = [](const std::string& cell) {
               return !class_meant_by(cell).empty();
             };
             return is_text(column) && (name_score(column, "header.of_incidents") > 0 ||
                                        column.share(is_a_class) > 0.7);
           });
  }

  // Below a title such as "Hours worked", the columns may be named after sites or types of worker.
  void find_unnamed_hours() {
    const SampledColumns spare = spare_columns();
    const std::string title = join(
        std::array{sample.first.name, sample.first.title, sample.first.path.filename().string()},
        " ");
    const bool says_hours = std::ranges::any_of(words_of(title), [](const std::string& word) {
      return name_score({word, word}, "header.hours_worked.hours") > 0;
    });
    for (const SampledColumn* column : spare) {
      if (column->has_numbers() && name_score(*column, "header.hours.other_numbers") == 0 &&
          name_score(*column, "header.not_the_facts") == 0 && !seems_a_code(column->name))
        hours_.push_back(column);
    }
    if (says_hours) return;
    if (hours_.size() < spare.size() || hours_.size() < 2) return hours_.clear();
    question_ =
        draft_question(fmt::format("are {} hours that were worked?", quoted_names(hours_, ", ")));
  }

  // "Dayton" of "Dayton hours". Empty if the name has only words for hours and workers.
  static std::string site_in(const SampledColumn& column) {
    std::vector<std::string> words = split(column.name, " ");
    std::erase_if(words, [](const std::string& word) {
      const SampledColumn alone(word, word);
      return name_score(alone, "header.hours_worked.hours") > 0 ||
             name_score(alone, "header.hours.parts") > 0 ||
             name_score(alone, "header.hours.filler") > 0 || !worker_type_in(word).empty() ||
             words_of(word).empty();
    });
    return join(words, " ");
  }

  // By the site and the type of worker in their names, as in "Contractor hours".
  std::map<std::pair<std::string, std::string>, SampledColumns> grouped_hours(
      bool has_types) const {
    std::map<std::pair<std::string, std::string>, SampledColumns> groups;
    const bool columns_tell = std::ranges::any_of(hours_, [](const SampledColumn* each) {
      return !std::ranges::contains(std::array{"", "employee"},
                                    worker_type_in(each->snake_names[1]));
    });
    for (const SampledColumn* column : hours_) {
      const std::string type =
          worker_type_in(columns_tell ? column->snake_names[1] : sample.first.name);
      groups[{has_site_columns_ ? site_in(*column) : "",
              has_types || type.empty() ? "employee" : type}]
          .push_back(column);
    }
    return groups;
  }

  // Where neither a column nor the names of the hours give the type of worker, the sheets or a
  // column of contractors may. A mapping comes first, and a question after it.
  std::string type_lines() {
    if (column_for(guesses, "hours_worked.employment_type") != nullptr) return {};
    std::set<std::string> types;
    std::vector<std::string> entries;
    std::vector<std::string> unknown;
    for (const std::string& sheet : std::set(std::from_range, sample.sheet_names.cells)) {
      const std::string type = worker_type_in(sheet);
      if (type.empty()) unknown.push_back(toml_text(sheet));
      entries.push_back(fmt::format(R"({} = "{}")", toml_text(sheet),
                                    *types.insert(type.empty() ? "employee" : type).first));
    }
    if (types.size() > 1)
      return "employment_type = " + mapped_column(sample.sheet_names, join(entries)) + '\n' +
             (unknown.empty() ? ""
                              : draft_question(fmt::format(
                                    "has sheet {} the hours of your own workers? If not, change "
                                    "the map of employment_type.",
                                    join(unknown, " or "))));
    const auto is_of_employees = [](const auto& group) { return group.first.second == "employee"; };
    return std::ranges::all_of(grouped_hours(false), is_of_employees) ? contractor_lines() : "";
  }

  std::string month_lines() {
    const SampledColumn& months = *month_.back();
    if (month_.size() > 1 || &months != part_of_date("month"))
      return "month = " + use(month_) + '\n';
    const auto number = [](const std::string& cell) {
      return number_with_either_mark(cell).value_or(month_named(cell));
    };
    // July to June are months of two years.
    const bool is_one_year = months.share([&](const std::string& cell) {
      return number(cell) > 0 && number(cell) < number(months.cells[0]);
    }) == 0;
    if (is_one_year && !year_of_sheet(sample.first).empty())
      return "month = " + columns_text({"@year", months.name}) + '\n';
    return draft_question(
               "of which years are these months? Write them like Jan-25, or add a column Year.") +
           "month = " + use(month_) + '\n';
  }

  // A date that is neither the first nor the last of its month is that of a day, a week or a
  // payroll.
  bool has_shorter_periods() const {
    const auto may_be_a_month = [](const std::optional<DateTime>& date) {
      return date && (std::chrono::year_month_day(date->day).day() == std::chrono::day{1} ||
                      std::chrono::year_month_day(date->day + std::chrono::days{1}).day() ==
                          std::chrono::day{1});
    };
    return month_[0]->share([&](const std::string& cell) {
      const auto [first, second] = read_date(cell);
      return (first || second) && !may_be_a_month(first) && !may_be_a_month(second);
    }) > 0;
  }

  // The site whose hours are in every month those of all others together.
  std::optional<std::string> site_of_totals() const {
    if (site_ == nullptr || site_->values.size() < 3) return std::nullopt;
    std::map<std::string, std::map<std::string, double>> months;
    for (std::size_t row = 0; row < sample.rows; ++row) {
      months[join(month_, " ", [&](const SampledColumn* part) { return part->cells[row]; })]
            [site_->cells[row]] += number_with_either_mark(hours_[0]->cells[row]).value_or(0);
    }
    for (const auto& [site, rows] : site_->values) {
      const auto is_half_of_all = [&](const auto& month) {
        const double all =
            std::ranges::fold_left(month.second | std::views::values, 0.0, std::plus());
        return month.second.contains(site) && std::abs(all - 2 * month.second.at(site)) < 1;
      };
      if (std::ranges::all_of(months, is_half_of_all)) return site;
    }
    return std::nullopt;
  }

  bool has_two_words_for_a_type() const {
    const SampledColumn* const types = column_for(guesses, "hours_worked.employment_type");
    if (types == nullptr) return false;
    std::set<std::wstring> words;
    std::set<std::string> codes;
    for (const auto& [word, rows] : types->values) {
      const std::string code = code_meant_by("employment_type", word);
      if (!code.empty() && words.insert(fold_case(word)).second && !codes.insert(code).second)
        return true;
    }
    return false;
  }

  // Rows may be totals, or count something else, or be those of a site's departments.
  std::string lines_on_rows() {
    std::string lines;
    std::vector<std::string> conditions;
    if (const auto total = site_of_totals()) {
      lines += draft_question(
          fmt::format("is {} the total of the other sites? Its hours are, so `when` leaves it out.",
                      toml_text(*total)));
      conditions.push_back(fmt::format("[{}] <> {}", site_->name, sql_text(*total)));
    }
    SampledColumns key = month_;
    key.insert(key.begin(), &sample.sheet_names);
    for (const FieldGuess& each : guesses) key.insert(key.begin(), each.column);
    const auto tells_rows_apart = [&](const SampledColumn& column) {
      return !used.contains(&column) &&
             (!column.reads_as(Type::Real) || seems_a_code(column.name)) &&
             !depends_on(column, key);
    };
    const auto further = std::ranges::find_if(sample.columns, tells_rows_apart);
    if (const auto pay = rows_without_leave(spare_columns())) {
      lines += pay->question + "add_up = true\n";
      conditions.push_back(pay->condition);
    } else if (further != sample.columns.end()) {
      const auto of_hours = std::ranges::find_if(further->values, [](const auto& value) {
        return name_score({value.first, value.first}, "header.hours_worked.hours") > 0;
      });
      if (of_hours != further->values.end()) {
        conditions.push_back(fmt::format("[{}] = {}", further->name, sql_text(of_hours->first)));
        lines += draft_question(
            fmt::format("are the rows with {} in {} all the hours? `when` leaves out the others.",
                        toml_text(of_hours->first), use({&*further})));
      } else {
        lines += draft_comment(fmt::format("A site has a row for each {}, and those are added up.",
                                           toml_text(further->name))) +
                 "add_up = true\n";
      }
    }
    if (has_shorter_periods())
      lines += draft_comment(
                   "Each row counts in the month of its date, so a file must have whole months.") +
               (lines.contains("add_up") ? "" : "add_up = true\n");
    if (!lines.contains("add_up") && has_two_words_for_a_type())
      lines += "add_up = true  # several kinds of worker count as one type\n";
    return conditions.empty() ? lines
                              : lines + "when = " + toml_text(join(conditions, " AND ")) + '\n';
  }

  const SampledColumn* site_ = nullptr;
  SampledColumns month_;
  SampledColumns hours_;
  bool has_site_columns_ = false;  // each of `hours_` is named after its site
  std::string question_;
};

}  // namespace

std::optional<FileSections> hours_sections(const FileSample& sample) {
  HoursDraft draft(sample);
  if (!draft.find_columns()) return std::nullopt;
  draft.write();
  return FileSections(std::move(draft));
}

}  // namespace ehsx
