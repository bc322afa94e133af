#include "bo/schema.hpp"

#include <toml++/toml.h>

#include <algorithm>
#include <array>

#include "bo/embedded.hpp"
#include "bo/extension.hpp"
#include "bo/fail.hpp"
#include "bo/spelling.hpp"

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
    case Type::Timestamp:
      return "length({0}) = 20 AND {0} IS strftime('%Y-%m-%dT%H:%M:%SZ', {0}, '+0 days')";
    case Type::Decimal:
      return "({0} GLOB '[0-9]*' OR {0} GLOB '-[0-9]*') AND {0} NOT GLOB '?*[^0-9.]*'"
             " AND {0} NOT GLOB '*.*.*' AND {0} NOT GLOB '*.????*[1-9]*'"
             " AND instr(ltrim({0}, '-') || '.', '.') <= 31";
  }
  return {};
}

std::string column_sql(const Field& field) {
  const std::string bare = typed_column_sql(field, false);
  if (field.is(Model::standard().root().fields[root_key_index]))
    return bare + " PRIMARY KEY AUTOINCREMENT";
  if (field.is(incident_id_field())) return bare + " NOT NULL UNIQUE CHECK (incident_id <> '')";
  return typed_column_sql(field, field.index < field.node->key_count);
}

// Without `key`, a rowid table. With it, the rows are clustered in key order.
std::string table_sql(const Node& table, const std::string& key) {
  return fmt::format("CREATE TABLE {} (\n  {}{}{}\n) STRICT{};\n", sql_name(table.name),
                     join(table.fields, ",\n  ", column_sql),
                     key.empty() ? "" : fmt::format(",\n  PRIMARY KEY ({})", key),
                     table.at_most_one ? ",\n  UNIQUE (root_key)" : "",
                     key.empty() ? "" : ", WITHOUT ROWID");
}

void insert_code_texts(Database& store) {
  for (const auto& [list, codes] : toml::parse(embedded_files().at("codes.toml"))) {
    for (const auto& [code, texts] : *codes.as_table()) {
      for (const auto& [language, text] : *texts.as_table()) {
        store.execute("INSERT INTO code_text (list, code, language, text) VALUES (?, ?, ?, ?)",
                      {std::string(list), std::string(code), std::string(language),
                       text.value_or(std::string())});
      }
    }
  }
}

// `statement(table, rows)` for each table below `node`, where `rows` is the condition for
// belonging to the row `old`. The root's orphans count as its descendants.
template <class Statement>
std::string for_descendants(const Node& node, Statement statement) {
  std::string sql;
  for (const Node& other : node.model->nodes()) {
    if (other.is_root() || (!node.is_root() && other.parent != &node)) continue;
    sql += statement(sql_name(other.name),
                     node.is_root() ? "root_key = old.root_key"
                                    : "root_key = old.root_key AND parent_key = old.node_key");
  }
  return sql;
}

}  // namespace

const Field& incident_id_field() {
  static const Field& field = Model::standard().field("incident_id");
  return field;
}

const Field& source_field() {
  static const Field& field = Model::standard().field("source");
  return field;
}

Key highest_root_key(Database& store) {
  Key highest = store.integer("SELECT seq FROM sqlite_sequence WHERE name = 'incident'");
  for (const Node& node : model_of(store).nodes()) {
    highest = std::max(highest, store.integer("SELECT max(root_key) FROM " + sql_name(node.name)));
  }
  return highest;
}

std::optional<Key> root_key_of(Database& store, const std::string& incident_id) {
  static const std::string sql = "SELECT root_key FROM incident WHERE incident_id = ?";
  Query found = store.query(sql, {incident_id});
  return found.next() ? std::optional(found.integer(0)) : std::nullopt;
}

std::string key_order_hint(const Node& node, std::span<const Field* const> fields) {
  if (node.is_master || !node.is_root())
    return "INDEXED BY " + sql_name("sqlite_autoindex_" + node.name + "_1");
  const auto in_header = [](const Field* field) {
    return !field->node->is_root() || std::ranges::count(header_fields, field->name) > 0;
  };
  return std::ranges::all_of(fields, in_header) ? "INDEXED BY incident_header" : "NOT INDEXED";
}

void fail_bad_cell(const Field& field, Key root_key, std::string_view content) {
  fail(ErrorCode::BadData, "{}.{} at root_key {}: {} is not {}; correct it in the store",
       field.node->name, field.name, root_key, field.personal ? "the value" : shown(content),
       expected(field.type));
}

std::filesystem::path existing_store(const std::filesystem::path& workspace) {
  std::filesystem::path file = workspace / store_file_name;
  if (std::error_code unreadable; !std::filesystem::exists(file, unreadable) && !unreadable) {
    fail(ErrorCode::NotFound,
         "there is no {}; make a workspace with 'ehsx init', or name one with -C", file.string());
  }
  return file;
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

void create_table(Database& store, const Node& node) {
  store.run_script(table_sql(node, node.is_root() ? "" : "root_key, node_key"));
}

void add_column(Database& store, const Field& field) {
  store.run_script(
      fmt::format("ALTER TABLE {} ADD COLUMN {}", sql_name(field.node->name), column_sql(field)));
}

void create_tables(Database& store) {
  for (const Node& node : Model::standard().nodes()) create_table(store, node);
  for (const Node& table : Model::standard().master_data()) {
    store.run_script(table_sql(table, names_of(std::span(table.fields).first(table.key_count))));
  }
  store.run_script(
      fmt::format("CREATE INDEX incident_header ON incident ({})", join(header_fields)));
  store.run_script("CREATE TABLE change_user (name TEXT NOT NULL) STRICT");
  insert_code_texts(store);
  store.run_script(fmt::format("PRAGMA user_version = {}", version_without_extension));
}

std::string delete_descendants_sql(const Node& node) {
  return for_descendants(node, [](const std::string& table, std::string_view rows) {
    return fmt::format("  DELETE FROM {} WHERE {};\n", table, rows);
  });
}

std::string move_descendants_sql(const Node& node) {
  // A row whose key is taken in its new incident gets the next free one. So the writer's OR IGNORE
  // or OR REPLACE, which would apply here, can act only on a second investigation.
  return for_descendants(node, [&](const std::string& table, std::string_view rows) {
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
