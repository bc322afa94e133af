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
    const auto [ticked_class, used_ticks] = class_from_ticks(ticks, guesses);
    used = {std::from_range, used_ticks | std::views::keys};

    std::string own_lines = date_lines();
    const std::string first_lines = key_lines();
    if (column_for(guesses, "incident.location_id") == nullptr) own_lines += site_lines();
    text = "\n[incident]\n" + first_lines + mapping_lines(guesses, "incident") + own_lines +
           category_line();

    const std::string persons = mapping_lines(guesses, "person") + ticked_class;
    const std::string injuries = mapping_lines(guesses, "injury");
    text += '\n' + (ticked_class.empty() ? question_on_cases(guesses) : "");
    if (!persons.empty() || !injuries.empty()) text += "[[person]]\n" + persons;
    if (!injuries.empty()) text += "\n[[person.injury]]\n" + injuries;
  }

 private:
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
          R"(which column has the day on which it happened? Write occurred_on = "Column".)");
    facts_.push_back(date);
    dates.push_back(date);
    return draft_question(
               fmt::format("is {} the day on which it happened? No other date was found.",
                           toml_text(date->name))) +
           "occurred_on = " + use({date}) + '\n';
  }

  std::string key_lines() {
    SampledColumns candidates;
    for (const SampledColumn& column : sample.columns) {
      if (!used.contains(&column) && !std::ranges::contains(guesses, &column, &FieldGuess::column))
        candidates.push_back(&column);
    }
    key_ = guess_key(sample, candidates, facts_, part_of_date("year"));
    if (key_.empty())
      return draft_question(
          R"(which column tells the incidents apart? Write incident_id = "Column", or join several: ["Year", "Number"]. If there is none, add a column that numbers them.)");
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

  std::string category_line() const {
    const SampledColumn* const column = column_for(guesses, "person.class");
    if (column == nullptr || column_for(guesses, "incident.category") != nullptr ||
        !filled_down.empty())
      return {};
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
