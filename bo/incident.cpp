#include "ehsx/incident.hpp"

#include <algorithm>
#include <limits>

#include "base/fail.hpp"
#include "base/value_text.hpp"
#include "bo/fields.hpp"
#include "bo/incident_children.hpp"

namespace ehsx {
namespace {

template <class Range>
std::vector<Row*> rows_in(const Range& range) {
  std::vector<Row*> rows;
  for (auto entry = range.first; entry != range.second; ++entry) rows.push_back(&entry->row);
  return rows;
}

bool is_of(const Node& node, const Field& field) {
  return field.node != nullptr && field.node->is(node) && field.index < node.fields.size();
}

const Node& require_child(const Row& parent, const Node& node) {
  if (node.is_root() || !node.parent->is(parent.node())) {
    fail(ErrorCode::Usage, "{} is not a child of {}", node.name, parent.node().name);
  }
  // The same node, in the incident's own model.
  return node.model == parent.node().model ? node : parent.node().model->node(node.name);
}

}  // namespace

Row::Row(const Node& node, Key node_key, Key parent_key)
    : node_(&node), node_key_(node_key), parent_key_(parent_key), values_(node.fields.size()) {
  if (!node.is_root()) values_[node_key_index] = node_key;
  if (node.is_grandchild()) values_[parent_key_index] = parent_key;
}

const Value& Row::get(const Field& field) const {
  if (is_of(*node_, field)) return values_[field.index];
  fail(ErrorCode::Usage, "a row of {} has no field {}", node_->name, field.name);
}

void Row::set(const Field& field, Value value) {
  if (!is_of(*node_, field) || field.index < node_->key_count) {
    fail(ErrorCode::Usage, "{} cannot be set in a row of {}", field.name, node_->name);
  }
  value = convert(field, std::move(value));
  if (field.is(incident_id_field()) && to_string(value).empty()) {
    fail(ErrorCode::Usage, "incident_id cannot be empty");
  }
  if (value == values_[field.index]) return;
  values_[field.index] = std::move(value);
  const Field* const own = &node_->fields[field.index];
  if (stored_ && std::ranges::find(edited_, own) == edited_.end()) edited_.push_back(own);
}

void Row::set(FieldValues values) {
  for (const auto& [field, value] : values) set(field, value);
}

Incident::Incident(std::string incident_id, FieldValues values)
    : Incident(Model::standard(), std::move(incident_id), values) {}

Incident::Incident(const Model& model, std::string incident_id, FieldValues values)
    : root_(model.root(), 0, 0), children_(std::make_unique<Children>()) {
  root_.set(incident_id_field(), std::move(incident_id));
  root_.set(values);
}

Incident::Incident(Incident&&) noexcept = default;
Incident& Incident::operator=(Incident&&) noexcept = default;
Incident::~Incident() = default;

const std::string& Incident::id() const {
  return std::get<std::string>(root_.get(incident_id_field()));
}

Row& Incident::add(std::string_view node, FieldValues values) { return add(root_, node, values); }

Row& Incident::add(const Row& parent, std::string_view node, FieldValues values) {
  Row& row = add(parent, model().node(node));
  try {
    row.set(values);
  } catch (const Error&) {
    remove(row);
    throw;
  }
  return row;
}

Row& Incident::add(const Row& parent, const Node& child, std::optional<Key> node_key) {
  const Node& node = require_child(parent, child);
  if (find(parent.node().name, parent.node_key()) != &parent) {
    fail(ErrorCode::Usage, "that {} does not belong to incident {}", parent.node().name,
         shown(id()));
  }
  if (node.at_most_one ? !rows(node.name).empty()
                       : node_key && find(node.name, *node_key) != nullptr) {
    fail(ErrorCode::Conflict, "incident {} has that {} already", shown(id()), node.name);
  }
  const Key highest = children_->highest_key[&node];
  if (!node_key && highest == std::numeric_limits<Key>::max()) {
    fail(ErrorCode::LimitReached, "incident {} has no free {} key", shown(id()), node.name);
  }
  return insert(Row(node, node_key ? *node_key : highest + 1, parent.node_key()));
}

Row& Incident::insert(Row row) {
  children_->reserve_key(row.node(), row.node_key());
  return children_->entries.insert({std::move(row)}).first->row;
}

void Incident::remove(const Row& row) {
  if (row.node().is_root() || find(row.node().name, row.node_key()) != &row) {
    fail(ErrorCode::Usage, "that {} is no child of incident {}", row.node().name, shown(id()));
  }
  for (const Node* node : row.node().children) {
    for (const Row* child : children(row, node->name)) remove(*child);
  }
  if (row.stored_) children_->removed.emplace_back(&row.node(), row.node_key());
  auto& index = children_->by_key();
  index.erase(index.find(std::tuple(row.node().index, row.node_key())));
}

Row* Incident::find(std::string_view node, Key node_key) {
  const Node& wanted = model().node(node);
  if (wanted.is_root()) return node_key == 0 ? &root_ : nullptr;
  const auto found = children_->by_key().find(std::tuple(wanted.index, node_key));
  return found == children_->by_key().end() ? nullptr : &found->row;
}

std::vector<Row*> Incident::rows(std::string_view node) {
  const Node& wanted = model().node(node);
  if (wanted.is_root()) return {&root_};
  return rows_in(children_->by_key().equal_range(wanted.index));
}

std::vector<Row*> Incident::children(const Row& parent, std::string_view node) {
  return rows_in(children_->by_parent().equal_range(
      std::tuple(require_child(parent, model().node(node)).index, parent.node_key())));
}

}  // namespace ehsx
