// Capture in a SQLite store of our own. What each kind of write becomes:
//
//   insert, delete      one document
//   update              one document for each field whose value differs, so none for a no-op
//   new key, or a move  a delete under the old key and an insert under the new; children follow
//   REPLACE             a delete of each row that was in the way, with its children; then the write
//
// REPLACE is the hard one, because SQLite fires no delete trigger for it. A BEFORE trigger notes
// the rows in the way in <node>_at_risk. It cannot do more, since it also fires for a write that
// is then ignored. The AFTER trigger touches the notes whose rows are really gone, and a trigger
// on the notes does what the delete trigger would have done. A note left by an ignored write is
// harmless: whatever deletes or re-keys its row removes it too.
#include "bo/fail.hpp"
#include "bo/sqlite_schema.hpp"
#include "changedoc/capture/collisions.hpp"
#include "changedoc/capture/sqlite_triggers.hpp"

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

// AUTOINCREMENT takes note only of keys that are inserted.
constexpr const char* use_up_root_key =
    "  UPDATE sqlite_sequence SET seq = max(seq, new.root_key) WHERE name = 'incident';\n";

std::vector<SqliteTrigger> author_triggers(const std::string& newest) {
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

// Spells the triggers of one node. `row` is "old", "new" or a table's name.
class NodeCapture {
 public:
  // `users_collisions` are those of the unique indexes that a user has added.
  explicit NodeCapture(const Node& node, std::vector<std::string> users_collisions = {})
      : node_(node),
        table_(sql_name(node.name)),
        notes_(sql_name(node.name + "_at_risk")),
        users_collisions_(std::move(users_collisions)) {}

  std::string notes_table() const {
    return fmt::format("CREATE TABLE {} ({})", notes_, noted_columns());
  }

  void add_triggers(std::vector<SqliteTrigger>& triggers) const {
    const auto add = [&](std::string_view name, std::string event, std::string body) {
      triggers.push_back(
          {fmt::format("{}_{}", node_.name, name), std::move(event), std::move(body)});
    };
    const std::string key_update = fmt::format(
        "UPDATE OF {} ON {}",
        node_.is_root() ? "root_key, rowid, oid, _rowid_, incident_id" : "root_key, node_key",
        table_);
    const std::string rekeyed = fmt::format("NOT ({})", same_key("old", "new"));
    const std::string removal = forget("old") + log('D', "old") + delete_descendants_sql(node_);

    add("before_insert", fmt::format("BEFORE INSERT ON {} WHEN {}", table_, any_in_the_way()),
        note("1"));
    // A user's index may be on any column.
    const bool has_users_index = !users_collisions_.empty();
    add("before_key", "BEFORE " + (has_users_index ? "UPDATE ON " + table_ : key_update),
        note(fmt::format("NOT ({})", same_key(table_, "old"))));
    add("insert", "AFTER INSERT ON " + table_, log('I', "new"));
    // SQLite fires the later trigger first. Only the order of the two documents depends on that.
    add("replace", fmt::format("AFTER INSERT ON {} WHEN EXISTS (SELECT 1 FROM {})", table_, notes_),
        settle());
    add("key", fmt::format("AFTER {} WHEN {}", key_update, rekeyed),
        forget("old") + settle() + log('D', "old") + log('I', "new") + move_descendants_sql(node_) +
            (node_.is_root() ? use_up_root_key : ""));
    if (node_.is_root() || has_users_index) {
      add("id",
          fmt::format("AFTER UPDATE {}ON {} WHEN {}", has_users_index ? "" : "OF incident_id ",
                      table_, same_key("old", "new")),
          forget("old") + settle());
    }
    add("delete", "AFTER DELETE ON " + table_, removal);
    add("replaced", "AFTER UPDATE ON " + notes_, removal);

    for (const Field& field : node_.fields) {
      if (field.index <= (node_.is_root() ? root_key_index : node_key_index)) continue;
      const std::string column = sql_name(field.name);
      add("update_" + field.name,
          fmt::format("AFTER UPDATE OF {0} ON {1} WHEN old.{0} IS NOT new.{0}", column, table_),
          log('U', "new", ", field, old_value, new_value",
              fmt::format(", '{0}', old.{1}, new.{1}", field.name, column)));
    }
  }

 private:
  std::string_view noted_columns() const {
    return node_.is_root() ? "root_key, incident_id" : "root_key, node_key";
  }

  std::string same_key(std::string_view row, std::string_view other) const {
    const std::string root = fmt::format("{}.root_key = {}.root_key", row, other);
    return node_.is_root() ? root
                           : fmt::format("{} AND {}.node_key = {}.node_key", root, row, other);
  }

  // A condition for each unique key by which a row can be in the way of `new`.
  std::vector<std::string> collisions() const {
    std::vector<std::string> all = users_collisions_;
    all.push_back(node_.at_most_one ? "root_key = new.root_key" : same_key(table_, "new"));
    if (node_.is_root()) all.emplace_back("incident_id = new.incident_id");
    return all;
  }

  std::string any_in_the_way() const {
    return join(collisions(), " OR ", [&](const std::string& collision) {
      return fmt::format("EXISTS (SELECT 1 FROM {} WHERE {})", table_, collision);
    });
  }

  // Notes of rows that are gone stay: this write may come from a user's trigger, in mid-REPLACE.
  std::string note(std::string_view condition) const {
    return fmt::format(
        "  DELETE FROM {0} WHERE EXISTS (SELECT 1 FROM {2} WHERE {5});\n"
        "  INSERT INTO {0} SELECT {1} FROM {2} WHERE ({3}) AND {4};\n",
        notes_, noted_columns(), table_, join(collisions(), " OR "), condition,
        same_key(table_, notes_));
  }

  std::string forget(std::string_view row) const {
    return fmt::format("  DELETE FROM {} WHERE {};\n", notes_, same_key(notes_, row));
  }

  // A noted row is gone if `new` has its key, or no row has.
  std::string settle() const {
    return fmt::format(
        "  UPDATE {} SET root_key = root_key WHERE {} OR NOT EXISTS (SELECT 1 FROM {} WHERE {});\n",
        notes_, same_key(notes_, "new"), table_, same_key(table_, notes_));
  }

  std::string log(char operation, std::string_view row, std::string more_columns = {},
                  std::string more_values = {}) const {
    if (node_.is_root() && operation == 'D') {
      more_columns = ", old_value";
      more_values = ", old.incident_id";
    }
    return fmt::format(
        "  INSERT INTO change_document (root_key, node, node_key, operation{})"
        " VALUES ({}.root_key, '{}', {}, '{}'{});\n",
        more_columns, row, node_.name, node_.is_root() ? "0" : fmt::format("{}.node_key", row),
        operation, more_values);
  }

  const Node& node_;
  std::string table_;
  std::string notes_;
  std::vector<std::string> users_collisions_;
};

class SqliteCapture final : public SqliteTriggers {
 public:
  explicit SqliteCapture(StoreConnection& connection) : SqliteTriggers(connection) {}

  std::string create_log_sql() override { return log_tables; }

 private:
  std::string create_triggers_sql() override {
    std::string sql;
    for (const Node& node : model_.nodes()) {
      sql += NodeCapture(node).notes_table() + ";\n";
      if (node.is_grandchild()) sql += parent_index_sql(node);
    }
    return sql + SqliteTriggers::create_triggers_sql();
  }

  std::string drop_triggers_sql() override {
    std::string sql;
    for (const SqliteCatalog::Entry& entry : catalog().entries()) {
      if (entry.type == "trigger" && entry.name.starts_with("ehsx_"))
        sql += "DROP TRIGGER " + sql_name(entry.name) + ";\n";
    }
    for (const Node& node : model_.nodes())
      sql += "DROP TABLE IF EXISTS " + sql_name(node.name + "_at_risk") + ";\n";
    return sql;
  }

  std::vector<CapturedTable> captured_tables() override {
    std::vector<CapturedTable> tables;
    for (const Node& node : model_.nodes()) tables.push_back({&node, node.name});
    return tables;
  }

  void add_triggers(std::vector<SqliteTrigger>& triggers) override {
    std::ranges::move(author_triggers(newest_number_sql()), std::back_inserter(triggers));
    for (const Node& node : model_.nodes()) {
      std::vector<std::string> collisions;
      for (const SqliteCatalog::Entry* entry : catalog().of_table(node.name)) {
        if (entry->is_unique_index()) collisions.push_back(collision_in(store.sql(), *entry));
      }
      NodeCapture(node, std::move(collisions)).add_triggers(triggers);
    }
  }

  const Model& model_ = store.model();
};

}  // namespace

std::unique_ptr<Capture> sqlite_capture(StoreConnection& store) {
  return std::make_unique<SqliteCapture>(store);
}

}  // namespace ehsx
