#include "store/store_connection.hpp"

#include "base/fail.hpp"
#include "base/value_text.hpp"
#include "store/attached/relations.hpp"
#include "store/attached/row_search.hpp"
#include "store/engines.hpp"

namespace ehsx {
namespace {

constexpr unsigned max_threads = 64;

bool has_extension_tables(int version) { return version % 2 == 0; }

SharedDirectory directory_for(const StoreLayout& layout) {
  return layout.has_hashed_roots() ? std::make_shared<KeyDirectory>(layout.engine()) : nullptr;
}

std::string keys_and_sources(const StoreLayout& layout) {
  const std::string source = root_source_sql(layout.mapping->root(), std::string(root_cell));
  return fmt::format("SELECT root_key, {} FROM {} AS t", source_as_text(layout.engine(), source),
                     layout.table("incident"));
}

}  // namespace

StoreConnection::StoreConnection(Layout layout, SharedDirectory directory)
    : layout_(std::move(layout)),
      directory_(directory ? std::move(directory) : directory_for(*layout_)) {}

std::unique_ptr<StoreConnection> StoreConnection::open(const Layout& layout, Access access) {
  if (layout->database.server) return postgres_store(layout);
  return sqlite_store(layout, std::make_unique<SqliteConnection>(layout->database.file, access));
}

std::shared_ptr<Snapshot> take_snapshot(const StoreConnection::Layout& layout, unsigned threads) {
  if (threads > max_threads) {
    fail(ErrorCode::Usage, "{} threads are too many; the limit is {}", threads, max_threads);
  }
  const auto begin = layout->database.server ? postgres_snapshot : sqlite_snapshot;
  return std::make_shared<Snapshot>(begin(layout, threads, directory_for(*layout)));
}

RangeClause StoreConnection::rows_in(const Node& node, std::span<const Field* const> /*fields*/,
                                     const KeyRanges& ranges, RangeClause::Order /*order*/) {
  const StoreMapping* const mapping = layout().mapping.get();
  const MappedTable* const table = mapping == nullptr ? nullptr : mapping->find(node);
  RowSearch search = table == nullptr ? search_by_root_key(layout().engine(), "t.root_key", ranges)
                                      : search_rows(*mapping, *table, ranges, directory_.get());
  return {fmt::format("FROM {} AS t WHERE {}", layout().table(node), search.sql),
          std::move(search.arguments)};
}

std::optional<KeyRange> StoreConnection::all_root_keys() {
  if (!directory_) return key_range_of(sql(), layout().table("incident"));
  return directory_->complete([&] {
    for (Query row = sql().stream(keys_and_sources(layout()) + " ORDER BY 1"); row.next();) {
      throw_if_interrupted();
      if (row.is_null(0)) fail(ErrorCode::BadData, "an incident's key is NULL; correct it");
      directory_->add(row.integer(0), row.text(1));
    }
  });
}

std::optional<Key> StoreConnection::root_key_of(const std::string& incident_id) {
  const std::string select = directory_
                                 ? keys_and_sources(layout())
                                 : "SELECT root_key FROM " + layout().table("incident") + " AS t";
  Query found = sql().query(select + " WHERE incident_id = ?", {incident_id});
  if (!found.next()) return std::nullopt;
  if (directory_) directory_->add(found.integer(0), found.text(1));
  return found.integer(0);
}

Extension StoreConnection::extension() {
  if (layout().mapping) return layout().mapping->extension;
  Extension stored;
  const int version = format();
  for (const auto& [path, since] : later_additions()) {
    if (since > version) stored.lacking.push_back(path);
  }
  if (!has_extension_tables(version)) return stored;
  for (Query row =
           sql().query("SELECT name, parent, at_most_one, about FROM custom_node ORDER BY rowid");
       row.next();) {
    stored.nodes.push_back({std::string(row.text(0)), std::string(row.text(1)), row.integer(2) != 0,
                            std::string(row.text(3))});
  }
  for (Query row = sql().query(
           "SELECT node, name, type, personal, codes, about FROM custom_field ORDER BY rowid");
       row.next();) {
    stored.fields.push_back({std::string(row.text(0)), std::string(row.text(1)),
                             type_named(row.text(2)), row.integer(3) != 0, std::string(row.text(4)),
                             std::string(row.text(5))});
  }
  return stored;
}

void StoreConnection::store_extension(const Extension& extension) {
  if (!has_extension_tables(format())) {
    if (extension == Extension()) return set_format(store_format().version - 1);
    create_extension_tables();
  }
  set_format(store_format().version);
  sql().run_script("DELETE FROM custom_node; DELETE FROM custom_field");
  for (const Extension::CustomNode& node : extension.nodes) {
    sql().execute("INSERT INTO custom_node VALUES (?, ?, ?, ?)",
                  {node.name, node.parent, node.at_most_one, node.about});
  }
  for (const Extension::CustomField& field : extension.fields) {
    sql().execute("INSERT INTO custom_field VALUES (?, ?, ?, ?, ?, ?)",
                  {field.node, field.name, std::string(type_name(field.type)), field.personal,
                   field.codes, field.about});
  }
}

void StoreConnection::create_tables() {
  for (const Node* table : Model::standard().tables()) create_table(*table);
  add_codes_since(0);
  set_format(store_format().version - 1);
}

void StoreConnection::add_codes_since(int version) {
  const std::string insert = insert_sql(Model::standard().master_table("code_text"));
  for (const CodeText& each : standard_codes()) {
    if (each.since > version)
      sql().execute(insert, {each.list, each.code, each.language, each.text});
  }
}

bool StoreConnection::insert_child(const Node& node, std::span<Value> values) {
  std::string& insert = inserts_[&node];
  if (insert.empty()) insert = insert_sql(node);
  return sql().execute(insert, values) > 0;
}

std::string insert_target(const Node& node) {
  return fmt::format("{} ({})", sql_name(node.name), column_list(node.fields));
}

std::string insert_sql(const Node& node) {
  return fmt::format("INSERT INTO {} VALUES ({}) ON CONFLICT DO NOTHING", insert_target(node),
                     placeholders(node.fields.size()));
}

}  // namespace ehsx
