#include "import/draft/file_sections.hpp"

#include <algorithm>

#include "base/fail.hpp"
#include "base/text.hpp"
#include "base/toml_reader.hpp"
#include "import/draft/hours_columns.hpp"
#include "import/spellings.hpp"
#include "import/words.hpp"

namespace ehsx {
namespace {

// What follows "Establishment name" or "Site:".
std::optional<std::string> site_in_title(std::string title) {
  std::ranges::replace(title, ':', '\t');
  const std::vector<std::string> cells = split(title, "\t");
  for (const auto& [label, value] : cells | std::views::pairwise) {
    if (name_score({label, label}, "header.incident.location_id") > 100 &&
        !mentions("total.all", value))
      return value;
  }
  return std::nullopt;
}

}  // namespace

void FileSections::guess(const std::string& table, std::initializer_list<const char*> nodes) {
  std::vector<const Node*> found;
  for (const char* name : nodes) found.push_back(Model::standard().find_table(name));
  guesses = guess_fields(sample, table, found, used);
  if (table == "location" || column_for(guesses, found[0]->name + ".location_id") != nullptr)
    return;
  if (const SampledColumn* site = best_named(spare_columns(), "header.site_otherwise"))
    guesses.push_back({{found[0]->name, "location_id"}, site});
}

SampledColumns FileSections::spare_columns() const {
  SampledColumns spare;
  for (const SampledColumn& column : sample.columns) {
    if (!used.contains(&column) && !std::ranges::contains(guesses, &column, &FieldGuess::column))
      spare.push_back(&column);
  }
  return spare;
}

std::string FileSections::use(const SampledColumns& columns) {
  used.insert(columns.begin(), columns.end());
  return columns_text({std::from_range, std::views::transform(columns, &SampledColumn::name)});
}

const SampledColumn* FileSections::part_of_date(const std::string& part) const {
  const auto [lowest, highest] =
      part == "year" ? std::pair(1900, 2100) : std::pair(1, part == "month" ? 12 : 31);
  const auto fits = [&](const std::string& cell) {
    const Key number = std::get<Key>(
        parse_value(Type::Integer, cell).value_or(Key{part == "month" ? month_named(cell) : 0}));
    return number >= lowest && number <= highest;
  };
  const SampledColumn* best = nullptr;
  for (int best_score = 0; const SampledColumn& column : sample.columns) {
    const int score = name_score(column, "header.date." + part);
    // The import names a cell that does not fit, which helps more than a draft of another kind.
    if (score > best_score && column.share(fits) > 0.7)
      std::tie(best_score, best) = std::pair(score, &column);
  }
  return best;
}

const SampledColumn* FileSections::spare_date() const {
  const auto found = std::ranges::find_if(sample.columns, [&](const SampledColumn& column) {
    return column.filled * 2 > sample.rows && !column.reads_as(Type::Real) &&
           column.reads_as(Type::Date) && !column.seems_personal() &&
           !std::ranges::contains(guesses, &column, &FieldGuess::column);
  });
  return found == sample.columns.end() ? nullptr : &*found;
}

std::string FileSections::site_lines() const {
  const std::set sheets(std::from_range, sample.sheet_names.cells);
  const auto is_no_site = [](const std::string& name) {
    return name.find_first_of("0123456789") != std::string::npos || month_named(name) != 0 ||
           !worker_type_in(name).empty();
  };
  if (sheets.size() > 1 && std::ranges::none_of(sheets, is_no_site))
    return draft_question("is each sheet a site? No column has one.") +
           "location_id = \"@sheet\"\n";
  if (const auto site = site_in_title(sample.first.title))
    return fmt::format(
        "location_id = {{ value = {} }}  # from the title, so for this site's files only\n",
        toml_text(*site));
  return draft_question(
      R"(which is the site? Write location_id = "Column", or "@sheet" for the sheet's name, or { value = "Site" } if there is only one.)");
}

std::string FileSections::contractor_lines() {
  SampledColumns columns = spare_columns();
  if (const SampledColumn* firm = column_for(guesses, "incident.organisation"))
    columns.push_back(firm);
  // Beside hours, a number of contractors is a headcount.
  std::erase_if(columns, [&](const SampledColumn* each) {
    return each->filled == 0 || (!has_incidents && each->has_numbers());
  });
  const SampledColumn* const contractor = best_named(columns, "header.is_contractor");
  if (contractor != nullptr && contractor->reads_as(Type::Boolean))
    return fmt::format("employment_type.ticks.{} = \"contractor\"\n", use({contractor}));
  if (contractor != nullptr)
    return draft_question(fmt::format(
        R"ask(is whoever has an entry in {} a contractor? All count as your own workers until you write employment_type = {{ sql = "iif([{}] IS NULL, 'employee', 'contractor')" }}.)ask",
        toml_text(contractor->name), contractor->name));
  std::erase_if(columns, [&](const SampledColumn* each) {
    return each->reads_as(Type::Boolean) ||
           (each->values.size() == 1 && each->filled * 2 > sample.rows);
  });
  const SampledColumn* const firm = best_named(columns, "header.employer");
  if (firm == nullptr) return {};
  return draft_question(fmt::format(
      R"ask(are some of the firms in {} contractors? All count as your own workers until you write employment_type = {{ sql = "iif([{}] NOT IN ('Your firm'), 'contractor', 'employee')" }}.)ask",
      toml_text(firm->name), firm->name));
}

std::optional<FileSections> location_sections(const FileSample& sample) {
  FileSections draft(sample);
  draft.guess("location", {"location"});
  const SampledColumn* const id = column_for(draft.guesses, "location.location_id");
  const bool says_more = column_for(draft.guesses, "location.parent_id") != nullptr ||
                         (id != nullptr && id->snake_names[0] != "id" &&
                          column_for(draft.guesses, "location.name") != nullptr);
  if (id == nullptr || !says_more || has_repeats({id}) || draft.spare_date() != nullptr ||
      draft.part_of_date("year") != nullptr)
    return std::nullopt;
  draft.text = "\n[location]\n" + mapping_lines(draft.guesses, "location");
  return draft;
}

}  // namespace ehsx
