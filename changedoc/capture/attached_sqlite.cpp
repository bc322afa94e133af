// Capture in a user's SQLite file. The log holds keys and values as their tables do.
//
// The triggers are in the SQL of old releases, since the user's program has to read them. None
// names a second table of the user's, which would make a migration that rebuilds that table fail.
//
// REPLACE fires no delete trigger. So before each write, the rows in its way get an 'R' document. A
// delta takes that for a delete, which does no harm if the row is still there.
#include "base/fail.hpp"
#include "changedoc/capture/collisions.hpp"
#include "changedoc/capture/sqlite_triggers.hpp"
#include "store/attached/relations.hpp"

namespace ehsx {
namespace {

constexpr const char* attached_log_tables =
    R"(CREATE TABLE IF NOT EXISTS ehsx_change_log (store_id TEXT NOT NULL);
CREATE TABLE IF NOT EXISTS ehsx_change_document (
  number INTEGER PRIMARY KEY,
  changed_at REAL DEFAULT (julianday('now')),
  root_key, node TEXT, node_key, parent_key, operation TEXT, field TEXT, old_value, new_value
);
)";

// Spells the triggers of one table. `row` is "old.", "new." or nothing.
class TableCapture {
 public:
  explicit TableCapture(const MappedTable& table) : table_(table), node_(*table.node) {}

  std::vector<SqliteTrigger> triggers(const std::vector<std::string>& collisions,
                                      const std::string& log_fields) const {
    std::vector<SqliteTrigger> triggers;
    const std::string name = table_.facts.name.sql();
    const auto add = [&](std::string_view suffix, std::string_view event, std::string body) {
      triggers.push_back({fmt::format("{}_{}", node_.name, suffix),
                          fmt::format("{} ON {}", event, name), std::move(body)});
    };
    add("insert", "AFTER INSERT", log('I', "new."));
    add("delete", "AFTER DELETE", log('D', "old."));
    const std::string rekeyed = " WHERE " + keys_differ("new.");
    add("update", "AFTER UPDATE",
        log('D', "old.", rekeyed) + log('I', "new.", rekeyed) + log_fields);
    if (collisions.empty()) return triggers;
    const auto log_in_the_way = [&](const std::string& condition) {
      return join(collisions, "", [&](const std::string& collision) {
        return log('R', "", fmt::format(" FROM {} WHERE {}{}", name, collision, condition));
      });
    };
    add("before_insert", "BEFORE INSERT", log_in_the_way(""));
    add("before_update", "BEFORE UPDATE", log_in_the_way(" AND (" + keys_differ("") + ')'));
    return triggers;
  }

  std::string log_field(const Field& field) const {
    const MappedColumn& column = table_.of(field)[0];
    return document('U', "new.",
                    fmt::format("'{0}', old.{1}, new.{1}\n    WHERE {2};\n", field.name,
                                sql_name(column.name), differs(column, "new.")));
  }

 private:
  static std::string differs(const MappedColumn& column, std::string_view row) {
    return fmt::format("old.{0} IS NOT {1}{0} COLLATE BINARY", sql_name(column.name), row);
  }

  std::string keys_differ(std::string_view row) const {
    return join(table_.identity(node_.key_count), " OR ",
                [&](const MappedColumn& column) { return differs(column, row); });
  }

  std::string key(std::size_t index, const std::string& row) const {
    if (index >= node_.key_count || (index == root_key_index && !table_.knows_its_root()))
      return "NULL";
    return key_source_sql(table_.columns[index],
                          [&](const MappedColumn& column) { return row + sql_name(column.name); });
  }

  std::string document(char operation, const std::string& row, std::string_view details) const {
    return fmt::format(
        R"(  INSERT INTO ehsx_change_document
    (root_key, node, node_key, parent_key, operation, field, old_value, new_value)
    SELECT {root_key}, '{node}', {node_key}, {parent_key}, '{operation}', {details})",
        fmt::arg("root_key", key(root_key_index, row)), fmt::arg("node", node_.name),
        fmt::arg("node_key", key(node_key_index, row)),
        fmt::arg("parent_key", key(parent_key_index, row)), fmt::arg("operation", operation),
        fmt::arg("details", details));
  }

  std::string log(char operation, const std::string& row, std::string_view rest = {}) const {
    const bool keeps_id =
        node_.is_root() && operation != 'I' && !table_.of(incident_id_field()).empty();
    const std::string id =
        keeps_id ? row + sql_name(table_.of(incident_id_field())[0].name) : "NULL";
    return document(operation, row, fmt::format("NULL, {}, NULL{};\n", id, rest));
  }

  const MappedTable& table_;
  const Node& node_;
};

std::string drop_attached_triggers_sql(Connection& database) {
  return join(database.texts(R"(
    SELECT name FROM sqlite_schema
    WHERE type = 'trigger' AND name GLOB 'ehsx_*' AND instr(sql, 'ehsx_change_document'))"),
              "", [](const std::string& name) { return "DROP TRIGGER " + sql_name(name) + ";\n"; });
}

class AttachedSqliteCapture final : public SqliteTriggers {
 public:
  explicit AttachedSqliteCapture(StoreReader& connection) : SqliteTriggers(connection) {}

  std::string create_log_sql() override { return attached_log_tables; }

 private:
  std::string drop_triggers_sql() override { return drop_attached_triggers_sql(store.sql()); }

  std::vector<CapturedTable> captured_tables() override {
    std::vector<CapturedTable> tables;
    for (const MappedTable& table : mapping->nodes)
      tables.push_back({table.node, table.facts.name.name});
    return tables;
  }

  void add_triggers(std::vector<SqliteTrigger>& triggers) override {
    for (const MappedTable& table : mapping->nodes) {
      std::string log_fields;
      for (const Field& field : std::span(table.node->fields).subspan(table.node->key_count)) {
        if (!table.of(field).empty()) log_fields += log_field_sql(table, field);
      }
      triggers.append_range(attached_triggers(
          table, collisions_in(store.sql(), catalog(), table.facts.name.name), log_fields));
    }
  }
};

}  // namespace

std::vector<SqliteTrigger> attached_triggers(const MappedTable& table,
                                             const std::vector<std::string>& collisions,
                                             const std::string& log_fields) {
  return TableCapture(table).triggers(collisions, log_fields);
}

std::string log_field_sql(const MappedTable& table, const Field& field) {
  return TableCapture(table).log_field(field);
}

std::unique_ptr<Capture> attached_sqlite_capture(StoreReader& store) {
  return std::make_unique<AttachedSqliteCapture>(store);
}

std::string detach_sql(SqliteConnection& file, const StoreLayout& /*layout*/) {
  return drop_attached_triggers_sql(file) +
         (file.has_table("ehsx_change_seal") ? "DROP VIEW ehsx_change_seal;\n" : "");
}

}  // namespace ehsx
