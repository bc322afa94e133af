// Which parts of an incident something depends on.
#pragma once

#include <algorithm>
#include <vector>

#include "ehsx/model.hpp"

namespace ehsx {

// Depending on a node means depending on which of its rows exist, and so on its keys and on the
// nodes above it.
class Reads {
 public:
  void add(const Node& node) {
    if (has(node)) return;
    if (!node.is_root()) add(*node.parent);
    nodes_.push_back(&node);
    for (std::size_t key = 0; key < node.key_count; ++key) fields_.push_back(&node.fields[key]);
  }
  void add(const Field& field) {
    add(*field.node);
    if (!has(field)) fields_.push_back(&field);
  }
  void add(const Reads& other) {
    for (const Field* field : other.fields_) add(*field);
  }

  bool has(const Node& node) const {
    return std::ranges::any_of(nodes_, [&](const Node* each) { return each->is(node); });
  }
  bool has(const Field& field) const {
    return std::ranges::any_of(fields_, [&](const Field* each) { return each->is(field); });
  }

  // Every parent before its children.
  const std::vector<const Node*>& nodes() const { return nodes_; }
  const std::vector<const Field*>& fields() const { return fields_; }

 private:
  std::vector<const Node*> nodes_;
  std::vector<const Field*> fields_;
};

}  // namespace ehsx
