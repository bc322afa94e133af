#include "store/attached/keys.hpp"

#include "base/fail.hpp"

namespace ehsx {

// Each part but the last is preceded by its length, so that no two keys have one text.
std::string key_text_sql(const MappedColumns& columns, const SpellCell& part) {
  if (columns.size() <= 1) return columns.empty() ? "1" : part(columns[0]);
  return join(columns, " || ", [&](const MappedColumn& column) {
    const std::string text = fmt::format("CAST({} AS text)", part(column));
    return &column == &columns.back() ? text : fmt::format("length({0}) || ':' || {0}", text);
  });
}

std::string key_source_sql(const MappedColumns& columns, const SpellCell& cell) {
  return key_text_sql(columns, [&](const MappedColumn& column) {
    return column.dialect->key_part(column, cell(column));
  });
}

std::string key_source_of_row(const MappedColumns& columns, std::string_view row) {
  return key_source_sql(columns, [&](const MappedColumn& column) { return cell_sql(row, column); });
}

std::vector<std::string> key_parts_sql(const MappedColumns& columns, std::string source) {
  std::vector<std::string> parts;
  while (parts.size() + 1 < columns.size()) {
    const std::string colon =
        fmt::format("{}({}, ':')", columns[0].dialect->words.position, source);
    const std::string length = fmt::format("CAST(substr({}, 1, {} - 1) AS integer)", source, colon);
    parts.push_back(fmt::format("substr({}, {} + 1, {})", source, colon, length));
    source = fmt::format("substr({}, {} + 1 + {})", source, colon, length);
  }
  parts.push_back(std::move(source));
  return parts;
}

std::string key_sql(const MappedColumns& origin, const std::string& source) {
  return is_hashed(origin) ? origin[0].dialect->hash(source)
                           : fmt::format("CAST({} AS bigint)", source);
}

}  // namespace ehsx
