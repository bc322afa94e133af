#include "store/attached/keys.hpp"

#include <limits>

#include "base/fail.hpp"

namespace ehsx {

// Each part but the last is preceded by its length, so that no two keys have one text.
std::string key_source_sql(const MappedColumns& columns,
                           const std::function<std::string(const MappedColumn&)>& cell) {
  // PostgreSQL's triggers see an instant as JSON spells it.
  const auto part = [&](const MappedColumn& column) {
    if (column.affinity || column.type != Type::Timestamp) return cell(column);
    return fmt::format("(to_jsonb({}) #>> '{{}}')", cell(column));
  };
  if (columns.size() <= 1) return columns.empty() ? "1" : part(columns[0]);
  return join(columns, " || ", [&](const MappedColumn& column) {
    const std::string text = fmt::format("CAST({} AS text)", part(column));
    return &column == &columns.back() ? text : fmt::format("length({0}) || ':' || {0}", text);
  });
}

std::string key_source_of_row(const MappedColumns& columns, std::string_view row) {
  return key_source_sql(columns, [&](const MappedColumn& column) { return cell_sql(row, column); });
}

std::vector<std::string> key_parts_sql(Engine engine, std::string source, std::size_t count) {
  std::vector<std::string> parts;
  while (parts.size() + 1 < count) {
    const std::string colon =
        fmt::format("{}({}, ':')", engine == Engine::Sqlite ? "instr" : "strpos", source);
    const std::string length = fmt::format("CAST(substr({}, 1, {} - 1) AS integer)", source, colon);
    parts.push_back(fmt::format("substr({}, {} + 1, {})", source, colon, length));
    source = fmt::format("substr({}, {} + 1 + {})", source, colon, length);
  }
  parts.push_back(std::move(source));
  return parts;
}

// PostgreSQL's hash is the one that it partitions tables by, so it stays the same across versions.
std::string key_sql(Engine engine, const MappedColumns& origin, const std::string& source) {
  if (!is_hashed(origin)) return fmt::format("CAST({} AS bigint)", source);
  if (engine == Engine::Sqlite) return fmt::format("ehsx_key({})", source);
  return fmt::format("(hashtextextended(CAST({} AS text) COLLATE \"C\", 0) & {})", source,
                     std::numeric_limits<Key>::max());
}

// In SQLite, the first letter says how the value is stored.
std::string source_as_text(Engine engine, const std::string& source) {
  if (engine == Engine::Postgres) return fmt::format("CAST({} AS text)", source);
  return fmt::format("substr(typeof({0}), 1, 1) || iif(typeof({0}) = 'blob', hex({0}), {0})",
                     source);
}

// SQLite may hold one key as a number in one table, and as text in another.
bool is_same_source(Engine engine, std::string_view a, std::string_view b) {
  const std::size_t letters = engine == Engine::Sqlite ? 1 : 0;
  return a.substr(letters) == b.substr(letters);
}

std::string source_from_text(Engine engine, const MappedColumn& column, const std::string& text) {
  if (engine == Engine::Sqlite) return fmt::format("ehsx_source({})", text);
  return fmt::format("CAST({} AS {})", text, column.is_integer() ? "bigint" : column.declared);
}

}  // namespace ehsx
