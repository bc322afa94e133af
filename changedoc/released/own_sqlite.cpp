// The triggers that release 0.1 put into a SQLite store of its own. Never change their text.
#include "base/fail.hpp"
#include "changedoc/released/released.hpp"

namespace ehsx::released {
namespace {

template <class Statement>
std::string for_tables_below(const Node& node, Statement statement) {
  std::string sql;
  for (const Node& other : node.model->nodes()) {
    if (other.is_root() || (!node.is_root() && other.parent != &node)) continue;
    sql += statement(sql_name(other.name),
                     node.is_root() ? "root_key = old.root_key"
                                    : "root_key = old.root_key AND parent_key = old.node_key");
  }
  return sql;
}

std::string deletion_below(const Node& node) {
  return for_tables_below(node, [](const std::string& table, std::string_view rows) {
    return fmt::format("  DELETE FROM {} WHERE {};\n", table, rows);
  });
}

std::string move_below(const Node& node) {
  return for_tables_below(node, [&](const std::string& table, std::string_view rows) {
    return fmt::format(
        "  UPDATE {0} SET root_key = new.root_key,{1} node_key = coalesce((\n"
        "    SELECT (SELECT max(node_key) + 1 FROM {0} WHERE root_key = taken.root_key)\n"
        "    FROM {0} AS taken WHERE new.root_key <> old.root_key\n"
        "      AND taken.root_key = new.root_key AND taken.node_key = {0}.node_key), node_key)\n"
        "  WHERE {2};\n",
        table, node.is_root() ? "" : " parent_key = new.node_key,", rows);
  });
}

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

class NodeCapture {
 public:
  explicit NodeCapture(const Node& node)
      : node_(node), table_(sql_name(node.name)), notes_(sql_name(node.name + "_at_risk")) {}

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
    const std::string removal = forget("old") + log('D', "old") + deletion_below(node_);

    add("before_insert", fmt::format("BEFORE INSERT ON {} WHEN {}", table_, any_in_the_way()),
        note("1"));
    add("before_key", "BEFORE " + key_update,
        note(fmt::format("NOT ({})", same_key(table_, "old"))));
    add("insert", "AFTER INSERT ON " + table_, log('I', "new"));
    add("replace", fmt::format("AFTER INSERT ON {} WHEN EXISTS (SELECT 1 FROM {})", table_, notes_),
        settle());
    add("key", fmt::format("AFTER {} WHEN {}", key_update, rekeyed),
        forget("old") + settle() + log('D', "old") + log('I', "new") + move_below(node_) +
            (node_.is_root() ? use_up_root_key : ""));
    if (node_.is_root()) {
      add("id",
          fmt::format("AFTER UPDATE OF incident_id ON {} WHEN {}", table_, same_key("old", "new")),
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

  std::vector<std::string> collisions() const {
    if (node_.at_most_one) return {"root_key = new.root_key"};
    if (node_.is_root()) return {"root_key = new.root_key", "incident_id = new.incident_id"};
    return {same_key(table_, "new")};
  }

  std::string any_in_the_way() const {
    return join(collisions(), " OR ", [&](const std::string& collision) {
      return fmt::format("EXISTS (SELECT 1 FROM {} WHERE {})", table_, collision);
    });
  }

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
};

}  // namespace

std::vector<SqliteTrigger> own_triggers(const Model& model) {
  std::vector<SqliteTrigger> triggers =
      author_triggers("(SELECT coalesce(max(number), 0) FROM change_document)");
  for (const Node& node : model.nodes()) NodeCapture(node).add_triggers(triggers);
  return triggers;
}

}  // namespace ehsx::released
