// A DataSource and a field list, resolved against the model.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "bo/reads.hpp"
#include "ehsx/data_source.hpp"

namespace ehsx {

// Where a field after the leading four comes from.
struct Origin {
  const Field* copied = nullptr;
  std::size_t computed = 0;  // if not copied, its place in DataSource::computed
};

struct Plan {
  // No fields, or "*" among them, stands for all that are not personal. Unknown ones are an Error.
  Plan(DataSource definition, const std::vector<std::string>& fields);

  DataSource source;
  const Node* node;
  std::shared_ptr<const Structure> structure;
  std::vector<Origin> origins;
  Reads reads;
  Reads skipped;  // what only the computed fields that were not asked for would read
};

}  // namespace ehsx
