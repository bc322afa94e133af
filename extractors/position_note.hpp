// What a position remembers of the run that gave it, so that only a run of the same kind goes on
// from it. A delta with a wider selection, say, would never send what the init had left out.
#pragma once

#include <map>
#include <string>

#include "ehsx/extractor.hpp"

namespace ehsx {

class PositionNote {
 public:
  explicit PositionNote(const ExtractOptions& options);

  // Takes note of a DataSource of the run. If the run is a delta, and its position is from a run
  // with another selection, other fields or another version of `source`, it throws InitNeeded.
  void add(const DataSource& source);

  // `position` with the note. A run that has named no DataSource has nothing to note, and any
  // delta may start from its position.
  Position added_to(Position position) const;

 private:
  using Digests = std::map<std::string, std::string>;

  const std::string options_;
  // Of each DataSource's version by its name, and of the options by a name that no DataSource has.
  Digests earlier_;
  Digests now_;
};

}  // namespace ehsx
