#include "ehsx/kept_rows.hpp"

#include <algorithm>

namespace ehsx {

Structure kept_fields(const Structure& structure) {
  return {structure.begin() + 1, structure.end()};
}

Package kept_rows(Package package) {
  Package kept(std::make_shared<const Structure>(kept_fields(package.structure())));
  const std::span<Column> columns = package.columns().subspan(1);
  if (package.deletions() == 0) {
    std::ranges::move(columns, kept.columns().begin());
    return kept;
  }
  std::vector<std::int32_t> rows;
  for (std::size_t row = 0; row < package.size(); ++row) {
    if (!package.is_deletion(row)) rows.push_back(static_cast<std::int32_t>(row));
  }
  for (std::size_t i = 0; i < columns.size(); ++i) kept.columns()[i].append_rows(columns[i], rows);
  return kept;
}

}  // namespace ehsx
