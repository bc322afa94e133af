// Capture in a SQLite store of our own. What each kind of write becomes:
//
//   insert, delete      one document; that of a delete keeps the row's values in change_value
//   update              one document for each field whose value differs, so none for a no-op
//   new key, or a move  a delete under the old key and an insert under the new; children follow
//   REPLACE             a delete of each row that was in the way, with its children; then the write
//
// A document of master data has no root key. Its row's key is in change_value.
//
// REPLACE is the hard one, because SQLite fires no delete trigger for it. A BEFORE trigger notes
// the rows in the way in <node>_at_risk. It cannot do more, since it also fires for a write that
// is then ignored. The AFTER trigger touches the notes whose rows are really gone, and a trigger
// on the notes does what the delete trigger would have done. A note left by an ignored write is
// harmless: whatever deletes or re-keys its row removes it too.
#include "base/fail.hpp"
#include "changedoc/capture/collisions.hpp"
#include "changedoc/capture/sqlite_triggers.hpp"
#include "changedoc/kept_values.hpp"
#include "store/sqlite/schema.hpp"

namespace ehsx {
namespace {

// The log has no index, since every writer would pay for it.
// Numbers have no gaps, and never start again because the newest document cannot be deleted.
// change_author has a row for each transaction that named its user in change_user, and
// import_run one for each import; both say which numbers were theirs. import_agreement
// lists the changes made by hand that an imported file has since confirmed.
constexpr const char* log_tables = R"(
CREATE TABLE change_log (store_id TEXT NOT NULL) STRICT;
CREATE TABLE change_document (
  number INTEGER PRIMARY KEY,
  changed_at REAL DEFAULT (julianday('now')),
  root_key INTEGER,
  node TEXT,
  node_key INTEGER,
  operation TEXT,
  field TEXT,
  old_value ANY,
  new_value ANY
) STRICT;
CREATE TABLE change_author (
  first_number INTEGER PRIMARY KEY,
  last_number INTEGER,
  user TEXT
) STRICT;
CREATE TABLE import_run (
  number INTEGER PRIMARY KEY,
  imported_at TEXT NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%SZ')),
  source TEXT NOT NULL,
  files TEXT NOT NULL,
  hashes TEXT NOT NULL,
  after_number INTEGER NOT NULL,
  last_number INTEGER NOT NULL
) STRICT;
CREATE TABLE import_agreement (change_number INTEGER PRIMARY KEY) STRICT;
)";

constexpr const char* value_table = R"(CREATE TABLE IF NOT EXISTS change_value (
  number INTEGER,
  field TEXT,
  value ANY,
  PRIMARY KEY (number, field)
) STRICT, WITHOUT ROWID;
)";

// AUTOINCREMENT takes note only of keys that are inserted.
constexpr const char* use_up_root_key =
    "  UPDATE sqlite_sequence SET seq = max(seq, new.root_key) WHERE name = 'incident';\n";

std::vector<SqliteTrigger> author_triggers() {
  const std::string newest = "(SELECT coalesce(max(number), 0) FROM change_document)";
  const std::string unfinished =
      "first_number = (SELECT max(first_number) FROM change_author) AND last_number IS NULL";
  return {{"user_begins", "AFTER INSERT ON change_user",
           fmt::format("  DELETE FROM change_author WHERE {};\n"
                       "  INSERT INTO change_author VALUES ({} + 1, NULL, new.name);\n",
                       unfinished, newest)},
          {"user_ends", "AFTER DELETE ON change_user",
           fmt::format("  DELETE FROM change_author WHERE {0} AND first_number > {1};\n"
                       "  UPDATE change_author SET last_number = {1} WHERE {0};\n",
                       unfinished, newest)}};
}

// Spells the triggers of one node or table of master data. `row` is "old", "new" or a table's name.
class NodeCapture {
 public:
  // `users_collisions` are those of the unique indexes that a user has added.
  explicit NodeCapture(const Node& node, std::vector<std::string> users_collisions = {},
                       bool is_of_release = false)
      : node_(node),
        is_of_release_(is_of_release),
        is_incident_(node.is_root() && !node.is_master),
        keys_(std::span(node.fields).first(key_count_in_log(node))),
        table_(sql_name(node.name)),
        notes_(sql_name(node.name + "_at_risk")),
        users_collisions_(std::move(users_collisions)) {}

  std::string notes_table() const {
    return fmt::format("CREATE TABLE {} ({})", notes_, column_list(node_.fields));
  }

  void add_triggers(std::vector<SqliteTrigger>& triggers) const {
    const auto add = [&](std::string_view name, std::string event, std::string body) {
      triggers.push_back(
          {fmt::format("{}_{}", node_.name, name), std::move(event), std::move(body)});
    };
    const std::string key_update =
        fmt::format("UPDATE OF {}{} ON {}", names_of(keys_),
                    is_incident_ ? ", rowid, oid, _rowid_, incident_id" : "", table_);
    const std::string rekeyed = fmt::format("NOT ({})", same_key("old", "new"));
    const std::string removal =
        forget("old") + log_delete() +
        (node_.is_master ? "" : delete_descendants_sql(node_, !is_of_release_));

    add("before_insert", fmt::format("BEFORE INSERT ON {} WHEN {}", table_, any_in_the_way()),
        note("1"));
    // A user's index may be on any column.
    const bool has_users_index = !users_collisions_.empty();
    add("before_key", "BEFORE " + (has_users_index ? "UPDATE ON " + table_ : key_update),
        note(fmt::format("NOT ({})", same_key(table_, "old"))));
    add("insert", "AFTER INSERT ON " + table_, log_insert());
    // SQLite fires the later trigger first. Only the order of the two documents depends on that.
    add("replace", fmt::format("AFTER INSERT ON {} WHEN EXISTS (SELECT 1 FROM {})", table_, notes_),
        settle());
    add("key", fmt::format("AFTER {} WHEN {}", key_update, rekeyed),
        forget("old") + settle() + log_delete() + log_insert() +
            (node_.is_master ? "" : move_descendants_sql(node_, !is_of_release_)) +
            (is_incident_ ? use_up_root_key : ""));
    if (is_incident_ || has_users_index) {
      add("id",
          fmt::format("AFTER UPDATE {}ON {} WHEN {}", has_users_index ? "" : "OF incident_id ",
                      table_, same_key("old", "new")),
          forget("old") + settle());
    }
    add("delete", "AFTER DELETE ON " + table_, removal);
    add("replaced", "AFTER UPDATE ON " + notes_, removal);

    for (const Field& field : std::span(node_.fields).subspan(keys_.size())) {
      const std::string column = sql_name(field.name);
      add("update_" + field.name,
          fmt::format("AFTER UPDATE OF {0} ON {1} WHEN old.{0} IS NOT new.{0}", column, table_),
          log('U', "new", ", field, old_value, new_value",
              fmt::format(", '{0}', old.{1}, new.{1}", field.name, column)));
    }
  }

 private:
  std::string same_key(std::string_view row, std::string_view other) const {
    return join(keys_, " AND ", [&](const Field& key) {
      return fmt::format("{0}.{2} = {1}.{2}", row, other, key.name);
    });
  }

  // A condition for each unique key by which a row can be in the way of `new`.
  std::vector<std::string> collisions() const {
    std::vector<std::string> all = users_collisions_;
    all.push_back(node_.at_most_one || is_incident_ ? "root_key = new.root_key"
                                                    : same_key(table_, "new"));
    if (is_incident_) all.emplace_back("incident_id = new.incident_id");
    return all;
  }

  std::string any_in_the_way() const {
    return join(collisions(), " OR ", [&](const std::string& collision) {
      return fmt::format("EXISTS (SELECT 1 FROM {} WHERE {})", table_, collision);
    });
  }

  // Notes of rows that are gone stay: this write may come from a user's trigger, in mid-REPLACE.
  std::string note(std::string_view condition) const {
    const std::string identity = is_incident_ ? "root_key, incident_id" : "root_key, node_key";
    return fmt::format(
        "  DELETE FROM {notes} WHERE EXISTS (SELECT 1 FROM {table} WHERE {is_noted});\n"
        "  INSERT INTO {notes} SELECT {columns} FROM {table} WHERE ({in_the_way}) AND "
        "{condition};\n",
        fmt::arg("notes", notes_), fmt::arg("table", table_),
        fmt::arg("is_noted", same_key(table_, notes_)),
        fmt::arg("columns", is_of_release_ ? identity : column_list(node_.fields)),
        fmt::arg("in_the_way", join(collisions(), " OR ")), fmt::arg("condition", condition));
  }

  std::string forget(std::string_view row) const {
    return fmt::format("  DELETE FROM {} WHERE {};\n", notes_, same_key(notes_, row));
  }

  // A noted row is gone if `new` has its key, or no row has.
  std::string settle() const {
    return fmt::format(
        "  UPDATE {0} SET {1} = {1} WHERE {2} OR NOT EXISTS (SELECT 1 FROM {3} WHERE {4});\n",
        notes_, keys_[0].name, same_key(notes_, "new"), table_, same_key(table_, notes_));
  }

  std::string log_insert() const { return log('I', "new"); }
  std::string log_delete() const {
    return is_incident_ ? log('D', "old", ", old_value", ", old.incident_id") : log('D', "old");
  }

  std::string log(char operation, std::string_view row, std::string_view more_columns = {},
                  std::string_view more_values = {}) const {
    return fmt::format(
               "  INSERT INTO change_document (root_key, node, node_key, operation{})"
               " VALUES ({}, '{}', {}, '{}'{});\n",
               more_columns, node_.is_master ? "NULL" : fmt::format("{}.root_key", row), node_.name,
               node_.is_root() ? "0" : fmt::format("{}.node_key", row), operation, more_values) +
           keep(row, fields_kept(node_, operation));
  }

  // For the document that was just written.
  std::string keep(std::string_view row, std::span<const Field> fields) const {
    if (fields.empty() || is_of_release_) return {};
    return fmt::format(
        "  INSERT INTO change_value SELECT last_insert_rowid(), field, value\n"
        "  FROM (SELECT NULL AS field, NULL AS value UNION ALL VALUES {}) WHERE value NOT NULL;\n",
        join(fields, ", ", [&](const Field& field) {
          return fmt::format("('{}', {}.{})", field.name, row, sql_name(field.name));
        }));
  }

  const Node& node_;
  bool is_of_release_;
  bool is_incident_;
  std::span<const Field> keys_;
  std::string table_;
  std::string notes_;
  std::vector<std::string> users_collisions_;
};

class SqliteCapture final : public SqliteTriggers {
 public:
  explicit SqliteCapture(StoreReader& connection) : SqliteTriggers(connection) {}

  std::string create_log_sql() override { return log_tables; }

 private:
  std::string create_triggers_sql() override {
    std::string sql = value_table;
    for (const Node* table : model_.tables()) {
      sql += NodeCapture(*table).notes_table() + ";\n";
      if (table->is_grandchild()) sql += parent_index_sql(*table);
    }
    return sql + SqliteTriggers::create_triggers_sql();
  }

  std::string drop_triggers_sql() override {
    std::string sql;
    for (const SqliteCatalog::Entry& entry : catalog().entries()) {
      if (entry.type == "trigger" && entry.name.starts_with("ehsx_"))
        sql += "DROP TRIGGER " + sql_name(entry.name) + ";\n";
    }
    for (const Node* table : model_.tables())
      sql += "DROP TABLE IF EXISTS " + sql_name(table->name + "_at_risk") + ";\n";
    return sql;
  }

  std::vector<CapturedTable> captured_tables() override {
    std::vector<CapturedTable> tables;
    for (const Node& node : model_.nodes()) tables.push_back({&node, node.name});
    return tables;
  }

  void add_triggers(std::vector<SqliteTrigger>& triggers) override {
    triggers.append_range(author_triggers());
    for (const Node* table : model_.tables()) {
      std::vector<std::string> collisions;
      for (const SqliteCatalog::Entry* entry : catalog().of_table(table->name)) {
        if (entry->is_unique_index()) collisions.push_back(collision_in(store.sql(), *entry));
      }
      NodeCapture(*table, std::move(collisions)).add_triggers(triggers);
    }
  }

  const Model& model_ = store.model();
};

}  // namespace

std::vector<SqliteTrigger> own_triggers_of_release(const Model& model) {
  std::vector<SqliteTrigger> triggers = author_triggers();
  for (const Node& node : model.nodes())
    NodeCapture(node, {}, /*is_of_release=*/true).add_triggers(triggers);
  return triggers;
}

std::unique_ptr<Capture> capture_in(SqliteConnection& /*file*/, StoreReader& store) {
  if (store.layout().is_attached()) return attached_sqlite_capture(store);
  return std::make_unique<SqliteCapture>(store);
}

}  // namespace ehsx
