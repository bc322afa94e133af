// The triggers that release 0.1 put on a user's SQLite table. Never change their text.
#include "base/fail.hpp"
#include "changedoc/released/released.hpp"

namespace ehsx::released {
namespace {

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
    add("update", "AFTER UPDATE", log('D', "old.", rekeyed) + log('I', "new.", rekeyed));
    if (collisions.empty()) return;
    const auto log_in_the_way = [&](const std::string& condition) {
      return join(collisions, "", [&](const std::string& collision) {
        return log('R', "", fmt::format(" FROM {} WHERE {}{}", name, collision, condition));
      });
    };
    add("before_insert", "BEFORE INSERT", log_in_the_way(""));
    add("before_update", "BEFORE UPDATE", log_in_the_way(" AND (" + keys_differ("") + ')'));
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
    return key_text(table_.columns[index],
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

  const MappedTable& table_;
  const Node& node_;
};

}  // namespace

std::vector<SqliteTrigger> attached_triggers(const MappedTable& table,
                                             const std::vector<std::string>& collisions) {
  std::vector<SqliteTrigger> triggers;
  TableCapture(table).add_triggers(collisions, triggers);
  return triggers;
}

std::string attached_statement(const MappedTable& table, const Field& field) {
  return TableCapture(table).log_field(field);
}

}  // namespace ehsx::released
