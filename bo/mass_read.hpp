// Reading one node of many incidents into typed columns.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "bo/database.hpp"
#include "bo/key_ranges.hpp"
#include "ehsx/package.hpp"

namespace ehsx {

// From the store's lowest root key to its highest; nothing if it has no incident.
std::optional<KeyRange> all_root_keys(Database& database);

// Reusable: every read() replaces the rows and keeps the memory.
class NodeBatch {
 public:
  // The node's keys are always read, besides `fields`.
  NodeBatch(const Node& node, const std::vector<const Field*>& fields);

  // Reads the rows of the incidents in `ranges`, in key order, with one statement. Once it holds
  // about `budget` bytes it stops between two incidents, and returns the root key it did not read.
  std::optional<Key> read(Database& database, const KeyRanges& ranges, std::size_t budget);
  // Drops the rows of every incident from `root_key` on.
  void cut_at(Key root_key);

  const Node& node() const { return *node_; }
  std::size_t size() const { return size_; }
  std::size_t bytes() const { return bytes_; }

  bool has(const Field& field) const {
    return field.index < place_.size() && place_[field.index] != absent;
  }
  const Column& column(const Field& field) const { return columns_[place_[field.index]]; }
  Column& column(const Field& field) { return columns_[place_[field.index]]; }

  Key root_key(std::size_t row) const { return columns_[0].get<Key>(row); }
  Key node_key(std::size_t row) const { return node_->is_root() ? 0 : columns_[1].get<Key>(row); }
  std::span<const Key> root_keys() const { return keys(0); }
  std::span<const Key> node_keys() const { return keys(1); }  // of a child node
  Key parent_key(std::size_t row) const {
    return node_->is_grandchild() ? columns_[2].get<Key>(row) : 0;
  }

 private:
  static constexpr auto absent = static_cast<std::size_t>(-1);

  std::span<const Key> keys(std::size_t place) const {
    return {reinterpret_cast<const Key*>(columns_[place].values().data()), size_};
  }
  void truncate(std::size_t rows);
  void append_row(Key root_key, std::span<sqlite3_value*> cells);
  void check_text(const Field& field) const;

  const Node* node_;
  std::vector<const Field*> fields_;  // in table order
  std::vector<Column> columns_;       // beside fields_
  std::vector<std::size_t> place_;    // by Field::index
  std::string select_;
  std::size_t size_ = 0;
  std::size_t bytes_ = 0;
};

}  // namespace ehsx
