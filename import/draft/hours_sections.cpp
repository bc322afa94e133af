// The draft for a file of hours.
#include <algorithm>
#include <cmath>

#include "base/fail.hpp"
#include "base/text.hpp"
#include "base/toml_reader.hpp"
#include "db/connection.hpp"
#include "import/draft/file_sections.hpp"
#include "import/readers/month_columns.hpp"
#include "import/readers/row_shape.hpp"
#include "import/spellings.hpp"
#include "import/words.hpp"
#include "store/attached/guesses.hpp"

namespace ehsx {
namespace {

// An incident may have a month and hours too, but it has far more besides.
constexpr std::size_t most_columns_of_hours = 10;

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
    return !hours_.empty() && !std::ranges::contains(month_, nullptr) &&
           sample.columns.size() <= most_columns_of_hours;
  }

  void write() {
    std::string shared =
        mapping_lines(guesses, "hours_worked") + (site_ == nullptr ? site_lines() : "");
    if (sample.lacks_year) {
      text = "\n[hours_worked]\n" + shared +
             draft_question("of which years are these months? Name the columns like Jan-25.") +
             fmt::format("month = \"{}\"\nhours = \"{}\"\n", month_column, cell_column);
      return;
    }
    if (site_ != nullptr && site_->filled < sample.rows) filled_down = {site_->name};
    shared += "month = " + use(month_) + '\n' + lines_on_rows();
    if (mentions("unit.thousands", sample.first.title))
      shared += draft_question(fmt::format(
          R"(are these thousands of hours? Then write hours = {{ sql = "number([{}]) * 1000" }}.)",
          hours_[0]->name));
    const bool has_types = column_for(guesses, "hours_worked.employment_type") != nullptr;
    for (const auto& [type, columns] : hours_by_type(has_types)) {
      text += "\n[[hours_worked]]\n" + shared + hours_lines(columns);
      if (!has_types)
        text += fmt::format(
            "employment_type = {{ value = \"{}\" }}  # or employee, temporary, contractor\n", type);
    }
  }

 private:
  // By the words in their names, as in "Contractor hours".
  std::map<std::string, SampledColumns> hours_by_type(bool has_types) {
    const auto type_in = [](const std::string& words) {
      for (const std::string& word : split(snake_name(words), "_")) {
        if (std::string type = code_meant_by("employment_type", word); !type.empty()) return type;
      }
      return std::string();
    };
    std::map<std::string, SampledColumns> by_type;
    for (const SampledColumn* column : hours_) {
      if (hours_.size() > 1 && names_a_total(column->name)) continue;
      std::string type =
          has_types
              ? ""
              : type_in(hours_.size() == 1 ? column->name + ' ' + sample.first.name : column->name);
      by_type[type.empty() ? "employee" : type].push_back(column);
    }
    return by_type;
  }

  std::string hours_lines(const SampledColumns& columns) {
    const std::string names = use(columns);
    if (columns.size() == 1) return "hours = " + names + '\n';
    const auto number = [](const SampledColumn* each) {
      return fmt::format("coalesce(number([{}]), 0)", each->name);
    };
    return draft_question(fmt::format("do {} add up to the hours that were worked?", names)) +
           fmt::format("hours = {{ sql = {} }}\n", toml_text(join(columns, " + ", number)));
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
      return !used.contains(&column) && !column.reads_as(Type::Real) && !depends_on(column, key);
    };
    const auto further = std::ranges::find_if(sample.columns, tells_rows_apart);
    if (further != sample.columns.end()) {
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
    if (!lines.contains("add_up") && has_two_words_for_a_type())
      lines += "add_up = true  # several kinds of worker count as one type\n";
    return conditions.empty() ? lines
                              : lines + "when = " + toml_text(join(conditions, " AND ")) + '\n';
  }

  const SampledColumn* site_ = nullptr;
  SampledColumns month_;
  SampledColumns hours_;
};

}  // namespace

std::optional<FileSections> hours_sections(const FileSample& sample) {
  HoursDraft draft(sample);
  if (!draft.find_columns()) return std::nullopt;
  draft.write();
  return FileSections(std::move(draft));
}

}  // namespace ehsx
