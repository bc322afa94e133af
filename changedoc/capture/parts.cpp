// Positions and records hold these digests, so what goes into them is a stored format.
#include "changedoc/capture/parts.hpp"

#include <algorithm>

#include "base/fail.hpp"
#include "base/hash.hpp"

namespace ehsx {
namespace {

// With its length, so that no two lists of words make one text.
std::string word(std::string_view text) { return fmt::format("{}:{}", text.size(), text); }

// The zone makes an instant of a local time, or a date of an instant.
bool depends_on_time_zone(const Field& field, const MappedColumn& column) {
  return column.type == Type::Timestamp && field.type != Type::Text &&
         column.declared.ends_with("with time zone") == (field.type == Type::Date);
}

std::string conversion_of(const StoreMapping& mapping, const Field& field,
                          const MappedColumn& column) {
  std::string text = word(type_name(field.type));
  for (const auto& [theirs, ours] : column.values) text += word(theirs) + word(ours);
  if (column.unit) text += time_unit_names.at(static_cast<std::size_t>(*column.unit));
  return depends_on_time_zone(field, column) ? text + '@' + mapping.time_zone : text;
}

}  // namespace

std::string FirstNames::of(const MappedTable& table) const {
  std::string name = table.facts.name.sql();
  const auto watched = record.tables.find(table.node->name);
  if (watched == record.tables.end()) return name;
  if (present.contains(table.node->name)) return watched->second.first_name;
  return name == watched->second.first_name ? name + '+' : name;
}

std::string FirstNames::of(const MappedTable& table, const MappedColumn& column) const {
  const auto columns = present.find(table.node->name);
  if (columns == present.end()) return column.name;
  if (columns->second.contains(column.name)) return columns->second.at(column.name);
  std::string name = column.name;
  while (record.tables.at(table.node->name).columns.contains(name)) name += '+';
  return name;
}

std::string part_of(const Field& field) {
  return field.index < field.node->key_count ? field.node->name : field.path();
}

Parts parts_of(const StoreMapping& mapping, const FirstNames& names,
               const std::function<std::string(const MappedTable&, const MappedColumn&)>& define) {
  Parts parts;
  for (const MappedTable& table : mapping.nodes) {
    const Node& node = *table.node;
    const auto described = [&](const MappedColumns& columns) {
      return word(join(columns, "", [&](const MappedColumn& column) {
        return word(names.of(table, column)) + word(define(table, column));
      }));
    };
    const std::string name = word(names.of(table));
    std::string rows = name + described(table.deleted_if);
    std::string keys = word(node.is_root() ? "" : node.parent->name);
    for (const Field& field : node.fields) {
      const MappedColumns& columns = table.of(field);
      if (field.index < node.key_count) {
        rows += described(columns);
        keys += is_hashed(columns) ? 'h' : 'i';
      } else if (table.constants.contains(field.index)) {
        parts[field.path()] = {.meaning = short_digest(table.constants.at(field.index))};
      } else if (!columns.empty()) {
        const std::string source = name + described(columns);
        parts[field.path()] = {short_digest(source),
                               short_digest(source + conversion_of(mapping, field, columns[0]))};
      }
    }
    parts[node.name] = {short_digest(rows), short_digest(rows + keys)};
  }
  return parts;
}

MappedColumns watched_columns(const MappedTable& table) {
  return table.identity(table.columns.size());
}

}  // namespace ehsx
