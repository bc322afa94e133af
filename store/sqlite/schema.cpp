#include "store/sqlite/schema.hpp"

#include <algorithm>
#include <array>

#include "base/fail.hpp"
#include "base/text.hpp"
#include "base/value_text.hpp"
#include "store/sqlite/instant_check.hpp"

namespace ehsx {
namespace {

// What every child's DataSource reads of its incident. An index of these is a tenth of the table.
constexpr std::array<std::string_view, 5> header_fields{"root_key", "incident_id", "occurred_on",
                                                        "location_id", "status"};

std::string_view storage_type(Type type) {
  if (is_stored_as_text(type)) return "TEXT";
  return type == Type::Real ? "REAL" : "INTEGER";
}

// What a STRICT table cannot check by itself, with {0} for the column. The modifier makes SQLite
// turn 30 February into a day of March, which then differs from what was written.
std::string_view value_check(Type type) {
  switch (type) {
    case Type::Text:
    case Type::Integer: return {};
    case Type::Real: return "abs({0}) < 9e999";
    case Type::Boolean: return "{0} = 0 OR {0} = 1";
    case Type::Date: return "length({0}) = 10 AND {0} IS date({0}, '+0 days')";
    case Type::Timestamp: return instant_check;
    case Type::Decimal:
      return "({0} GLOB '[0-9]*' OR {0} GLOB '-[0-9]*') AND {0} NOT GLOB '?*[^0-9.]*'"
             " AND {0} NOT GLOB '*.*.*' AND {0} NOT GLOB '*.????*[1-9]*'"
             " AND instr(ltrim({0}, '-') || '.', '.') <= 31";
  }
  return {};
}

// All other tables are clustered in key order.
bool has_rowid(const Node& table) { return table.is_root() && !table.is_master; }

template <class Format>
std::string table_with(const Node& table, Format column) {
  const std::string key =
      table.is_master ? names_of(std::span(table.fields).first(table.key_count)) : key_order(table);
  return fmt::format("CREATE TABLE {} (\n  {}{}{}\n) STRICT{};\n", sql_name(table.name),
                     join(table.fields, ",\n  ", column),
                     has_rowid(table) ? "" : fmt::format(",\n  PRIMARY KEY ({})", key),
                     table.at_most_one ? ",\n  UNIQUE (root_key)" : "",
                     has_rowid(table) ? "" : ", WITHOUT ROWID");
}

// A parent finds its rows among its incident's first few by looking at each, and any further ones
// by an index. So an incident with thousands costs no more for each, and the usual one costs
// writers no entry in an index.
constexpr int last_unindexed_key = 100;

// `statement(table, rows)` for each table below `node`, where `rows` is the condition for
// belonging to the row `old`. The root's orphans count as its descendants.
template <class Statement>
std::string for_descendants(const Node& node, bool use_index, Statement statement) {
  std::string sql;
  if (node.is_root()) {
    for (const Node& other : node.model->nodes()) {
      if (!other.is_root()) sql += statement(sql_name(other.name), "root_key = old.root_key");
    }
    return sql;
  }
  for (const Node* child : node.children) {
    const auto add = [&](const std::string& further) {
      sql += statement(sql_name(child->name),
                       "root_key = old.root_key AND parent_key = old.node_key" + further);
    };
    add(use_index ? fmt::format(" AND node_key <= {}", last_unindexed_key) : "");
    if (use_index) add(fmt::format(" AND node_key > {}", last_unindexed_key));
  }
  return sql;
}

}  // namespace

std::optional<Type> type_declared_as(const std::string& declared) {
  constexpr std::array<std::pair<std::wstring_view, Type>, 12> parts{{{L"bool", Type::Boolean},
                                                                      {L"datetime", Type::Text},
                                                                      {L"timestamp", Type::Text},
                                                                      {L"date", Type::Date},
                                                                      {L"int", Type::Integer},
                                                                      {L"char", Type::Text},
                                                                      {L"clob", Type::Text},
                                                                      {L"text", Type::Text},
                                                                      {L"real", Type::Real},
                                                                      {L"floa", Type::Real},
                                                                      {L"doub", Type::Real},
                                                                      {L"dec", Type::Decimal}}};
  const std::wstring name = fold_case(declared);
  for (const auto& [part, type] : parts) {
    if (name.contains(part)) return type;
  }
  return std::nullopt;
}

std::string key_order_hint(const Node& node, std::span<const Field* const> fields) {
  if (!has_rowid(node)) return "INDEXED BY " + sql_name("sqlite_autoindex_" + node.name + "_1");
  const auto in_header = [](const Field* field) {
    return !field->node->is_root() || std::ranges::contains(header_fields, field->name);
  };
  return std::ranges::all_of(fields, in_header) ? "INDEXED BY incident_header" : "NOT INDEXED";
}

std::string typed_column_sql(const Field& field, bool not_null) {
  const std::string name = sql_name(field.name);
  std::string sql =
      fmt::format("{} {}{}", name, storage_type(field.type), not_null ? " NOT NULL" : "");
  if (const std::string_view check = value_check(field.type); !check.empty()) {
    // SQLite reports a failed check by its name, so the name is the writer's error message.
    const std::string message = fmt::format("{} must be {}", field.name, expected(field.type));
    sql += fmt::format(" CONSTRAINT {} CHECK ({} IS NULL OR {})", sql_name(message), name,
                       fmt::format(fmt::runtime(check), name));
  }
  return sql;
}

std::string column_sql(const Field& field) {
  const std::string bare = typed_column_sql(field, false);
  if (field.is(Model::standard().root().fields[root_key_index]))
    return bare + " PRIMARY KEY AUTOINCREMENT";
  if (field.is(incident_id_field())) return bare + " NOT NULL UNIQUE CHECK (incident_id <> '')";
  return typed_column_sql(field, field.index < field.node->key_count) + default_sql(field);
}

std::string table_sql(const Node& table) { return table_with(table, column_sql); }

std::string loose_table_sql(const Node& table) {
  return table_with(table, [&](const Field& field) {
    const bool is_rowid = field.index == root_key_index && has_rowid(table);
    return fmt::format("{} {}{}", sql_name(field.name), storage_type(field.type),
                       is_rowid ? " PRIMARY KEY" : "");
  });
}

std::string header_index_sql() {
  return fmt::format("CREATE INDEX incident_header ON incident ({})", join(header_fields));
}

std::string parent_index_sql(const Node& grandchild) {
  return fmt::format(
      "CREATE INDEX IF NOT EXISTS {} ON {} (root_key, parent_key) WHERE node_key > {};\n",
      sql_name("ehsx_" + grandchild.name + "_by_parent"), sql_name(grandchild.name),
      last_unindexed_key);
}

std::string delete_descendants_sql(const Node& node, bool use_index) {
  return for_descendants(node, use_index, [](const std::string& table, std::string_view rows) {
    return fmt::format("  DELETE FROM {} WHERE {};\n", table, rows);
  });
}

std::string move_descendants_sql(const Node& node, bool use_index) {
  // A row whose key is taken in its new incident gets the next free one. So the writer's OR IGNORE
  // or OR REPLACE, which would apply here, can act only on a second investigation.
  return for_descendants(node, use_index, [&](const std::string& table, std::string_view rows) {
    return fmt::format(
        "  UPDATE {0} SET root_key = new.root_key,{1} node_key = coalesce((\n"
        "    SELECT (SELECT max(node_key) + 1 FROM {0} WHERE root_key = taken.root_key)\n"
        "    FROM {0} AS taken WHERE new.root_key <> old.root_key\n"
        "      AND taken.root_key = new.root_key AND taken.node_key = {0}.node_key), node_key)\n"
        "  WHERE {2};\n",
        table, node.is_root() ? "" : " parent_key = new.node_key,", rows);
  });
}

}  // namespace ehsx
