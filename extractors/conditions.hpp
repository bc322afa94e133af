// Selection lines as SQL.
#pragma once

#include <string>
#include <utility>
#include <vector>

#include "ehsx/model.hpp"
#include "ehsx/selection.hpp"
#include "store/dialects/dialect.hpp"

namespace ehsx {

using LinesByField = std::vector<std::pair<const Field*, Selection>>;

inline bool takes_range(Option option) { return option == Option::BT || option == Option::NB; }
inline bool takes_pattern(Option option) { return option == Option::CP || option == Option::NP; }

// Their values must be of their fields' types.
// In SQLite, the `retyped` columns may hold their values as another type than their fields have.
Condition condition_of(const Dialect& dialect, const LinesByField& lines,
                       const std::vector<std::string>& retyped = {});
// In an attached database. A cell that does not fit its field passes, so that the run reads the
// incident and reports it.
Condition condition_of(const StoreMapping& mapping, const LinesByField& lines);

// Whether the field's type is one that a cell of an attached database can fail to be compared as.
inline bool may_have_bad_cells(const Field& field) {
  return field.type != Type::Text && field.index >= field.node->key_count;
}

// There may be more `locations` than a statement takes arguments.
Condition is_at_one_of(const Dialect& dialect, const std::vector<std::string>& locations);

}  // namespace ehsx
