// A look at one stored row and its relatives, for DataSources that compute fields.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <utility>

#include "ehsx/model.hpp"
#include "ehsx/package.hpp"

namespace ehsx {

class IncidentBatch;

// Valid only during the call that it is handed to.
class RowView {
 public:
  RowView() = default;
  RowView(const IncidentBatch& batch, const Node& node, std::size_t row)
      : batch_(&batch), node_(&node), row_(row) {}

  // A field of this row or of one above it; nothing for NULL. T is as for Column::get(). Asking
  // for a field that the DataSource does not declare, or in another type, is an Error.
  template <class T>
  std::optional<T> get(const Field& field) const {
    const bool fits =
        with_type(field.type, []<class U>(std::type_identity<U>) { return std::is_same_v<T, U>; });
    const auto [column, row] = find(field, fits);
    if (column == nullptr || column->is_null(row)) return std::nullopt;
    return column->template get<T>(row);
  }

  // In key order.
  std::span<const RowView> children(const Node& node) const;

 private:
  std::pair<const Column*, std::size_t> find(const Field& field, bool type_fits) const;

  const IncidentBatch* batch_ = nullptr;
  const Node* node_ = nullptr;
  std::size_t row_ = 0;
};

}  // namespace ehsx
