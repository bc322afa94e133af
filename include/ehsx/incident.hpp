// One incident with all its children, in memory.
#pragma once

#include <initializer_list>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "ehsx/model.hpp"
#include "ehsx/value.hpp"

namespace ehsx {

using FieldValues = std::initializer_list<std::pair<std::string_view, Value>>;

// One row of one node. It belongs to its Incident and lives until it is removed from there.
class Row {
 public:
  const Node& node() const { return *node_; }
  Key node_key() const { return node_key_; }      // 0 in the root
  Key parent_key() const { return parent_key_; }  // 0 unless the node is a grandchild

  const Value& get(const Field& field) const;
  const Value& get(std::string_view field) const { return get(node_->field(field)); }

  // Text is read as the field's type: set("occurred_on", "2024-03-01"). A value that does not fit
  // is an Error. Keys cannot be set.
  void set(const Field& field, Value value);
  void set(std::string_view field, Value value) { set(node_->field(field), std::move(value)); }
  void set(FieldValues values);

 private:
  friend class Incident;
  friend class Transaction;

  Row(const Node& node, Key node_key, Key parent_key);

  const Node* node_;
  Key node_key_;
  Key parent_key_;
  std::vector<Value> values_;
  bool stored_ = false;
  std::vector<const Field*> edited_;  // since it was stored
};

// Edits stay in memory until Transaction::save(). Not thread-safe.
class Incident {
 public:
  explicit Incident(std::string incident_id, FieldValues values = {});
  // With the custom fields and nodes of a Store::model().
  Incident(const Model& model, std::string incident_id, FieldValues values = {});
  Incident(Incident&&) noexcept;
  Incident& operator=(Incident&&) noexcept;
  ~Incident();

  const std::string& id() const;
  Key root_key() const { return root_key_; }  // 0 until it is first saved
  Row& root() { return root_; }
  const Row& root() const { return root_; }

  // Adds a child of the root, or of `parent`, under the next free key.
  Row& add(std::string_view node, FieldValues values = {});
  Row& add(const Row& parent, std::string_view node, FieldValues values = {});
  // Likewise, or under `node_key`, which must be free.
  Row& add(const Row& parent, const Node& child, std::optional<Key> node_key = {});
  // Removes a child with its own children.
  void remove(const Row& row);

  Row* find(std::string_view node, Key node_key);
  // In key order.
  std::vector<Row*> rows(std::string_view node);
  std::vector<Row*> children(const Row& parent, std::string_view node);

 private:
  friend class Transaction;
  struct Children;

  const Model& model() const { return *root_.node().model; }
  Row& insert(Row row);

  Key root_key_ = 0;
  Row root_;
  std::unique_ptr<Children> children_;
};

}  // namespace ehsx
