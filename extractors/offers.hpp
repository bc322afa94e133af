// The fields that a DataSource has, and where each comes from.
#pragma once

#include <string>
#include <vector>

#include "ehsx/data_source.hpp"

namespace ehsx {

struct Origin {
  const Field* copied = nullptr;   // from the model,
  const Field* queried = nullptr;  // or from the generic columns,
  std::size_t computed = 0;        // or else its place in DataSource::computed
};

struct Offer {
  Field field;
  Origin origin;
  bool is_key = false;  // of a DataSource without a node, which always delivers it
  bool hidden = false;
};

// record_mode and, with a node, the three fields after it.
Structure leading_fields(const DataSource& source, const Model& model);

// The others, with any key first. A faulty definition is an Error.
std::vector<Offer> offers_of(const DataSource& source, const Model& model);

// The field that `name` means in a selection: one of the model, or a generic column. An Error if
// there is none.
const Field& field_meant(const DataSource& source, const Model& model, std::string_view name);
bool is_selectable(const DataSource& source, const Model& model, const Field& field);

// "status", "injury.body_part", or all of "cost.*".
std::vector<const Field*> fields_at(const Model& model, const std::string& path);

// With a row for each row of `node`, and all its fields.
inline DataSource source_of(const Node& node) {
  return {
      .name = node.source, .title = node.title, .node = node.name, .fields = {node.name + ".*"}};
}

}  // namespace ehsx
