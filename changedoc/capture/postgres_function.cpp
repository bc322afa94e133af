#include "changedoc/capture/postgres_function.hpp"

#include <algorithm>
#include <array>
#include <set>

#include "base/fail.hpp"
#include "changedoc/capture/parts.hpp"
#include "changedoc/kept_values.hpp"
#include "db/postgres/types.hpp"
#include "store/attached/relations.hpp"

namespace ehsx {
namespace {

// No setting changes how JSON has these.
constexpr std::array<std::string_view, 13> plain_types{
    "text", "bpchar", "citext",    "int2", "int4", "int8", "numeric",
    "bool", "date",   "timestamp", "uuid", "json", "jsonb"};

// Among them is json, which may hold what jsonb refuses.
constexpr std::array<std::string_view, 13> cast_types{"text", "bpchar",  "citext", "int2",   "int4",
                                                      "int8", "numeric", "float4", "float8", "bool",
                                                      "uuid", "json",    "_json"};

// Spells the body of one table's function. `row` is "old" or "new".
class FunctionBody {
 public:
  FunctionBody(const StoreLayout& layout, const MappedTable& table,
               const PostgresCatalog::Table& stored)
      : is_attached_(layout.is_attached()),
        log_(layout.log_table("change_document")),
        values_(layout.log_table("change_value")),
        table_(table),
        stored_(stored),
        node_(*table.node),
        key_count_(is_attached_ ? node_.key_count : key_count_in_log(node_)) {}

  std::string text() const {
    const std::string id = is_incident() && !table_.of(incident_id_field()).empty()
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
  bool is_incident() const { return node_.is_root() && !node_.is_master; }

  // A migration of the user's columns must not make a write fail. So the function first copies the
  // mapped ones into arrays of text, and if one of them is gone, takes what the row has as JSON. It
  // then counts a missing field as changed. If it cannot even tell which row this is, it writes a
  // 'V' document, which refuses deltas.
  std::string read_rows() const {
    const MappedColumns keys = table_.identity(key_count_);
    // The keys come first in the arrays, and then the incident's ID.
    const MappedColumns named = table_.identity(key_count_ + (node_.is_root() ? 1 : 0));
    const auto array = [&](std::string_view row, const MappedColumns& columns) {
      return join(columns, ", ", [&](const MappedColumn& column) { return as_text(row, column); });
    };
    const auto from_json = [&](const std::string& row) {
      return join(columns_, ", ", [&](const MappedColumn& column) {
        return row + "_json ->> " + sql_text(column.name);
      });
    };
    std::string without_virtual;
    for (const MappedColumn& column : columns_) {
      if (!stored_.column(column.name).expression.empty())
        without_virtual += " - " + sql_text(column.name);
    }
    return fmt::format(
        R"(DECLARE
  old_row text[];
  new_row text[];
  old_json jsonb;
  new_json jsonb;
BEGIN
  BEGIN
    IF TG_OP = 'UPDATE' THEN
      old_row := ARRAY[{all_old}];
      new_row := ARRAY[{all_new}];
    ELSIF TG_OP = 'INSERT' THEN
      new_row := ARRAY[{inserted}];
    ELSE
      old_row := ARRAY[{deleted}];
    END IF;
  EXCEPTION WHEN OTHERS THEN
    BEGIN
      old_json := to_jsonb(old){without_virtual};
      new_json := to_jsonb(new){without_virtual};
    EXCEPTION WHEN OTHERS THEN
      new_json := '{{}}';
    END;
    IF NOT coalesce(new_json, old_json) ?& ARRAY[{keys}] THEN
      INSERT INTO {log} (operation, field) VALUES ('V', '{node}');
      RETURN NULL;
    END IF;
    old_row := ARRAY[{old_from_json}];
    new_row := ARRAY[{new_from_json}];
  END;)",
        fmt::arg("all_old", array("old", columns_)), fmt::arg("all_new", array("new", columns_)),
        fmt::arg("inserted", array("new", keys)), fmt::arg("deleted", array("old", named)),
        fmt::arg("without_virtual", without_virtual),
        fmt::arg("keys", join(keys, ", ", [](const auto& key) { return sql_text(key.name); })),
        fmt::arg("old_from_json", from_json("old")), fmt::arg("new_from_json", from_json("new")),
        fmt::arg("log", log_), fmt::arg("node", node_.name));
  }

  // As JSON spells it, which for the usual types is what a cast gives more quickly. A trigger's row
  // has NULL for a virtual column.
  std::string as_text(std::string_view row, const MappedColumn& column) const {
    const PostgresCatalog::Column& stored = stored_.column(column.name);
    const std::string value =
        stored.expression.empty()
            ? fmt::format("{}.{}", row, sql_name(column.name))
            : fmt::format("(SELECT {} FROM (SELECT ({}).*) AS t)", stored.expression, row);
    return std::ranges::contains(cast_types, stored.type) ? "CAST(" + value + " AS text)"
                                                          : "to_jsonb(" + value + ") #>> '{}'";
  }

  std::string cell(std::string_view row, const MappedColumn& column) const {
    if (!is_attached_) return fmt::format("{}.{}", row, sql_name(column.name));
    const auto found = std::ranges::find(columns_, column.name, &MappedColumn::name);
    return fmt::format("{}({}_row[{}])", column.declared == "bpchar" ? "rtrim" : "", row,
                       found - columns_.begin() + 1);
  }

  std::string formatted(std::string_view row, const MappedColumn& column) const {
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
    if (node_.is_master || index >= key_count_ ||
        (index == root_key_index && !table_.knows_its_root()))
      return "NULL";
    return key_source_sql(table_.columns[index],
                          [&](const MappedColumn& column) { return cell(row, column); });
  }

  std::string document(char operation, std::string_view row, std::string_view details) const {
    const std::string insert = fmt::format(
        R"(INSERT INTO {log}
        (root_key, node, node_key, parent_key, operation, field, old_value, new_value)
        VALUES ({root_key}, '{node}', {node_key}, {parent_key}, '{operation}', {details}))",
        fmt::arg("log", log_), fmt::arg("root_key", key(root_key_index, row)),
        fmt::arg("node", node_.name), fmt::arg("node_key", key(node_key_index, row)),
        fmt::arg("parent_key", key(parent_key_index, row)), fmt::arg("operation", operation),
        fmt::arg("details", details));
    const std::span<const Field> kept = fields_kept(node_, operation);
    if (is_attached_ || kept.empty()) return insert + ';';
    return fmt::format(R"(WITH document AS ({insert} RETURNING number)
      INSERT INTO {table} SELECT document.number, kept.* FROM document, (VALUES {values}) AS kept
      WHERE kept.column2 IS NOT NULL;)",
                       fmt::arg("insert", insert), fmt::arg("table", values_),
                       fmt::arg("values", join(kept, ", ", [&](const Field& field) {
                                  return fmt::format("('{}', {})", field.name,
                                                     formatted(row, table_.of(field)[0]));
                                })));
  }

  std::string field_updates() const {
    std::string statements;
    for (const Field& field : std::span(node_.fields).subspan(key_count_)) {
      for (const MappedColumn& column : table_.of(field)) {
        const std::string details = fmt::format("'{}', {}, {}", field.name,
                                                formatted("old", column), formatted("new", column));
        const std::string is_missing =
            is_attached_ ? " OR NOT new_json ? " + sql_text(column.name) : "";
        statements += fmt::format("    IF {} IS DISTINCT FROM {}{} THEN\n      {}\n    END IF;\n",
                                  cell("old", column), cell("new", column), is_missing,
                                  document('U', "new", details));
      }
    }
    return statements;
  }

  const bool is_attached_;
  const std::string log_;
  const std::string values_;
  const MappedTable& table_;
  const PostgresCatalog::Table& stored_;
  const MappedColumns columns_ = watched_columns(table_);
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
    } else if (column.enum_type == 0 && !std::ranges::contains(plain_types, column.type)) {
      settings.insert({digits, zone, "DateStyle = 'ISO'", "IntervalStyle = 'postgres'",
                       "bytea_output = 'hex'"});
    }
  }
  return join(settings, "", [](const std::string& setting) { return " SET " + setting; });
}

}  // namespace ehsx
