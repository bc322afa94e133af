// That release's seal ends with a digest of the catalog's rows for its triggers, its functions and
// the columns that they read. While that holds, the functions say what they watch.
#include <regex>

#include "base/fail.hpp"
#include "base/text.hpp"
#include "changedoc/released/released.hpp"
#include "store/attached/keys.hpp"

namespace ehsx::released {
namespace {

// Never change what it selects.
constexpr std::string_view catalog_digest = R"((
  SELECT encode(sha256(convert_to(string_agg(concat_ws(' ',
    t.oid, t.xmin, tgenabled, relnamespace, relname, p.xmin,
    ARRAY(SELECT inhrelid FROM pg_inherits WHERE inhparent = tgrelid ORDER BY 1),
    ARRAY(SELECT concat_ws(' ', attnum, attname, atttypid,
            CASE WHEN atttypid <> 'varchar'::regtype THEN atttypmod END,
            ARRAY(SELECT enumlabel FROM pg_enum WHERE enumtypid = atttypid ORDER BY oid))
          FROM pg_attribute WHERE attrelid = tgrelid AND attname IN ({columns}) ORDER BY attnum)
  ), ' ' ORDER BY t.oid), 'UTF8')), 'hex')
  FROM pg_trigger t JOIN pg_proc p ON p.oid = tgfoid JOIN pg_class c ON c.oid = tgrelid
  WHERE {functions}))";

// By node.
std::map<std::string, std::string> function_bodies(StoreReader& store) {
  std::map<std::string, std::string> bodies;
  const StoreLayout& layout = store.layout();
  for (Query row = store.sql().query("SELECT proname, prosrc FROM pg_proc WHERE " +
                                     capture_functions_sql(layout.schema, layout.is_attached()));
       row.next();)
    bodies.emplace(row.text(0).substr(function_prefix(layout.is_attached()).size()), row.text(1));
  return bodies;
}

std::string cell(std::string_view row, const MappedColumn& column) {
  return fmt::format("{}({}_row ->> {})", column.declared == "bpchar" ? "rtrim" : "", row,
                     sql_text(column.name));
}

bool watches_rows(const std::string& body, const MappedTable& table) {
  const Node& node = *table.node;
  const auto key = [&](std::size_t index) -> std::string {
    if (index == node_key_index && node.is_root()) return "0";
    if (index >= node.key_count || (index == root_key_index && !table.knows_its_root()))
      return "NULL";
    return key_text_sql(table.columns[index],
                        [](const auto& column) { return cell("new", column); });
  };
  const std::string same_keys =
      join(table.identity(node.key_count), " AND ", [](const MappedColumn& column) {
        return cell("old", column) + " IS NOT DISTINCT FROM " + cell("new", column);
      });
  const std::string insert = fmt::format("VALUES ({}, '{}', {}, {}, 'I'", key(root_key_index),
                                         node.name, key(node_key_index), key(parent_key_index));
  return body.contains("'UPDATE' AND " + same_keys + " THEN") && body.contains(insert);
}

bool watches_field(const std::string& body, const Field& field, const MappedColumn& column) {
  return body.contains(fmt::format("'U', '{}', {},", field.name, cell("old", column)));
}

}  // namespace

std::string postgres_seal_sql(StoreReader& store, const StoreMapping& mapping) {
  std::set<std::string> columns{"NULL"};
  if (store.layout().is_attached()) {
    static const std::regex read_column(R"(_row ->> ('(?:[^']|'')*'))");
    for (const auto& [node, body] : function_bodies(store)) {
      columns.insert(std::sregex_token_iterator(body.begin(), body.end(), read_column, 1),
                     std::sregex_token_iterator());
    }
  } else {
    for (const MappedTable& table : mapping.nodes) {
      for (const Field& field : table.node->fields) columns.insert(sql_text(field.name));
    }
  }
  return fmt::format(catalog_digest, fmt::arg("columns", join(columns)),
                     fmt::arg("functions", capture_functions_sql(store.layout().schema,
                                                                 store.layout().is_attached())));
}

Coverage postgres_coverage(StoreReader& store, const StoreMapping& mapping,
                           const PostgresCatalog& catalog, const std::string& seal) {
  const std::string digest = store.sql().texts("SELECT " + postgres_seal_sql(store, mapping))[0];
  if (digest.empty() || !seal.ends_with(digest))
    return {"a trigger was dropped, altered or switched off, or its table has changed"};
  const bool is_own = !store.layout().is_attached();
  std::map<std::string, std::string> bodies = function_bodies(store);
  Coverage coverage;
  for (const MappedTable& table : mapping.nodes) {
    const Node& node = *table.node;
    const PostgresCatalog::Table& stored = catalog.of(node);
    // Its triggers saw NULL in those.
    const auto is_virtual = [&](const MappedColumn& column) {
      return !stored.column(column.name).expression.empty();
    };
    const std::string& body = bodies[node.name];
    if (!stored.has_trigger || !(is_own || watches_rows(body, table)) ||
        std::ranges::any_of(table.identity(node.key_count), is_virtual))
      continue;
    coverage.parts.insert(node.name);
    for (const Field& field : std::span(node.fields).subspan(node.key_count)) {
      for (const MappedColumn& column : table.of(field)) {
        if (!is_virtual(column) && (is_own || watches_field(body, field, column)))
          coverage.parts.insert(field.path());
      }
    }
  }
  return coverage;
}

}  // namespace ehsx::released
