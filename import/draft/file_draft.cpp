// A first profile for a file that has none.
#include <algorithm>

#include "base/fail.hpp"
#include "base/text.hpp"
#include "base/toml_reader.hpp"
#include "ehsx/import.hpp"
#include "import/draft/draft_text.hpp"
#include "import/draft/key_guess.hpp"
#include "import/readers/month_columns.hpp"
#include "import/spellings.hpp"
#include "import/words.hpp"

namespace ehsx {
namespace {

// The first of two words if the values that can be read only one way are all read that way, or
// else the second.
template <class Read>
std::string proven_setting(const SampledColumns& columns, Read read, std::string_view key,
                           std::string_view first, std::string_view second) {
  std::set<std::string_view> proven;
  for (const SampledColumn* column : columns) {
    for (const auto& [text, count] : column->values) {
      const auto readings = read(text);
      if (readings.first.has_value() != readings.second.has_value())
        proven.insert(readings.first ? first : second);
    }
  }
  return proven.size() == 1 ? fmt::format("{} = \"{}\"\n", key, *proven.begin()) : "";
}

class FileDraft {
 public:
  explicit FileDraft(FileSample sample) : sample_(std::move(sample)) {
    if (!draft_hours() && !draft_locations()) draft_incidents();
    for (const FieldGuess& guess : guesses_) used_.insert(guess.column);
  }

  std::string text(const std::string& settings) const {
    std::vector<std::string> unused;
    std::vector<std::string> personal;
    std::string attributes;
    for (const SampledColumn& column : sample_.columns) {
      if (used_.contains(&column)) continue;
      unused.push_back(column.name);
      if (column.seems_personal()) {
        personal.push_back(toml_text(column.name));
      } else if (has_incidents_) {
        attributes += fmt::format("# {0} = {0}\n", toml_text(column.name));
      }
    }
    std::string text =
        settings + "add_unknown = true  # new sites and codes are added, and named\n" +
        spelling_settings() + list_setting("null", {std::from_range, sample_.null_words});
    if (sample_.has_footers && sample_.first.kind == Sheet::Kind::Csv)
      text += "skip_footers = true\n";
    if (!sample_.other_sheets.empty())
      text += draft_comment(fmt::format("These sheets hold something else: {}. Draft one with {}.",
                                        join(sample_.other_sheets, ", ", shown),
                                        option("sheet", "NAME")));
    text += list_setting("ignore", unused) + sections_;
    if (!personal.empty())
      text +=
          '\n' + draft_comment("These columns seem personal, and are left out: " + join(personal) +
                               ". To keep one, declare a field with personal = true in ehsx.toml, "
                               "and map it above.");
    if (!attributes.empty())
      text += '\n' +
              draft_comment(
                  "The other columns. Map one to a field above, or take its # away to keep it by "
                  "name. Attributes are "
                  "extracted by default, so leave personal data out of them.") +
              "[attribute]\n" + attributes;
    return text;
  }

 private:
  void guess(const std::string& table, std::initializer_list<const char*> nodes) {
    std::vector<const Node*> found;
    for (const char* name : nodes) found.push_back(Model::standard().find_table(name));
    guesses_ = guess_fields(sample_, table, found, used_);
  }

  const SampledColumn* best_named(const std::string& path,
                                  const std::function<bool(const SampledColumn&)>& fits) const {
    const SampledColumn* best = nullptr;
    for (int highest = 0; const SampledColumn& column : sample_.columns) {
      if (const int score = name_score(column, path); score > highest && fits(column))
        std::tie(highest, best) = std::pair(score, &column);
    }
    return best;
  }

  const SampledColumn* part_of_date(const std::string& part, int lowest, int highest) const {
    return best_named("header.date." + part, [&](const SampledColumn& column) {
      return column.share([&](const std::string& text) {
        const Value number =
            parse_value(Type::Integer, text).value_or(Key{part == "month" ? month_named(text) : 0});
        return std::get<Key>(number) >= lowest && std::get<Key>(number) <= highest;
      }) > 0.95;
    });
  }

  std::string joined(const SampledColumns& columns) {
    used_.insert(columns.begin(), columns.end());
    return columns_text({std::from_range, std::views::transform(columns, &SampledColumn::name)});
  }

  // Hours have few columns. An incident may have a month and hours too.
  bool draft_hours() {
    constexpr std::size_t most_columns = 8;
    std::string own_lines;
    if (sample_.has_month_columns && !sample_.lacks_year) {
      own_lines = "month = " + joined({&sample_.columns.end()[-2]}) +
                  "\nhours = " + joined({&sample_.columns.back()}) + '\n';
    } else if (sample_.has_month_columns) {
      own_lines = draft_question(
                      "of which year are these months? Name the columns like Jan-25, or the sheet "
                      "after its year.") +
                  fmt::format("month = \"{}\"\nhours = \"{}\"\n", month_column, cell_column);
    }
    guess("hours", {"hours_worked"});
    if (sample_.has_month_columns) {
      std::erase_if(guesses_, [](const FieldGuess& each) {
        return each.target.name == "month" || each.target.name == "hours";
      });
    } else {
      if (column_for(guesses_, "hours_worked.hours") == nullptr ||
          sample_.columns.size() > most_columns)
        return false;
      const SampledColumns month{part_of_date("year", 1900, 2100), part_of_date("month", 1, 12)};
      if (column_for(guesses_, "hours_worked.month") == nullptr) {
        if (std::ranges::contains(month, nullptr)) return false;
        own_lines = "month = " + joined(month) + '\n';
      }
    }
    if (column_for(guesses_, "hours_worked.location_id") == nullptr)
      own_lines += draft_question(
          R"(at which site were these hours worked? Write location_id = "Column", or "@sheet" for the sheet's name, or { value = "Site" }.)");
    if (column_for(guesses_, "hours_worked.employment_type") == nullptr)
      own_lines += draft_comment(
          R"(These count as the hours of employees. If they are not, write employment_type = { value = "contractor" }.)");
    sections_ = "\n[hours_worked]\n" + mapping_lines(guesses_, "hours_worked") + own_lines;
    return true;
  }

  bool draft_locations() {
    guess("location", {"location"});
    if (column_for(guesses_, "location.location_id") == nullptr ||
        column_for(guesses_, "location.parent_id") == nullptr || first_date() != nullptr)
      return false;
    sections_ = "\n[location]\n" + mapping_lines(guesses_, "location");
    return true;
  }

  const SampledColumn* first_date() const {
    const auto found = std::ranges::find_if(sample_.columns, [&](const SampledColumn& column) {
      return column.filled * 2 > sample_.rows && !column.reads_as(Type::Real) &&
             column.reads_as(Type::Date) && !column.seems_personal() &&
             !std::ranges::contains(guesses_, &column, &FieldGuess::column);
    });
    return found == sample_.columns.end() ? nullptr : &*found;
  }

  // Adds the date's columns to `facts`.
  std::string date_lines(SampledColumns& facts) {
    if (column_for(guesses_, "incident.occurred_on") != nullptr) return {};
    const SampledColumns parts{part_of_date("year", 1900, 2100), part_of_date("month", 1, 12),
                               part_of_date("day", 1, 31)};
    if (!std::ranges::contains(parts, nullptr)) {
      facts.append_range(parts);
      return "occurred_on = " + joined(parts) + '\n';
    }
    const SampledColumn* const date = first_date();
    if (date == nullptr)
      return draft_question(
          R"(which column has the day on which it happened? Write occurred_on = "Column".)");
    facts.push_back(date);
    dates_.push_back(date);
    return draft_question(
               fmt::format("is {} the day on which it happened? No other date was found.",
                           toml_text(date->name))) +
           "occurred_on = " + joined({date}) + '\n';
  }

  void draft_incidents() {
    has_incidents_ = true;
    guess("incident", {"incident", "person", "injury"});
    SampledColumns facts;
    std::string own_lines = date_lines(facts);
    for (const char* path : {"incident.occurred_on", "incident.reported_on"}) {
      if (const SampledColumn* column = column_for(guesses_, path)) facts.push_back(column);
    }
    SampledColumns candidates;
    for (const SampledColumn& column : sample_.columns) {
      if (!used_.contains(&column) &&
          !std::ranges::contains(guesses_, &column, &FieldGuess::column))
        candidates.push_back(&column);
    }
    const SampledColumns key =
        guess_key(sample_, candidates, facts, part_of_date("year", 1900, 2100));
    std::string key_lines = draft_question(
        R"(which column tells the incidents apart? Write incident_id = "Column", or join several: ["Year", "Number"].)");
    if (!key.empty()) key_lines = "incident_id = " + joined(key) + '\n';
    if (!key.empty() && has_repeats(key)) key_lines += lines_on_repeats(key, facts);

    if (column_for(guesses_, "incident.location_id") == nullptr)
      own_lines += draft_question(
          R"(which column has the site? Write location_id = "Column", or { value = "Site" } if there is only one.)");
    const SampledColumn* const case_class = column_for(guesses_, "person.class");
    if (case_class != nullptr && column_for(guesses_, "incident.category") == nullptr &&
        (key.empty() || depends_on(*case_class, key)) &&
        case_class->share([](const std::string& text) {
          return what_class_says(class_meant_by(text), "category") != "incident";
        }) > 0 &&
        case_class->share([](const std::string& text) { return class_meant_by(text).empty(); }) ==
            0)
      own_lines +=
          "class = " + toml_text(case_class->name) + "  # tells near misses from incidents\n";
    sections_ = "\n[incident]\n" + key_lines + mapping_lines(guesses_, "incident") + own_lines;

    const std::string persons = mapping_lines(guesses_, "person");
    const std::string injuries = mapping_lines(guesses_, "injury");
    sections_ += '\n' + question_on_cases(guesses_);
    if (!persons.empty() || !injuries.empty()) sections_ += "[[person]]\n" + persons;
    if (!injuries.empty()) sections_ += "\n[[person.injury]]\n" + injuries;
  }

  // What differs between an incident's rows is no field of the incident.
  std::string lines_on_repeats(const SampledColumns& key, const SampledColumns& facts) {
    std::erase_if(guesses_, [&](const FieldGuess& each) {
      return each.target.node == "incident" && !std::ranges::contains(facts, each.column) &&
             each.target.name != "location_id" && !depends_on(*each.column, key);
    });
    return column_for(guesses_, "person.name") != nullptr
               ? "# An incident has a row for each of its persons.\n"
               : "repeats = true  # an incident may have several rows\n";
  }

  // Next week's file may be too short to show these by itself. Between dots, the day comes first
  // anyway.
  std::string spelling_settings() const {
    SampledColumns dates = dates_;
    for (const FieldGuess& each : guesses_) {
      if (each.target.type == Type::Date) dates.push_back(each.column);
    }
    const auto read_unless_dotted = [](const std::string& text) {
      return text.substr(0, 3).contains('.') ? Readings<DateTime>() : read_date(text);
    };
    std::string lines =
        proven_setting(dates, read_unless_dotted, "dates", "day-first", "month-first");
    const auto is_ambiguous = [&](const std::string& text) {
      return read_unless_dotted(text).is_ambiguous();
    };
    if (lines.empty() && std::ranges::any_of(dates, [&](const SampledColumn* each) {
          return each->share(is_ambiguous) > 0;
        }))
      lines = draft_question(
          R"(is 01/02/2025 in February or in January? Write dates = "day-first" or "month-first".)");
    SampledColumns numbers;
    for (const SampledColumn& column : sample_.columns) {
      if (sample_.first.kind == Sheet::Kind::Csv && column.reads_as(Type::Real))
        numbers.push_back(&column);
    }
    const std::string mark = proven_setting(numbers, read_number, "decimal_mark", "point", "comma");
    // Where commas are between the cells, the decimal mark is a point.
    return lines + (mark.empty() && sample_.first.separator == ',' && !has_incidents_
                        ? "decimal_mark = \"point\"\n"
                        : mark);
  }

  const FileSample sample_;
  std::vector<FieldGuess> guesses_;
  std::set<const SampledColumn*> used_;
  SampledColumns dates_;  // besides those of the guesses
  bool has_incidents_ = false;
  std::string sections_;
};

}  // namespace

std::string draft_profile(const std::filesystem::path& file, const std::string& encoding,
                          const std::vector<std::string>& sheets) {
  const std::vector<Input> inputs = with_chosen_sheets(inputs_named({file}), sheets);
  if (inputs.empty())
    fail(ErrorCode::BadInput, "all sheets of {} are hidden; name one with {}", file.string(),
         option("sheet", "NAME"));
  return FileDraft(FileSample(inputs, encoding))
      .text(
          draft_comment(fmt::format(
              R"(A draft for {}. Each line says which column a field comes from: field = "Column". '{}' lists an incident's fields.)",
              printable(file.filename().string(), 80), command("sources", {"DS01"}))) +
          (encoding.empty() ? "" : "encoding = " + toml_text(encoding) + '\n') +
          list_setting("sheets", sheets));
}

}  // namespace ehsx
