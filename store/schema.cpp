#include "store/schema.hpp"

#include <algorithm>

#include "base/fail.hpp"
#include "bo/extension.hpp"

namespace ehsx {

// Larger pages read a little faster, but SQLite copies each page that a statement with triggers
// touches, which made writers three times slower.
FileFormat store_format() {
  int newest = 1;
  for (const auto& [path, since] : later_additions()) newest = std::max(newest, since);
  return {.what = "an ehsx store", .application_id = 0x45485349, .version = newest};
}

std::string default_sql(const Field& field) {
  return field.default_text.empty() ? "" : " DEFAULT " + sql_text(field.default_text);
}

std::string column_list(std::span<const Field> fields) {
  return join(fields, ", ", [](const Field& field) { return sql_name(field.name); });
}

std::string key_order(const Node& node, std::string_view prefix) {
  return fmt::format(fmt::runtime(node.is_root() ? "{0}root_key" : "{0}root_key, {0}node_key"),
                     prefix);
}

std::optional<KeyRange> key_range_of(Connection& database, const std::string& table) {
  Query ends = database.query(fmt::format(
      "SELECT (SELECT min(root_key) FROM {0} AS t), (SELECT max(root_key) FROM {0} AS t)", table));
  if (!ends.next() || ends.is_null(0)) return std::nullopt;
  // SQLite lets a column of integers hold texts, which sort last.
  if (!parse_value(Type::Integer, ends.text(1)))
    fail(ErrorCode::BadData, "the key {} is not a whole number; correct it", shown(ends.text(1)));
  return KeyRange{ends.integer(0), ends.integer(1)};
}

}  // namespace ehsx
