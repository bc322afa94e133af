// Signs that the files are not what the user takes them for. Each stops the import with an Error
// that says what to do; in a dry run it is a warning.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "base/message.hpp"
#include "ehsx/import.hpp"
#include "ehsx/incident.hpp"

namespace ehsx {

// What an incident is known by, besides its ID.
struct Likeness {
  explicit Likeness(const Row& root);

  std::optional<Date> day;
  std::array<std::wstring, 2> texts;  // its title and its description, without letter case
};

class Accidents {
 public:
  Accidents(const ImportOptions& options, ImportReport& report)
      : options_(options), report_(report) {}

  // For each stored incident that the import edits.
  void note_edit(const std::string& incident_id, const Likeness& before, const Likeness& after);
  // A sheet whose numbers start again each year would overwrite the year before.
  void check_reused_ids() const;

  // A file that was cut off loses far more than a week's deletions do.
  void check_mass_delete(std::size_t gone, std::size_t had, const Node& node) const;
  // An export of the last two years loses the oldest incidents, which nobody deleted. These are the
  // days of those that a snapshot would delete, and of those that the files have.
  void check_ageing(const std::vector<Date>& gone, std::vector<Date> staying) const;

 private:
  void stop(const Message& cause) const;

  const ImportOptions& options_;
  ImportReport& report_;
  std::size_t redated_ = 0;
  bool has_another_incident_ = false;
  std::string example_;
};

}  // namespace ehsx
