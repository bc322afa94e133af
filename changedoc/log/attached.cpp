// The log of an attached database has only what each changed row says of itself.
//
// So a grandchild that knows only its parent gets its incident when the log is read. A trigger
// could not do that: during a cascade the parent is gone, and another transaction may be moving it.
// Within a window, the grandchild's incident was its parent's present one, or one that the parent
// was deleted or moved from.
//
// Likewise a row that says 'inc-1' may belong to 'INC-1'. Within a window, its incident was spelt
// as it is now, or as one that was deleted or given another key.
#include "bo/attached/relations.hpp"
#include "bo/attached/row_search.hpp"
#include "bo/fail.hpp"
#include "changedoc/log/kinds.hpp"

namespace ehsx {
namespace {

constexpr const char* logged_operation = "replace(c.operation, 'R', 'D')";

// Changes of one node, in which `root` is still what the holder of the root key says.
struct LoggedChanges {
  std::string root;
  std::string node_key;
  std::string operation;
  std::string detail;
  std::string from;
  std::string condition = "TRUE";
};

// PostgreSQL's log has every value as text.
std::string typed(Engine engine, const MappedColumn& column, const std::string& logged) {
  return engine == Engine::Sqlite ? logged : source_from_text(engine, column, logged);
}

// The condition that a value from the log refers to the key of `row`.
std::string refers_to(Engine engine, const Link& link, std::string_view row,
                      const std::string& logged) {
  MappedColumn in_log = link.own;
  in_log.collation.clear();
  if (engine == Engine::Sqlite) in_log.affinity = Affinity::None;
  return Link{link.key, in_log}.holds(cell_sql(row, link.key), typed(engine, link.own, logged));
}

class LoggedTable {
 public:
  LoggedTable(const StoreLayout& layout, const MappedTable& table)
      : engine_(layout.engine()),
        log_(layout.log_table("change_document")),
        table_(table),
        root_(*layout.mapping->root().node),
        to_root_(link_to_root(table)) {}

  std::vector<std::string> changes(const std::string& within) const {
    const std::string with = with_removed_keys(within);
    std::vector<std::string> queries;
    for (const LoggedChanges& each : logged(within)) {
      queries.push_back(with + select(each, root_source_sql(table_, each.root)) +
                        (table_.knows_its_root() ? " ORDER BY c.number + 0" : ""));
      if (table_.node->is_root() || !to_root_.is_loose()) continue;
      LoggedChanges of_gone = each;
      of_gone.from += " JOIN gone ON " + to_root_.same("gone.part", to_root_.comparable(each.root));
      queries.push_back(with + select(of_gone, "gone.root_key"));
    }
    if (misses_orphans(engine_, table_)) {
      const LoggedChanges left_behind{
          .node_key = stored_key(),
          .operation = "'D'",
          .detail = "NULL",
          .from = from_sql(table_) + " JOIN gone ON " +
                  is_left_by(to_root_, "gone.part", "gone.root_key", root_cell_sql(table_)),
          .condition = "EXISTS (SELECT 1 FROM gone)"};
      queries.push_back(with + select(left_behind, "gone.root_key"));
    }
    return queries;
  }

  // Of its document `c`, by where the parent is now; in the log's own type.
  std::string root_source() const {
    const auto as_logged = [&](const std::string& own) {
      const std::string source = root_source_sql(table_, own);
      return engine_ == Engine::Sqlite ? source : source_as_text(engine_, source);
    };
    if (table_.knows_its_root()) return as_logged(typed(engine_, to_root_.own, "c.root_key"));
    return fmt::format("(SELECT {} FROM {} WHERE {})", as_logged(root_cell_sql(table_)),
                       parent_table(), is_its_parent());
  }

  std::string key(std::size_t index, const std::string& source) const {
    if (index >= table_.node->key_count) return "0";
    return key_sql(engine_, table_.origin_of_key(index), source);
  }

  std::string deleted_id() const { return text_sql(engine_, "coalesce(c.old_value, c.root_key)"); }

 private:
  std::vector<LoggedChanges> logged(const std::string& within) const {
    const std::string own = documents(*table_.node, within) + " AS c";
    const std::string detail =
        table_.node->is_root() ? "coalesce(c.field, " + deleted_id() + ")" : "c.field";
    const auto root_in = [&](const char* logged) { return typed(engine_, to_root_.own, logged); };
    if (table_.knows_its_root())
      return {{root_in("c.root_key"), "c.node_key", logged_operation, detail, own}};

    const std::string was_its_parent = for_each_link("c.parent_key", [&](const Part& part) {
      return part.link.same(part.removed,
                            part.link.comparable(typed(engine_, part.link.own, part.logged)));
    });
    const std::string was_left = for_each_link("d.node_key", [&](const Part& part) {
      return is_left_by(part.link, part.removed, part.logged, cell_sql("t", part.link.own));
    });
    return {{root_cell_sql(table_), "c.node_key", logged_operation, detail,
             fmt::format("{} JOIN {} ON {}", own, parent_table(), is_its_parent())},
            {root_in("d.root_key"), "c.node_key", logged_operation, detail,
             fmt::format("{} JOIN d ON {}", own, was_its_parent)},
            {root_in("d.root_key"), stored_key(), "'D'", "NULL",
             fmt::format("d JOIN {} AS t ON {}", table_.facts.name.sql(), was_left),
             "EXISTS (SELECT 1 FROM d)"}};
  }

  // The incidents that were removed are `gone`, and the parents are `d`, as far as they are needed.
  std::string with_removed_keys(const std::string& within) const {
    std::vector<std::string> tables;
    const auto add = [&](const char* name, const Node& node, const std::string& columns) {
      tables.push_back(fmt::format(
          "{} AS MATERIALIZED (SELECT DISTINCT root_key, {} FROM {} AS c WHERE {} = 'D')", name,
          columns, documents(node, within), logged_operation));
    };
    const auto comparable = [&](const MappedColumn& key, const std::string& logged) {
      return Link{key, key}.comparable(typed(engine_, key, logged));
    };
    if (misses_orphans(engine_, table_))
      add("gone", root_, comparable(to_root_.key, "root_key") + " AS part");
    if (!table_.knows_its_root()) {
      add("d", *table_.parent->node,
          "node_key, " + join(parts_of("node_key"), ", ", [&](const Part& part) {
            return comparable(part.link.key, part.logged) + " AS " + part.removed;
          }));
    }
    return tables.empty() ? "" : "WITH " + join(tables) + ' ';
  }

  // One column of a grandchild's parent_key.
  struct Part {
    Link link;
    std::string logged;
    std::string removed;  // the column of `d` that has it in comparable form
  };

  std::vector<Part> parts_of(const std::string& source) const {
    const std::vector<Link> links = links_to_parent(table_);
    std::vector<Part> parts;
    for (const std::string& logged : key_parts_sql(engine_, source, links.size()))
      parts.push_back({links[parts.size()], logged, fmt::format("ehsx_part_{}", parts.size())});
    return parts;
  }

  std::string for_each_link(const std::string& source,
                            const std::function<std::string(const Part&)>& condition) const {
    return join(parts_of(source), " AND ", condition);
  }

  // Whether the cell `own` refers to a key that was removed. In SQLite's log that key has lost its
  // column's affinity, which matters if the cell is of another kind.
  std::string is_left_by(const Link& link, const std::string& comparable, const std::string& logged,
                         const std::string& own) const {
    if (engine_ == Engine::Sqlite && (link.is_retyped() || link.own.affinity == Affinity::None))
      return link.same(comparable, link.comparable(own));
    return link.holds(engine_ == Engine::Sqlite ? '+' + logged : comparable, own);
  }

  // A part of a longer source is a text, which SQLite would not compare with a column without a
  // type.
  std::string is_its_parent() const {
    return for_each_link("c.parent_key", [&](const Part& part) {
      const Link& link = part.link;
      if (link.key.affinity != Affinity::None || table_.columns[parent_key_index].size() == 1)
        return refers_to(engine_, link, "p", part.logged);
      return link.same(link.comparable(cell_sql("p", link.key)), part.logged);
    });
  }

  std::string select(const LoggedChanges& changes, const std::string& root) const {
    return fmt::format("SELECT {}, {}, {}, {}, {} FROM {} WHERE {} AND {} IS NOT NULL",
                       key(root_key_index, root), key(node_key_index, changes.node_key),
                       changes.operation, changes.detail, source_as_text(engine_, root),
                       changes.from, changes.condition, root);
  }

  std::string documents(const Node& node, const std::string& within) const {
    return fmt::format("(SELECT * FROM {} WHERE {} AND node = '{}')", log_, within, node.name);
  }

  std::string stored_key() const { return key_source_of_row(table_.columns[node_key_index], "t"); }
  std::string parent_table() const { return table_.parent->facts.name.sql() + " AS p"; }

  const Engine engine_;
  const std::string log_;
  const MappedTable& table_;
  const Node& root_;
  const Link to_root_;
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
  MappedColumn in_relation = mapping.root().columns[root_key_index][0];
  in_relation.name = root_cell;
  return fmt::format(
      R"((SELECT {further}, {root_key} AS root_key,
            (SELECT incident_id FROM {incidents} AS t WHERE {is_its_incident} LIMIT 1) AS incident_id,
            node, {node_key} AS node_key, operation, field,
            CASE WHEN node = 'incident' AND operation = 'D' THEN {deleted_id} ELSE old_value END
              AS old_value,
            new_value
          FROM (SELECT c.*, {root} AS root FROM {log} AS c) AS c
          WHERE operation <> 'R' AND root IS NOT NULL))",
      fmt::arg("further", further_columns),
      fmt::arg("root_key", root.key(root_key_index, "c.root")),
      fmt::arg("incidents", layout.table("incident")),
      fmt::arg("is_its_incident",
               refers_to(mapping.engine, {in_relation, in_relation}, "t", "c.root")),
      fmt::arg("node_key", by_node([](const LoggedTable& table) {
                 return table.key(node_key_index, "c.node_key");
               })),
      fmt::arg("deleted_id", root.deleted_id()),
      fmt::arg("root", by_node([](const LoggedTable& table) { return table.root_source(); })),
      fmt::arg("log", layout.log_table("change_document")));
}

}  // namespace ehsx
