#include "extractors/generic/queried_rows.hpp"

#include <algorithm>
#include <numeric>

#include "base/fail.hpp"
#include "extractors/generic/generic_rows.hpp"

namespace ehsx {
namespace {

Structure fields_of(const Plan& plan) {
  Structure fields;
  for (const std::string& key : plan.source.generic->key) fields.push_back({key, Type::Integer});
  for (const Origin& origin : plan.origins) {
    if (origin.queried != nullptr) fields.push_back(*origin.queried);
  }
  return fields;
}

}  // namespace

QueriedRows::QueriedRows(const Plan& plan)
    : plan_(plan),
      key_count_(plan.source.generic->key.size()),
      runner_(*plan.source.generic),
      rows_(plan.source.name, fields_of(plan), key_count_),
      select_(fmt::format("SELECT emit({}) FROM {} AS t WHERE t.root_key BETWEEN ? AND ?",
                          rows_.select_list(), plan.source.generic->from)) {}

void QueriedRows::read(StoreReader& store, const KeyRanges& ranges) {
  rows_.clear();
  runner_.run(store, ranges, select_, {}, [&](std::span<sqlite3_value*> cells) {
    rows_.append(cells);
    return true;
  });
  rows_.finish();
  next_ = 0;
  in_order_.resize(rows_.size());
  std::ranges::iota(in_order_, 0);
  // As from a LEFT JOIN that found no row of the node.
  const Column& last_key = rows_.columns()[key_count_ - 1];
  std::erase_if(in_order_,
                [&](std::int32_t row) { return last_key.is_null(static_cast<std::size_t>(row)); });
  const auto key = [&](std::int32_t row) { return key_of(row); };
  if (!std::ranges::is_sorted(in_order_, {}, key)) std::ranges::sort(in_order_, {}, key);
  const auto twice = std::ranges::adjacent_find(in_order_, {}, key);
  if (twice == in_order_.end()) return;
  fail(ErrorCode::BadData,
       "{} has two rows with {}, but may have only one for each {}; group them, or name another "
       "row_node",
       plan_.source.name, rows_.key_text(static_cast<std::size_t>(*twice)), plan_.node->name);
}

std::optional<std::int32_t> QueriedRows::find(RowKey key) {
  while (next_ < in_order_.size() && key_of(in_order_[next_]) < key) ++next_;
  if (next_ == in_order_.size() || key_of(in_order_[next_]) != key) return std::nullopt;
  return in_order_[next_];
}

RowKey QueriedRows::key_of(std::int32_t row) const {
  const auto at = static_cast<std::size_t>(row);
  return {rows_.columns()[0].get<Key>(at), key_count_ == 1 ? 0 : rows_.columns()[1].get<Key>(at)};
}

}  // namespace ehsx
