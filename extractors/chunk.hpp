// One thread's share of a run: from some root keys to finished rows.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <vector>

#include "extractors/generic/queried_rows.hpp"
#include "extractors/keys.hpp"
#include "extractors/plan.hpp"
#include "store/incident_batch.hpp"

namespace ehsx {

// Reusable: every fill() replaces the rows and keeps the memory.
class Chunk {
 public:
  Chunk(const Plan& plan, const RootKeys& keys, const StoreLayout& layout);

  // Takes the incidents in `ranges`, or as many of the first as fit into a few megabytes.
  void fill(Snapshot& snapshot, KeyRanges ranges);

  const Package& rows() const { return rows_; }
  const KeyRanges& covered() const { return covered_; }
  // Those that would have had rows but for a bad cell. Only an attached database has any.
  const std::vector<LeftOut>& left_out() const { return left_out_; }
  // Where fill() stopped, if it could not take all.
  std::optional<Key> unread() const { return unread_; }
  std::size_t bytes_read() const { return batch_.bytes() + (queried_ ? queried_->bytes() : 0); }

 private:
  void read(StoreReader& store);
  void note_bad_cells(StoreReader& store);
  bool is_left_out(std::size_t row);
  bool is_taken_whole() const;
  void take_all_rows();
  void pick_rows();
  bool is_delivered(std::size_t row);
  void add_row(RowKey key, std::int32_t row, std::int32_t id);
  void add_computed_fields(bool delivered);
  void add_removed_row(RowKey key);
  void fill_incident_ids();
  void fill_copied_field(Column& out, const Field& field);

  const Plan& plan_;
  const RootKeys& keys_;
  IncidentBatch batch_;
  std::optional<QueriedRows> queried_;
  Package rows_;

  KeyRanges covered_;
  std::optional<KeyRanges> selected_;  // if the batch also holds incidents that left the selection
  std::optional<Key> unread_;
  std::map<Key, std::string> flawed_;  // with the message for the first bad cell
  std::vector<LeftOut> left_out_;

  // Beside rows_: where each comes from in the batch, or no_row. A "D" row has only an ID.
  std::vector<std::int32_t> sources_;
  std::vector<std::int32_t> ids_;
  std::vector<std::int32_t> queried_rows_;
  std::int32_t last_queried_ = 0;
  std::vector<std::int32_t> scratch_;
  std::vector<Value> computed_;
  bool one_to_one_ = true;  // rows_ has the batch's rows and no others
};

}  // namespace ehsx
