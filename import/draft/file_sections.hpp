// The tables of a file's draft, for each kind of file.
#pragma once

#include "import/draft/draft_text.hpp"
#include "import/draft/key_guess.hpp"

namespace ehsx {

struct FileSections {
  explicit FileSections(const FileSample& of) : sample(of) {}

  // Sets `guesses`, from the columns that are not used yet.
  void guess(const std::string& table, std::initializer_list<const char*> nodes);
  // Those that nothing uses yet.
  SampledColumns spare_columns() const;
  // The columns as a formula. They then count as used.
  std::string use(const SampledColumns& columns);
  // `part` is "year", "month" or "day". Null if no column is just that.
  const SampledColumn* part_of_date(const std::string& part) const;
  // The first column of dates that no field has.
  const SampledColumn* spare_date() const;
  // For a file with no column of sites: the sheets' names, the title's site, or else a question.
  std::string site_lines() const;
  // For a file with no column for the type of worker: a flag for contractors, or else a question if
  // a column names firms. Empty if there is neither.
  std::string contractor_lines();

  const FileSample& sample;
  std::vector<FieldGuess> guesses;
  std::set<const SampledColumn*> used;  // besides those of the guesses
  SampledColumns dates;                 // likewise
  std::vector<std::string> filled_down;
  bool has_incidents = false;
  std::string text;
};

// These give nothing if the file holds something else.
std::optional<FileSections> hours_sections(const FileSample& sample);
std::optional<FileSections> location_sections(const FileSample& sample);
FileSections incident_sections(const FileSample& sample);

}  // namespace ehsx
