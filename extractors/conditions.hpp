// Selection lines as SQL, for either engine.
#pragma once

#include <string>
#include <utility>
#include <vector>

#include "bo/connection.hpp"
#include "ehsx/model.hpp"
#include "ehsx/selection.hpp"

namespace ehsx {

// On the row `t`.
struct Condition {
  std::string sql = "TRUE";
  std::vector<Value> arguments;
};

using LinesByField = std::vector<std::pair<const Field*, Selection>>;

inline bool takes_range(Option option) { return option == Option::BT || option == Option::NB; }
inline bool takes_pattern(Option option) { return option == Option::CP || option == Option::NP; }

// Their values must be of their fields' types.
// In SQLite, the `retyped` columns may hold their values as another type than their fields have.
Condition condition_of(Engine engine, const LinesByField& lines,
                       const std::vector<std::string>& retyped = {});

// There may be more `locations` than a statement takes arguments.
Condition is_at_one_of(Engine engine, const std::vector<std::string>& locations);

}  // namespace ehsx
