// What an edit on the error stack means for the OSHA cases, which were worked out before it.
#pragma once

#include <string>
#include <vector>

#include "warehouse/dso.hpp"

namespace ehsx {

// Whether this edit of a field, such as "person.treatment", could make, end or move a case.
bool decides_cases(const std::string& path, const Value& before, const Value& after);
[[noreturn]] void refuse_for_cases(const std::string& path);

struct CaseEdit {
  Key person;
  std::string field;
  Value value;
};

// What must change in the held rows of DS12, now that the held row `node_key` has `value` in the
// field `path`. An Error if the case is loaded already, and so out of reach.
std::vector<CaseEdit> edits_of_case(SqliteConnection& warehouse, const std::vector<Dso>& dsos,
                                    Key root_key, Key node_key, const std::string& path,
                                    const Value& value);

}  // namespace ehsx
