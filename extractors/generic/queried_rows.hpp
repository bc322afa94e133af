// What the query of a DataSource with a row node gives for some incidents.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "changedoc/delta.hpp"
#include "extractors/generic/cell_rows.hpp"
#include "extractors/generic/query_runner.hpp"
#include "extractors/plan.hpp"

namespace ehsx {

// Reusable, like NodeBatch.
class QueriedRows {
 public:
  explicit QueriedRows(const Plan& plan);

  // Two rows with one key are an Error.
  void read(StoreReader& store, const KeyRanges& ranges);
  // The row with `key`, if there is one. After a read(), keys must be asked for in ascending order.
  std::optional<std::int32_t> find(RowKey key);

  // The columns that the plan takes from the query, in its order.
  std::span<const Column> columns() const { return rows_.columns().subspan(key_count_); }
  const std::vector<BadCell>& bad_cells() const { return runner_.bad_cells(); }
  std::size_t bytes() const { return rows_.bytes(); }

 private:
  RowKey key_of(std::int32_t row) const;

  const Plan& plan_;
  std::size_t key_count_;
  QueryRunner runner_;
  CellRows rows_;
  std::string select_;
  std::vector<std::int32_t> in_order_;
  std::size_t next_ = 0;
};

}  // namespace ehsx
