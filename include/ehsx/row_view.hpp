// A look at one stored row and its relatives, for DataSources that compute fields.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <tuple>
#include <utility>

#include "ehsx/model.hpp"
#include "ehsx/package.hpp"

namespace ehsx {

class IncidentBatch;

// Valid only during the call that it is handed to.
class RowView {
 public:
  RowView() = default;
  RowView(const IncidentBatch& batch, const Node& node, std::size_t row);

  // A field of this row or of one above it; nothing for NULL. T is as for Column::get(). Asking
  // for a field that the DataSource does not declare, or in another type, is an Error.
  template <class T>
  [[gnu::always_inline]] std::optional<T> get(const Field& field) const {
    const bool fits = field.type == type_for<T>();
    const Column* column = fits ? own_column(field) : nullptr;
    std::size_t row = row_;
    if (column == nullptr) std::tie(column, row) = find(field, fits);
    if (column == nullptr || column->is_null(row)) return std::nullopt;
    return column->template get<T>(row);
  }

  // In key order.
  std::span<const RowView> children(const Node& node) const;

 private:
  // The quick way, for a field of this very row.
  const Column* own_column(const Field& field) const {
    const bool is_own = field.node == node_ || (field.node != nullptr && node_->is(*field.node));
    return is_own && field.index < columns_.size() ? columns_[field.index] : nullptr;
  }
  std::pair<const Column*, std::size_t> find(const Field& field, bool type_fits) const;

  const IncidentBatch* batch_ = nullptr;
  const Node* node_ = nullptr;
  std::size_t row_ = 0;
  std::span<const Column* const> columns_;
};

}  // namespace ehsx
