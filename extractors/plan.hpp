// A DataSource, a field list and a selection, resolved against the model.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "bo/reads.hpp"
#include "changedoc/delta.hpp"
#include "ehsx/extractor.hpp"
#include "extractors/filter.hpp"
#include "extractors/offers.hpp"

namespace ehsx {

struct Plan {
  // No fields, or "*" among them, stands for all that are not personal. An unknown field, or a mode
  // that the DataSource does not have, is an Error.
  Plan(DataSource definition, const Model& of, const ExtractOptions& options);

  std::vector<std::string> base_tables() const;
  // All of the model that its rows are made from or chosen by.
  Reads dependencies() const;

  DataSource source;  // its version also has those of the chosen fields
  const Model* model;
  const Node* node;  // null if its rows do not belong to incidents
  std::shared_ptr<const Structure> structure;
  std::vector<Origin> origins;  // beside the fields after the leading ones
  std::shared_ptr<const Filter> filter;

  Reads reads;    // what is read node by node
  Reads skipped;  // what any computed field reads, whether it was asked for or not
  Interest interest;
};

}  // namespace ehsx
