#include "changedoc/capture/postgres_function.hpp"

#include <algorithm>
#include <array>

#include "bo/attached/relations.hpp"
#include "bo/fail.hpp"
#include "bo/postgres/types.hpp"
#include "changedoc/capture/parts.hpp"

namespace ehsx {
namespace {

// No setting changes how JSON has these.
constexpr std::array<std::string_view, 13> plain_types{
    "text", "bpchar", "citext",    "int2", "int4", "int8", "numeric",
    "bool", "date",   "timestamp", "uuid", "json", "jsonb"};

// Spells the body of one table's function. `row` is "old" or "new".
class FunctionBody {
 public:
  FunctionBody(const StoreLayout& layout, const MappedTable& table,
               const PostgresCatalog::Table& stored)
      : is_attached_(layout.is_attached()),
        log_(layout.log_table("change_document")),
        table_(table),
        stored_(stored),
        node_(*table.node),
        key_count_(is_attached_ ? node_.key_count : std::min(node_.key_count, parent_key_index)) {}

  std::string text() const {
    const std::string id = node_.is_root() && !table_.of(incident_id_field()).empty()
                               ? cell("old", table_.of(incident_id_field())[0])
                               : "NULL";
    return fmt::format(
        R"(
{begin}
  IF TG_OP = 'UPDATE' AND {same_keys} THEN
{field_updates}    RETURN NULL;
  END IF;
  IF TG_OP <> 'INSERT' THEN
    {deletion}
  END IF;
  IF TG_OP <> 'DELETE' THEN
    {insertion}
  END IF;
  RETURN NULL;
END)",
        fmt::arg("begin", is_attached_ ? read_rows() : "BEGIN"), fmt::arg("same_keys", same_keys()),
        fmt::arg("field_updates", field_updates()),
        fmt::arg("deletion", document('D', "old", fmt::format("NULL, {}, NULL", id))),
        fmt::arg("insertion", document('I', "new", "NULL, NULL, NULL")));
  }

 private:
  // A migration of the user's columns must not make a write fail. If one of those that are mapped
  // is gone, the function takes what the row has. It then counts a missing field as changed, and
  // writes a 'V' document, which refuses deltas, if it cannot even tell which row this is.
  std::string read_rows() const {
    const MappedColumns all = watched_columns(table_);
    const MappedColumns keys = table_.identity(key_count_);
    MappedColumns kept = keys;
    if (node_.is_root())
      std::ranges::copy(table_.of(incident_id_field()), std::back_inserter(kept));
    std::string without_virtual;
    for (const MappedColumn& column : all) {
      if (!stored_.column(column.name).expression.empty())
        without_virtual += " - " + sql_text(column.name);
    }
    return fmt::format(
        R"(DECLARE
  old_row jsonb;
  new_row jsonb;
BEGIN
  BEGIN
    IF TG_OP = 'UPDATE' THEN
      old_row := {all_old};
      new_row := {all_new};
    ELSIF TG_OP = 'INSERT' THEN
      new_row := {inserted};
    ELSE
      old_row := {deleted};
    END IF;
  EXCEPTION WHEN OTHERS THEN
    BEGIN
      old_row := to_jsonb(old){without_virtual};
      new_row := to_jsonb(new){without_virtual};
    EXCEPTION WHEN OTHERS THEN
      new_row := '{{}}';
    END;
    IF NOT coalesce(new_row, old_row) ?& ARRAY[{keys}] THEN
      INSERT INTO {log} (operation, field) VALUES ('V', '{node}');
      RETURN NULL;
    END IF;
  END;)",
        fmt::arg("all_old", object("old", all)), fmt::arg("all_new", object("new", all)),
        fmt::arg("inserted", object("new", keys)), fmt::arg("deleted", object("old", kept)),
        fmt::arg("without_virtual", without_virtual),
        fmt::arg("keys", join(keys, ", ", [](const auto& key) { return sql_text(key.name); })),
        fmt::arg("log", log_), fmt::arg("node", node_.name));
  }

  std::string object(std::string_view row, std::span<const MappedColumn> columns) const {
    constexpr std::size_t most_pairs = 50;  // a function takes 100 arguments
    if (columns.size() > most_pairs)
      return object(row, columns.first(most_pairs)) + " || " +
             object(row, columns.subspan(most_pairs));
    return fmt::format("jsonb_build_object({})",
                       join(columns, ", ", [&](const MappedColumn& column) {
                         return sql_text(column.name) + ", " + value(row, column);
                       }));
  }

  // A trigger's row has NULL for a virtual column. And json may hold what jsonb refuses.
  std::string value(std::string_view row, const MappedColumn& column) const {
    const PostgresCatalog::Column& stored = stored_.column(column.name);
    const std::string plain =
        stored.expression.empty()
            ? fmt::format("{}.{}", row, sql_name(column.name))
            : fmt::format("(SELECT {} FROM (SELECT ({}).*) AS t)", stored.expression, row);
    return stored.type == "json" || stored.type == "_json" ? "CAST(" + plain + " AS text)" : plain;
  }

  std::string cell(std::string_view row, const MappedColumn& column) const {
    if (!is_attached_) return fmt::format("{}.{}", row, sql_name(column.name));
    return fmt::format("{}({}_row ->> {})", column.declared == "bpchar" ? "rtrim" : "", row,
                       sql_text(column.name));
  }

  std::string spelt(std::string_view row, const MappedColumn& column) const {
    return is_attached_ ? cell(row, column)
                        : postgres_spelling(column.type.value(), cell(row, column));
  }

  std::string same_keys() const {
    return join(table_.identity(key_count_), " AND ", [&](const MappedColumn& column) {
      return cell("old", column) + " IS NOT DISTINCT FROM " + cell("new", column);
    });
  }

  std::string key(std::size_t index, std::string_view row) const {
    if (index == node_key_index && node_.is_root()) return "0";
    if (index >= key_count_ || (index == root_key_index && !table_.knows_its_root())) return "NULL";
    return key_source_sql(table_.columns[index],
                          [&](const MappedColumn& column) { return cell(row, column); });
  }

  std::string document(char operation, std::string_view row, std::string_view details) const {
    return fmt::format(
        "INSERT INTO {}\n"
        "        (root_key, node, node_key, parent_key, operation, field, old_value, new_value)\n"
        "        VALUES ({}, '{}', {}, {}, '{}', {});",
        log_, key(root_key_index, row), node_.name, key(node_key_index, row),
        key(parent_key_index, row), operation, details);
  }

  std::string field_updates() const {
    std::string statements;
    for (const Field& field : std::span(node_.fields).subspan(key_count_)) {
      for (const MappedColumn& column : table_.of(field)) {
        const std::string details =
            fmt::format("'{}', {}, {}", field.name, spelt("old", column), spelt("new", column));
        const std::string is_missing =
            is_attached_ ? " OR NOT new_row ? " + sql_text(column.name) : "";
        statements += fmt::format("    IF {} IS DISTINCT FROM {}{} THEN\n      {}\n    END IF;\n",
                                  cell("old", column), cell("new", column), is_missing,
                                  document('U', "new", details));
      }
    }
    return statements;
  }

  const bool is_attached_;
  const std::string log_;
  const MappedTable& table_;
  const PostgresCatalog::Table& stored_;
  const Node& node_;
  const std::size_t key_count_;  // in our own tables, a new parent is just an update
};

}  // namespace

std::string function_body(const StoreLayout& layout, const MappedTable& table,
                          const PostgresCatalog::Table& stored) {
  return FunctionBody(layout, table, stored).text();
}

std::string function_settings(const MappedTable& table, const PostgresCatalog::Table& stored) {
  constexpr const char* digits = "extra_float_digits = 3";
  constexpr const char* zone = "TimeZone = 'UTC'";
  std::set<std::string> settings;
  for (const MappedColumn& each : watched_columns(table)) {
    const PostgresCatalog::Column& column = stored.column(each.name);
    if (column.type.starts_with("float")) {
      settings.insert(digits);
    } else if (column.type == "timestamptz") {
      settings.insert(zone);
    } else if (column.enum_type == 0 && std::ranges::count(plain_types, column.type) == 0) {
      settings.insert({digits, zone, "DateStyle = 'ISO'", "IntervalStyle = 'postgres'",
                       "bytea_output = 'hex'"});
    }
  }
  return join(settings, "", [](const std::string& setting) { return " SET " + setting; });
}

}  // namespace ehsx
