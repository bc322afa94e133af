// Capture in a user's SQLite file. The log holds keys and values as their tables do.
//
// The triggers are in the SQL of old releases, since the user's program has to read them. None
// names a second table of the user's, which would make a migration that rebuilds that table fail.
//
// REPLACE fires no delete trigger. So before each write, the rows in its way get an 'R' document. A
// delta takes that for a delete, which does no harm if the row is still there.
#include <regex>

#include "bo/attached/relations.hpp"
#include "bo/fail.hpp"
#include "bo/text.hpp"
#include "changedoc/capture/kinds.hpp"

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

// Of an index on expressions. SQLite tells those only as part of the index's statement.
std::string collision_in(const std::string& index_sql, const TableFacts& table) {
  static const std::regex list(R"(\(([\s\S]*?)\)\s*(WHERE\b[\s\S]*)?$)", std::regex::icase);
  static const std::regex direction(R"(\s(ASC|DESC)\b)", std::regex::icase);
  std::smatch found;
  std::regex_search(index_sql, found, list);
  const std::string terms = std::regex_replace(found.str(1), direction, "");
  std::vector<std::string> new_row;
  for (const ColumnFacts& column : table.columns) {
    if (in_small_letters(terms).find(in_small_letters(column.name)) != std::string::npos)
      new_row.push_back(fmt::format("new.{0} AS {0}", sql_name(column.name)));
  }
  return fmt::format("({0}) = (SELECT {0} FROM (SELECT {1}))", terms, join(new_row));
}

// A condition for each unique key by which a row can be in the way of `new`.
std::vector<std::string> collisions_in(Connection& database, const TableFacts& table) {
  const std::vector<Value> name{table.name.name};
  std::vector<std::string> collisions = database.texts(
      R"(SELECT printf('"%w" = new."%w"', name, name) FROM pragma_table_info(?1)
         WHERE pk AND NOT EXISTS (SELECT 1 FROM pragma_index_list(?1) WHERE origin = 'pk'))",
      name);
  for (
      Query index = database.query(
          R"(SELECT group_concat(printf('"%w" = new."%w" COLLATE "%w"', c.name, c.name, coll), ' AND '),
                min(cid) = -2, (SELECT sql FROM sqlite_schema WHERE name = i.name)
              FROM pragma_index_list(?) AS i JOIN pragma_index_xinfo(i.name) AS c
              WHERE "unique" AND key GROUP BY i.name ORDER BY i.name)",
          name);
      index.next();) {
    collisions.push_back(index.integer(1) != 0 ? collision_in(std::string(index.text(2)), table)
                                               : std::string(index.text(0)));
  }
  return collisions;
}

// Spells the triggers of one table. `row` is "old.", "new." or nothing.
class TableCapture {
 public:
  explicit TableCapture(const MappedTable& table) : table_(table), node_(*table.node) {}

  void add_triggers(const std::vector<std::string>& collisions,
                    std::vector<SqliteTrigger>& triggers) const {
    const std::string name = table_.facts.name.sql();
    const auto add = [&](std::string_view suffix, std::string_view event, std::string body) {
      triggers.push_back({fmt::format("{}_{}", node_.name, suffix),
                          fmt::format("{} ON {}", event, name), std::move(body)});
    };
    add("insert", "AFTER INSERT", log('I', "new."));
    add("delete", "AFTER DELETE", log('D', "old."));
    const std::string rekeyed = " WHERE " + keys_differ("new.");
    add("update", "AFTER UPDATE",
        log('D', "old.", rekeyed) + log('I', "new.", rekeyed) + log_fields());
    if (collisions.empty()) return;
    const std::string in_the_way =
        fmt::format(" FROM {} WHERE ({})", name, join(collisions, " OR "));
    add("before_insert", "BEFORE INSERT", log('R', "", in_the_way));
    add("before_update", "BEFORE UPDATE",
        log('R', "", fmt::format("{} AND ({})", in_the_way, keys_differ(""))));
  }

 private:
  static std::string differs(const MappedColumn& column, std::string_view row) {
    return fmt::format("old.{0} IS NOT {1}{0} COLLATE BINARY", sql_name(column.name), row);
  }

  std::string keys_differ(std::string_view row) const {
    std::vector<std::string> terms;
    for (const MappedColumns& key : std::span(table_.columns).first(node_.key_count)) {
      for (const MappedColumn& column : key) add_once(terms, differs(column, row));
    }
    return join(terms, " OR ");
  }

  std::string key(std::size_t index, const std::string& row) const {
    if (index >= node_.key_count || (index == root_key_index && !table_.knows_its_root()))
      return "NULL";
    return key_source_sql(table_.columns[index],
                          [&](const MappedColumn& column) { return row + sql_name(column.name); });
  }

  std::string document(char operation, const std::string& row, std::string_view details) const {
    return fmt::format(
        "  INSERT INTO ehsx_change_document\n"
        "    (root_key, node, node_key, parent_key, operation, field, old_value, new_value)\n"
        "    SELECT {}, '{}', {}, {}, '{}', {}",
        key(root_key_index, row), node_.name, key(node_key_index, row), key(parent_key_index, row),
        operation, details);
  }

  std::string log(char operation, const std::string& row, std::string_view rest = {}) const {
    const bool keeps_id =
        node_.is_root() && operation != 'I' && !table_.of(incident_id_field()).empty();
    const std::string id =
        keeps_id ? row + sql_name(table_.of(incident_id_field())[0].name) : "NULL";
    return document(operation, row, fmt::format("NULL, {}, NULL{};\n", id, rest));
  }

  std::string log_fields() const {
    std::string statements;
    for (const Field& field : std::span(node_.fields).subspan(node_.key_count)) {
      for (const MappedColumn& column : table_.of(field)) {
        statements += document('U', "new.",
                               fmt::format("'{0}', old.{1}, new.{1}\n    WHERE {2};\n", field.name,
                                           sql_name(column.name), differs(column, "new.")));
      }
    }
    return statements;
  }

  const MappedTable& table_;
  const Node& node_;
};

class AttachedSqliteCapture final : public SqliteTriggers {
 public:
  explicit AttachedSqliteCapture(StoreConnection& connection) : SqliteTriggers(connection) {}

  std::string create_log_sql() override { return attached_log_tables; }
  std::string drop_triggers_sql() override { return drop_attached_triggers_sql(*store.file()); }

 private:
  void add_triggers(std::vector<SqliteTrigger>& triggers) override {
    for (const MappedTable& table : store.layout().mapping->nodes)
      TableCapture(table).add_triggers(collisions_in(store.sql(), table.facts), triggers);
  }
};

}  // namespace

std::unique_ptr<Capture> attached_sqlite_capture(StoreConnection& store) {
  return std::make_unique<AttachedSqliteCapture>(store);
}

std::string drop_attached_triggers_sql(Database& database) {
  return join(database.texts("SELECT name FROM sqlite_schema WHERE type = 'trigger'"
                             " AND name GLOB 'ehsx_*' AND instr(sql, 'ehsx_change_document')"),
              "", [](const std::string& name) { return "DROP TRIGGER " + sql_name(name) + ";\n"; });
}

}  // namespace ehsx
