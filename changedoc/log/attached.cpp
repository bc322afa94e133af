// The log of an attached database has only what each changed row says of itself.
//
// So a grandchild that knows only its parent gets its incident when the log is read. A trigger
// could not do that: during a cascade the parent is gone, and another transaction may be moving it.
// Within a window, the grandchild's incident was its parent's present one, or one that the parent
// was deleted or moved from.
//
// Likewise a row that says 'inc-1' may belong to 'INC-1'. Within a window, its incident was spelt
// as it is now, or as one that was deleted or given another key.
#include <algorithm>

#include "base/fail.hpp"
#include "changedoc/log/kinds.hpp"
#include "store/attached/relations.hpp"
#include "store/attached/row_search.hpp"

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

// One column of a grandchild's parent_key.
struct Part {
  Link link;
  std::string logged;
  std::string removed;  // the column of `d` that has it in comparable form
};

// One column of a key that was removed, in two forms, and a value that may refer to it.
struct Removed {
  Link link;
  std::string logged;
  std::string comparable;
  std::string own;
};

// The condition that a value from the log refers to the key of `row`.
std::string refers_to(const Link& link, std::string_view row, const std::string& logged) {
  MappedColumn in_log = link.own;
  in_log.collation.clear();
  if (in_log.affinity) in_log.affinity = Affinity::None;
  return Link{link.key, in_log}.holds(cell_sql(row, link.key),
                                      link.own.dialect->from_log(link.own, logged));
}

class LoggedTable {
 public:
  LoggedTable(const StoreLayout& layout, const MappedTable& table)
      : dialect_(layout.dialect()),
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
      queries.push_back(with +
                        select(matched(each, "gone", {was_gone(each.root)}), "gone.root_key"));
    }
    if (misses_orphans(table_)) {
      const LoggedChanges rows = left_behind(from_sql(table_), holder_of_root_key(table_), "gone",
                                             {was_gone(root_cell_sql(table_))});
      queries.push_back(with + select(rows, "gone.root_key"));
    }
    return queries;
  }

  // Of its document `c`, by where the parent is now; in the log's own type.
  std::string root_source() const {
    const auto as_logged = [&](const std::string& own) {
      return dialect_.to_log(root_source_sql(table_, own));
    };
    if (table_.knows_its_root()) return as_logged(dialect_.from_log(to_root_.own, "c.root_key"));
    return fmt::format("(SELECT {} FROM {} WHERE {})", as_logged(root_cell_sql(table_)),
                       parent_table(), is_its_parent());
  }

  std::string key(std::size_t index, const std::string& source) const {
    if (index >= table_.node->key_count) return "0";
    return key_sql(table_.origin_of_key(index), source);
  }

  std::string deleted_id() const { return dialect_.as_text("coalesce(c.old_value, c.root_key)"); }

 private:
  std::vector<LoggedChanges> logged(const std::string& within) const {
    const std::string own = documents(*table_.node, within) + " AS c";
    const std::string detail =
        table_.node->is_root() ? "coalesce(c.field, " + deleted_id() + ")" : "c.field";
    const auto root_in = [&](const char* logged) {
      return dialect_.from_log(to_root_.own, logged);
    };
    if (table_.knows_its_root())
      return {{root_in("c.root_key"), "c.node_key", logged_operation, detail, own}};

    std::vector<Removed> of_documents;
    std::vector<Removed> of_rows;
    const std::vector<Part> keys = parts_of("d.node_key");
    for (const Part& part : parts_of("c.parent_key")) {
      const std::string& key = keys[of_rows.size()].logged;
      of_documents.push_back(
          {part.link, key, part.removed, dialect_.from_log(part.link.own, part.logged)});
      of_rows.push_back({part.link, key, part.removed, cell_sql("t", part.link.own)});
    }
    LoggedChanges rows = left_behind(table_.facts.name.sql() + " AS t", table_, "d", of_rows);
    rows.root = root_in("d.root_key");
    return {{root_cell_sql(table_), "c.node_key", logged_operation, detail,
             fmt::format("{} JOIN {} ON {}", own, parent_table(), is_its_parent())},
            matched({rows.root, "c.node_key", logged_operation, detail, own}, "d", of_documents),
            rows};
  }

  Removed was_gone(const std::string& own) const {
    return {to_root_, "gone.root_key", "gone.part", own};
  }

  // Those of `changes` that refer to a key in the table `removed`, found without an index.
  LoggedChanges matched(LoggedChanges changes, std::string_view removed,
                        const std::vector<Removed>& key) const {
    changes.from +=
        fmt::format(" {} {} ON {}", dialect_.words.unindexed_join, removed,
                    join(key, " AND ", [](const Removed& part) {
                      return part.link.same(part.comparable, part.link.comparable(part.own));
                    }));
    changes.condition += fmt::format(" AND {} AND {}", dialect_.is_set(key[0].own),
                                     dialect_.is_set(key[0].comparable));
    return changes;
  }

  // A delete for each row of `from` that still refers to a key in `removed`.
  LoggedChanges left_behind(const std::string& from, const MappedTable& holder,
                            std::string_view removed, const std::vector<Removed>& key) const {
    LoggedChanges rows{.node_key = stored_key(),
                       .operation = "'D'",
                       .detail = "NULL",
                       .from = from,
                       .condition = fmt::format("EXISTS (SELECT 1 FROM {})", removed)};
    const auto searchable = [&](const Removed& part) {
      return dialect_.searchable(part.link, part.logged, part.comparable);
    };
    const auto is_indexed = [&](const Removed& part) { return part.link.is_indexed_in(holder); };
    if (!std::ranges::all_of(key,
                             [&](const Removed& part) { return searchable(part).has_value(); }) ||
        std::ranges::none_of(key, is_indexed))
      return matched(std::move(rows), removed, key);
    rows.from +=
        fmt::format(" JOIN {} ON {}", removed, join(key, " AND ", [&](const Removed& part) {
                      return part.link.holds(searchable(part).value(), part.own);
                    }));
    return rows;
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
      return Link{key, key}.comparable(dialect_.from_log(key, logged));
    };
    if (misses_orphans(table_))
      add("gone", root_, comparable(to_root_.key, "root_key") + " AS part");
    if (!table_.knows_its_root()) {
      add("d", *table_.parent->node,
          "node_key, " + join(parts_of("node_key"), ", ", [&](const Part& part) {
            return comparable(part.link.key, part.logged) + " AS " + part.removed;
          }));
    }
    return tables.empty() ? "" : "WITH " + join(tables) + ' ';
  }

  std::vector<Part> parts_of(const std::string& source) const {
    const std::vector<Link> links = links_to_parent(table_);
    std::vector<Part> parts;
    for (const std::string& logged : key_parts_sql(table_.origin_of_key(parent_key_index), source))
      parts.push_back({links[parts.size()], logged, fmt::format("ehsx_part_{}", parts.size())});
    return parts;
  }

  // A part of a longer source is a text, which SQLite would not compare with a column without a
  // type.
  std::string is_its_parent() const {
    return join(parts_of("c.parent_key"), " AND ", [&](const Part& part) {
      const Link& link = part.link;
      if (link.key.affinity != Affinity::None || table_.columns[parent_key_index].size() == 1)
        return refers_to(link, "p", part.logged);
      return link.same(link.comparable(cell_sql("p", link.key)), part.logged);
    });
  }

  std::string select(const LoggedChanges& changes, const std::string& root) const {
    return fmt::format("SELECT {}, {}, {}, {}, {} FROM {} WHERE {} AND {}",
                       key(root_key_index, root), key(node_key_index, changes.node_key),
                       changes.operation, changes.detail, dialect_.source_as_text(root),
                       changes.from, changes.condition, dialect_.is_set(root));
  }

  std::string documents(const Node& node, const std::string& within) const {
    return fmt::format("(SELECT * FROM {} WHERE {} AND node = '{}')", log_, within, node.name);
  }

  std::string stored_key() const { return key_source_of_row(table_.columns[node_key_index], "t"); }
  std::string parent_table() const { return table_.parent->facts.name.sql() + " AS p"; }

  const Dialect& dialect_;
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
  const auto by_node = [&](const auto& format) {
    return "CASE c.node " +
           join(mapping.nodes, " ",
                [&](const MappedTable& table) {
                  return fmt::format("WHEN '{}' THEN {}", table.node->name,
                                     format(LoggedTable(layout, table)));
                }) +
           " END";
  };
  const LoggedTable root(layout, mapping.root());
  MappedColumn in_relation = mapping.root().columns[root_key_index][0];
  in_relation.name = root_cell;
  // Once the root key has another type, the documents from before may belong to no incident.
  return fmt::format(
      R"((SELECT {further}, {root_key} AS root_key,
            (SELECT incident_id FROM {incidents} AS t WHERE {is_its_incident} LIMIT 1) AS incident_id,
            node, {node_key} AS node_key, operation, field,
            CASE WHEN node = 'incident' AND operation = 'D' THEN {deleted_id} ELSE old_value END
              AS old_value,
            new_value
          FROM (SELECT c.*, {root} AS root FROM {log} AS c WHERE {has_todays_type}) AS c
          WHERE operation <> 'R' AND root IS NOT NULL))",
      fmt::arg("further", further_columns),
      fmt::arg("has_todays_type", mapping.dialect.is_readable(in_relation, "c.root_key")),
      fmt::arg("root_key", root.key(root_key_index, "c.root")),
      fmt::arg("incidents", layout.table("incident")),
      fmt::arg("is_its_incident", refers_to({in_relation, in_relation}, "t", "c.root")),
      fmt::arg("node_key", by_node([](const LoggedTable& table) {
                 return table.key(node_key_index, "c.node_key");
               })),
      fmt::arg("deleted_id", root.deleted_id()),
      fmt::arg("root", by_node([](const LoggedTable& table) { return table.root_source(); })),
      fmt::arg("log", layout.log_table("change_document")));
}

}  // namespace ehsx
