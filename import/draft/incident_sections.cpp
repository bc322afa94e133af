// The draft for a file of incidents.
#include <algorithm>

#include "base/fail.hpp"
#include "base/toml_reader.hpp"
#include "import/draft/case_columns.hpp"
#include "import/draft/file_sections.hpp"
#include "import/words.hpp"

namespace ehsx {
namespace {

class IncidentDraft : public FileSections {
 public:
  using FileSections::FileSections;

  void write() {
    has_incidents = true;
    const TickColumns ticks = tick_columns(sample);
    // A tick for "days away" is no number of days. One for a death is also the field `fatality`.
    for (const auto& [column, case_class] : ticks) {
      if (case_class != "fatality") used.insert(column);
    }
    guess("incident", {"incident", "person", "injury"});
    prefer_recordable(guesses);
    const auto [ticked_class, used_ticks] = class_from_ticks(ticks, guesses);
    used = {std::from_range, used_ticks | std::views::keys};

    std::string own_lines = date_lines();
    const std::string first_lines = key_lines();
    if (column_for(guesses, "incident.location_id") == nullptr) own_lines += site_lines();
    text = '\n' + question_on_kind() + "[incident]\n" + first_lines +
           mapping_lines(guesses, "incident") + own_lines + category_line(used_ticks);

    const std::string persons =
        mapping_lines(guesses, "person") +
        (column_for(guesses, "person.employment_type") == nullptr ? contractor_lines() : "") +
        ticked_class;
    const std::string injuries = mapping_lines(guesses, "injury");
    text += '\n' + (ticked_class.empty() ? question_on_cases(guesses) : "") +
            question_on_absences(spare_columns(), ticks, used_ticks, guesses);
    if (!persons.empty() || !injuries.empty()) text += "[[person]]\n" + persons;
    if (!injuries.empty()) text += "\n[[person.injury]]\n" + injuries;
  }

 private:
  // A table of hours or of monthly counts has a text for its site or its month, and few others.
  std::string question_on_kind() const {
    const auto numbers = std::ranges::count_if(sample.columns, &SampledColumn::has_numbers);
    const auto texts = std::ranges::count_if(sample.columns, [](const SampledColumn& column) {
      return !column.reads_as(Type::Real) && !column.reads_as(Type::Date);
    });
    const auto tells_of_one_event = [&](const char* path) {
      return column_for(guesses, path) != nullptr;
    };
    if (texts > 2 || numbers <= texts ||
        std::ranges::any_of(std::array{"person.class", "person.recordable", "person.name",
                                       "incident.title", "incident.description"},
                            tells_of_one_event))
      return {};
    return draft_question(
        "is each row one incident? The file is mostly numbers. If they are hours, give it a column "
        "Month with cells like Jan-25, name the others like Hours, and draft it again.");
  }

  std::string date_lines() {
    for (const char* path : {"incident.occurred_on", "incident.reported_on"}) {
      if (const SampledColumn* column = column_for(guesses, path)) facts_.push_back(column);
    }
    if (column_for(guesses, "incident.occurred_on") != nullptr) return {};
    const SampledColumns parts{part_of_date("year"), part_of_date("month"), part_of_date("day")};
    if (!std::ranges::contains(parts, nullptr)) {
      facts_.append_range(parts);
      return "occurred_on = " + use(parts) + '\n';
    }
    const SampledColumn* const date = spare_date();
    if (date == nullptr)
      return draft_question(
          R"(which column has the day on which it happened? Write occurred_on = "Column". A file of hours is known by a column for the month, and one for the hours.)");
    facts_.push_back(date);
    dates.push_back(date);
    return draft_question(
               fmt::format("is {} the day on which it happened? No other date was found.",
                           toml_text(date->name))) +
           "occurred_on = " + use({date}) + '\n';
  }

  std::string key_lines() {
    key_ = guess_key(sample, spare_columns(), facts_, part_of_date("year"));
    if (key_.empty()) return lines_without_a_number();
    std::string line = "incident_id = " + use(key_) + '\n';
    if (has_continued_rows()) filled_down = {key_.back()->name};
    if (filled_down.empty() && !has_repeats(key_)) return line;
    // What differs between an incident's rows is no field of the incident.
    std::erase_if(guesses, [&](const FieldGuess& each) {
      return each.target.node == "incident" && !std::ranges::contains(facts_, each.column) &&
             each.target.name != "location_id" && !depends_on(*each.column, key_);
    });
    return line + (column_for(guesses, "person.name") != nullptr
                       ? "# An incident has a row for each of its persons.\n"
                       : "repeats = true  # an incident may have several rows\n");
  }

  // The ID is hashed, since it goes into every extract and a name must not.
  std::string lines_without_a_number() {
    const auto is_key = [&](const SampledColumns& key) {
      return std::ranges::all_of(key,
                                 [&](const SampledColumn* each) {
                                   return each != nullptr && each->filled == sample.rows;
                                 }) &&
             !has_repeats(key);
    };
    const SampledColumn* const sent = best_named(spare_columns(), "header.sent_at");
    const auto has_a_time = [](const std::string& text) { return text.contains(':'); };
    if (is_key({sent}) && sent->share(has_a_time) == 1)
      return "incident_id = " + use({sent}) + '\n';
    const SampledColumn* const date = column_for(guesses, "incident.occurred_on");
    for (const char* path : {"person.name", "incident.title", "incident.description"}) {
      const SampledColumns key{column_for(guesses, path), date};
      if (is_key(key))
        return draft_comment(
                   fmt::format("No column numbers the incidents, so these tell them apart. Import "
                               "with {}, or a row in which one is corrected may count twice.",
                               option("snapshot"))) +
               fmt::format("incident_id = {{ column = {}, hash = true }}\n", use(key));
    }
    return draft_question(
        R"(which column tells the incidents apart? Write incident_id = "Column", or join several: ["Year", "Number"]. If there is none, add a column that numbers them.)");
  }

  // A further person of an incident may have neither its number nor its date.
  bool has_continued_rows() const {
    const auto lacks_date = [&](std::size_t row) {
      return !facts_.empty() && facts_[0]->cells[row].empty();
    };
    auto nameless = std::views::iota(0UZ, sample.rows) | std::views::filter([&](std::size_t row) {
                      return key_.back()->cells[row].empty();
                    });
    return !nameless.empty() && std::ranges::all_of(nameless, lacks_date);
  }

  std::string category_line(const TickColumns& ticks) const {
    if (column_for(guesses, "incident.category") != nullptr || !filled_down.empty()) return {};
    for (const auto& [column, case_class] : ticks) {
      if (case_class == "near_miss")
        return fmt::format("category.ticks.{} = \"near_miss\"\n", toml_text(column->name));
    }
    const SampledColumn* const column = column_for(guesses, "person.class");
    if (column == nullptr) return {};
    const auto category_of = [](const std::string& cell) {
      return what_class_says(class_meant_by(cell), "category");
    };
    const bool tells = column->share([&](const std::string& cell) {
      return category_of(cell) != "incident";
    }) > 0 && column->share([](const std::string& cell) { return class_meant_by(cell).empty(); }) ==
                           0;
    return tells && (key_.empty() || !has_repeats(key_))
               ? "class = " + toml_text(column->name) + "  # tells near misses from incidents\n"
               : "";
  }

  SampledColumns facts_;  // in which all rows of an incident agree
  SampledColumns key_;
};

}  // namespace

FileSections incident_sections(const FileSample& sample) {
  IncidentDraft draft(sample);
  draft.write();
  return draft;
}

}  // namespace ehsx
