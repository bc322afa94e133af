// A selection, checked and ready to narrow keys.
#pragma once

#include <string>
#include <vector>

#include "bo/reads.hpp"
#include "ehsx/data_source.hpp"
#include "extractors/column_filter.hpp"
#include "extractors/conditions.hpp"
#include "store/store_reader.hpp"

namespace ehsx {

// Immutable once it is shared, so all threads use one.
class Filter {
 public:
  // An unknown field or a bad value is an Error. `source` must outlive it.
  Filter(const Selection& selection, const DataSource& source, const Model& model);
  // Lets only incidents at these locations through, besides.
  void limit_to(const Field& location_id, const std::vector<std::string>& locations);

  bool empty() const { return fields_.empty() && !locations_; }
  // Of the model, and the generic columns.
  const std::vector<const Field*>& fields() const { return fields_; }
  const Reads& reads() const { return reads_; }
  // Sorted, with every value in its field's type: equal for selections that say the same.
  const std::vector<std::string>& lines() const { return lines_; }

  // The lines on a generic DataSource's own columns.
  bool tests_own_columns() const { return generic_ != nullptr; }
  // For SQLite.
  Condition own_condition() const;

  // The keys among `ranges` that the selection chooses.
  KeyRanges narrow(StoreReader& store, KeyRanges ranges) const;

 private:
  LinesByField lines_on(const Node* node) const;
  KeyRanges narrow_by(StoreReader& store, const Node& node, const Condition& condition,
                      const KeyRanges& ranges) const;
  std::optional<KeyRanges> narrow_in_memory(StoreReader& store, const Node& node,
                                            KeyRanges ranges) const;
  KeyRanges narrow_by_sql(StoreReader& store, const Node& node, KeyRanges ranges) const;
  KeyRanges narrow_by_own_columns(StoreReader& store, const KeyRanges& ranges) const;

  LinesByField by_field_;
  std::vector<std::pair<const Field*, ColumnFilter>> in_memory_;  // those lines, and the locations
  std::vector<const Field*> fields_;
  Reads reads_;
  std::vector<std::string> lines_;
  std::optional<std::vector<std::string>> locations_;
  std::shared_ptr<const GenericRows> generic_;  // if its columns are tested
};

}  // namespace ehsx
