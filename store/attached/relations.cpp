#include "store/attached/relations.hpp"

#include <map>

#include "base/fail.hpp"
#include "base/yes_or_no.hpp"

namespace ehsx {
namespace {

class RelationBuilder {
 public:
  explicit RelationBuilder(const StoreMapping& mapping) : mapping_(mapping) {}

  std::string of(const Node& node) const {
    const MappedTable* const table = mapping_.find(node);
    if (node.name == "code_text") return with_standard_codes(table);
    if (table != nullptr) return select(*table);
    if (node.name == "location") {
      return fmt::format("SELECT DISTINCT {} FROM ({}) AS t WHERE t.location_id IS NOT NULL",
                         outputs(node,
                                 [&](const Field& field) {
                                   return field.index == 0 ? "t.location_id"
                                                           : mapping_.dialect.null_of(field.type);
                                 }),
                         select(mapping_.root()));
    }
    return fmt::format(
        "SELECT {}, {} AS {} WHERE FALSE",
        outputs(node, [&](const Field& field) { return mapping_.dialect.null_of(field.type); }),
        mapping_.dialect.source_from_text(mapping_.root().columns[0][0], "NULL"), root_cell);
  }

 private:
  template <class Format>
  static std::string outputs(const Node& node, Format format) {
    return join(node.fields, ", ",
                [&](const Field& field) { return format(field) + " AS " + sql_name(field.name); });
  }

  std::string select(const MappedTable& table) const {
    const Node& node = *table.node;
    const auto format = [&](const Field& field) {
      if (!node.is_master && field.index < node.key_count) return row_key_sql(table, field.index);
      if (!field.default_text.empty()) {
        return fmt::format("coalesce({}, {})", field_sql(mapping_, table, field),
                           sql_text(field.default_text));
      }
      if (!field.is(incident_id_field())) return field_sql(mapping_, table, field);
      return fmt::format(
          "coalesce({}, {})", field_sql(mapping_, table, field),
          mapping_.dialect.as_text(key_source_of_row(table.columns[root_key_index], "t")));
    };
    std::string columns = outputs(node, format);
    if (!node.is_master)
      columns += fmt::format("{}, {} AS {}", flag_bytes(table), root_cell_sql(table), root_cell);
    return fmt::format("SELECT {} FROM {}{}", columns, from_sql(table),
                       table.deleted_if.empty() ? "" : " WHERE " + is_undeleted_sql(table));
  }

  std::string flag_bytes(const MappedTable& table) const {
    std::string more;
    for (const Field& field : table.node->fields) {
      const std::optional<std::string> name = flag_byte_column(mapping_, field);
      if (!name) continue;
      more += fmt::format(
          ", CAST({} AS bytea) AS {}",
          yes_or_no(cell_sql("t", table.of(field)[0]), R"('\x01')", R"('\x00')", R"('\x02')"),
          *name);
    }
    return more;
  }

  std::string with_standard_codes(const MappedTable* table) const {
    std::map<std::tuple<std::string, std::string, std::string>, std::string> texts;
    for (const auto* codes : {&standard_codes(), &mapping_.codes}) {
      for (const CodeText& each : *codes) texts[{each.list, each.code, each.language}] = each.text;
    }
    std::string listed = fmt::format(
        "SELECT column1 AS list, column2 AS code, column3 AS language, column4 AS text"
        " FROM (VALUES {}) AS listed",
        join(texts, ", ", [](const auto& row) {
          const auto& [list, code, language] = row.first;
          return '(' + join(std::array{list, code, language, row.second}, ", ", sql_text) + ')';
        }));
    if (table == nullptr) return listed;
    return fmt::format(
        "{0} UNION ALL {1} WHERE NOT EXISTS (SELECT 1 FROM ({0}) AS own"
        " WHERE list = column1 AND code = column2 AND language = column3)",
        select(*table), listed);
  }

  const StoreMapping& mapping_;
};

}  // namespace

std::string relation_sql(const StoreMapping& mapping, const Node& table) {
  return '(' + RelationBuilder(mapping).of(table) + ')';
}

std::optional<std::string> flag_byte_column(const StoreMapping& mapping, const Field& field) {
  if (field.type != Type::Boolean) return std::nullopt;
  const MappedColumns& columns = mapping.find(*field.node)->of(field);
  if (columns.empty() || columns[0].type == Type::Boolean || columns[0].takes_anything())
    return std::nullopt;
  return sql_name(field.name + " is");
}

std::string field_sql(const StoreMapping& mapping, const MappedTable& table, const Field& field) {
  if (table.constants.contains(field.index))
    return mapping.dialect.as_text(sql_text(table.constants.at(field.index)));
  if (table.of(field).empty()) return mapping.dialect.null_of(field.type);
  const MappedColumn& column = table.of(field)[0];
  return translated_sql(column, mapping.dialect.as_field(field.type, column, mapping.time_zone));
}

std::string translated_sql(const MappedColumn& column, const std::string& plain) {
  if (column.values.empty()) return plain;
  return fmt::format("CASE {0} {1} ELSE {0} END", plain,
                     join(column.values, " ", [](const auto& pair) {
                       return "WHEN " + sql_text(pair.first) + " THEN " + sql_text(pair.second);
                     }));
}

// The column is a flag, or such a thing as the time of the deletion. Where that cannot be NULL,
// programs write the first or the last time that they know.
std::string is_undeleted_sql(const MappedTable& table) {
  if (table.deleted_if.empty()) return "TRUE";
  return fmt::format(
      R"((lower(trim({text})) IN ('', '0', '0.0', 'n', 'no', 'f', 'false', 'infinity', '-infinity')
          OR substr({text}, 1, 10) IN ('0000-00-00', '0001-01-01', '1753-01-01', '1900-01-01',
                                       '1970-01-01', '9999-12-31')))",
      fmt::arg("text",
               fmt::format("coalesce(CAST({} AS text), '')", cell_sql("t", table.deleted_if[0]))));
}

std::string yes_or_no(const std::string& cell, std::string_view yes, std::string_view no,
                      std::string_view other) {
  return fmt::format(
      R"(CASE WHEN lower({text}) IN ({yes_words}) THEN {yes}
                             WHEN lower({text}) IN ({no_words}) THEN {no}
                             WHEN {text} <> '' THEN {other} END)",
      fmt::arg("text", fmt::format("CAST({} AS text)", cell)), fmt::arg("yes", yes),
      fmt::arg("no", no), fmt::arg("yes_words", join(flags_in_databases.yes, ", ", sql_text)),
      fmt::arg("no_words", join(flags_in_databases.no, ", ", sql_text)), fmt::arg("other", other));
}

}  // namespace ehsx
