// The log of an attached database has only what each changed row says of itself.
//
// So a grandchild that knows only its parent gets its incident when the log is read. A trigger
// could not do that: during a cascade the parent is gone, and another transaction may be moving it.
// Within a window, the grandchild's incident was its parent's present one, or one that the parent
// was deleted or moved from.
#include "bo/attached/relations.hpp"
#include "bo/fail.hpp"
#include "changedoc/log/kinds.hpp"

namespace ehsx {
namespace {

class LoggedTable {
 public:
  LoggedTable(const StoreLayout& layout, const MappedTable& table)
      : engine_(layout.engine()), log_(layout.log_table("change_document")), table_(table) {}

  std::vector<std::string> changes(const std::string& within) const {
    const std::string own = documents(*table_.node, within);
    const std::string detail =
        table_.node->is_root() ? "coalesce(c.field, " + deleted_id() + ")" : "c.field";
    if (table_.knows_its_root())
      return {change("c.root_key", "c.node_key", operation, detail, own + " AS c") +
              " ORDER BY c.number + 0"};

    const std::string left = fmt::format(
        "WITH d AS MATERIALIZED (SELECT DISTINCT root_key, node_key, {} AS parent FROM {} AS c "
        "WHERE {} = "
        "'D') ",
        key(parent_key_index, "node_key"), documents(*table_.parent->node, within), operation);
    const MappedColumn& link = table_.columns[parent_key_index][0];
    const std::string stored_key =
        key_source_sql(table_.columns[node_key_index],
                       [](const MappedColumn& column) { return "t." + sql_name(column.name); });
    return {change(parents_root(), "c.node_key", operation, detail,
                   fmt::format("{} AS c JOIN {} ON {}", own, parent_table(), is_its_parent())),
            left + change("d.root_key", "c.node_key", operation, detail,
                          fmt::format("{} AS c JOIN d ON d.parent = {}", own,
                                      key(parent_key_index, "c.parent_key"))),
            left + change("d.root_key", stored_key, "'D'", "NULL",
                          fmt::format("d JOIN {} AS t ON t.{} = {}", table_.facts.name.sql(),
                                      sql_name(link.name), typed(link, "d.node_key")))};
  }

  // Of its document `c`, by where the parent is now; in the log's own type.
  std::string root_source() const {
    if (table_.knows_its_root()) return "c.root_key";
    return fmt::format(
        "(SELECT {} FROM {} WHERE {})",
        engine_ == Engine::Sqlite ? parents_root() : source_as_text(engine_, parents_root()),
        parent_table(), is_its_parent());
  }

  std::string key(std::size_t index, const std::string& source) const {
    if (index >= table_.node->key_count) return "0";
    return key_sql(engine_, table_.origin_of_key(index), source);
  }

  // PostgreSQL's log has every value as text.
  std::string typed(const MappedColumn& column, const std::string& logged) const {
    return engine_ == Engine::Sqlite ? logged : source_from_text(engine_, column, logged);
  }

  std::string deleted_id() const { return text_sql(engine_, "coalesce(c.old_value, c.root_key)"); }

 private:
  static constexpr const char* operation = "replace(c.operation, 'R', 'D')";

  std::string documents(const Node& node, const std::string& within) const {
    return fmt::format("(SELECT * FROM {} WHERE {} AND node = '{}')", log_, within, node.name);
  }

  std::string change(const std::string& root, const std::string& own_key, std::string_view what,
                     std::string_view detail, std::string_view from) const {
    return fmt::format("SELECT {}, {}, {}, {}, {} FROM {} WHERE {} IS NOT NULL",
                       key(root_key_index, root), key(node_key_index, own_key), what, detail,
                       source_as_text(engine_, root), from, root);
  }

  std::string parent_table() const { return table_.parent->facts.name.sql() + " AS p"; }
  std::string parents_root() const {
    return "p." + sql_name(table_.parent->columns[root_key_index][0].name);
  }
  std::string is_its_parent() const {
    const MappedColumn& parents = table_.origin_of_key(parent_key_index)[0];
    return fmt::format("p.{} = {}", sql_name(parents.name), typed(parents, "c.parent_key"));
  }

  const Engine engine_;
  const std::string log_;
  const MappedTable& table_;
};

}  // namespace

std::vector<std::string> attached_changes_sql(const StoreLayout& layout, const Node& node,
                                              const std::string& within) {
  const MappedTable* const table = layout.mapping->find(node);
  return table == nullptr ? std::vector<std::string>()
                          : LoggedTable(layout, *table).changes(within);
}

std::string attached_documents_sql(const StoreLayout& layout, std::string_view further_columns) {
  const StoreMapping& mapping = *layout.mapping;
  const auto by_node = [&](const auto& spell) {
    return "CASE c.node " +
           join(mapping.nodes, " ",
                [&](const MappedTable& table) {
                  return fmt::format("WHEN '{}' THEN {}", table.node->name,
                                     spell(LoggedTable(layout, table)));
                }) +
           " END";
  };
  const LoggedTable root(layout, mapping.root());
  return fmt::format(
      "(SELECT {0}, {1} AS root_key, (SELECT incident_id FROM {2} AS t WHERE t.{3} = {4}) AS "
      "incident_id,"
      " node, {5} AS node_key, operation, field,"
      " CASE WHEN node = 'incident' AND operation = 'D' THEN {6} ELSE old_value END AS old_value, "
      "new_value"
      " FROM (SELECT c.*, {7} AS root FROM {8} AS c) AS c WHERE operation <> 'R' AND root IS NOT "
      "NULL)",
      further_columns, root.key(root_key_index, "c.root"), layout.table("incident"), root_source,
      root.typed(mapping.root().columns[root_key_index][0], "c.root"),
      by_node([](const LoggedTable& table) { return table.key(node_key_index, "c.node_key"); }),
      root.deleted_id(), by_node([](const LoggedTable& table) { return table.root_source(); }),
      layout.log_table("change_document"));
}

}  // namespace ehsx
