// Reading one node of many incidents into typed columns.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "ehsx/package.hpp"
#include "store/store_reader.hpp"

namespace ehsx {

inline constexpr std::size_t bytes_per_cell = 8;  // beside its text; near enough for a budget

// A cell that is not of its field's type.
struct BadCell {
  Key root_key;
  const Field* field;
  std::optional<std::string> content;

  // Names it as the store does.
  std::string message(StoreReader& store) const;
};

// Reusable: every read() replaces the rows and keeps the memory.
class NodeBatch {
 public:
  // The node's keys are always read, besides `fields`.
  NodeBatch(const Node& node, const std::vector<const Field*>& fields);

  // Reads the rows of the incidents in `ranges`, in key order. Once it holds
  // about `budget` bytes it stops between two incidents, and returns the root key it did not read.
  std::optional<Key> read(StoreReader& store, const KeyRanges& ranges, std::size_t budget);
  // For selections, which must not fail at a row that they leave out. It is read() where that needs
  // no SQL and meets no limit, and otherwise returns false. It lets rows have equal keys.
  bool try_read(StoreReader& store, const KeyRanges& ranges, std::size_t budget);
  // Where the last read stopped, if it could not take all.
  std::optional<Key> unread() const { return unread_; }
  // Drops the rows of every incident from `root_key` on.
  void cut_at(Key root_key);

  // For the store, during read(). Returns false once it wants no more rows.
  template <class Row>
  bool take(Row row);
  // The store calls this after the last row, unless the database makes sure that texts are UTF-8.
  void check_texts();

  // These are for a store that appends many rows to each column by itself.
  void count_appended();
  void sort();  // into key order
  // If the rows are over the budget, it stops before the last incident; see unread().
  void keep_to_budget();
  // At most this many fit the budget.
  std::size_t max_rows() const { return budget_ / (columns_.size() * bytes_per_cell); }
  // Leaves the incidents from `root_key` on to the next read.
  void stop_at(Key root_key);
  void clear();

  // They read as NULL.
  const std::vector<BadCell>& bad_cells() const { return bad_cells_; }
  const std::vector<const Field*>& fields() const { return fields_; }
  const Node& node() const { return *node_; }
  std::size_t size() const { return size_; }
  std::size_t bytes() const { return bytes_; }

  bool has(const Field& field) const {
    return field.index < column_of_.size() && column_of_[field.index] != absent;
  }
  const Column& column(const Field& field) const { return columns_[column_of_[field.index]]; }
  Column& column(const Field& field) { return columns_[column_of_[field.index]]; }

  Key root_key(std::size_t row) const { return columns_[0].get<Key>(row); }
  Key node_key(std::size_t row) const { return node_->is_root() ? 0 : columns_[1].get<Key>(row); }
  std::span<const Key> root_keys() const { return keys(0); }
  std::span<const Key> node_keys() const { return keys(1); }  // of a child node
  Key parent_key(std::size_t row) const {
    return node_->is_grandchild() ? columns_[2].get<Key>(row) : 0;
  }

 private:
  static constexpr auto absent = static_cast<std::size_t>(-1);

  std::span<const Key> keys(std::size_t index) const {
    return {reinterpret_cast<const Key*>(columns_[index].values().data()), size_};
  }
  bool begin_read(StoreReader& store, const KeyRanges& ranges, std::size_t budget);
  std::size_t rows_before(Key root_key) const;
  void truncate(std::size_t rows);
  void note_bad_cell(Key root_key, std::size_t index, std::optional<std::string> content);
  void require_room_for_first_incident() const;
  void require_distinct_keys(const StoreMapping& mapping) const;

  const Node* node_;
  std::vector<const Field*> fields_;    // in table order
  std::vector<Column> columns_;         // beside fields_
  std::vector<std::size_t> column_of_;  // by Field::index
  std::vector<BadCell> bad_cells_;
  std::size_t size_ = 0;
  std::size_t bytes_ = 0;

  // Of the read under way.
  Key highest_ = 0;
  std::size_t budget_ = 0;
  std::optional<Key> unread_;
};

template <class Row>
bool NodeBatch::take(Row row) {
  const Key key = row.key();
  if (key > highest_) return false;
  std::size_t bytes = columns_.size() * bytes_per_cell;
  Column* column = columns_.data();
  const Column* const end = column + columns_.size();
  column->append(key);
  for (std::size_t keys = node_->key_count; keys > 1; --keys) (++column)->append<Key>(row.key());
  while (++column != end) {
    if (!row.append_to(*column, bytes)) [[unlikely]]
      note_bad_cell(key, static_cast<std::size_t>(column - columns_.data()), row.last_text());
  }
  bytes_ += bytes;
  ++size_;
  if (bytes_ > budget_) [[unlikely]]
    keep_to_budget();
  return !unread_;
}

}  // namespace ehsx
