#include "store/store_reader.hpp"

#include "base/fail.hpp"
#include "base/value_text.hpp"
#include "db/sqlite/pages/schema_names.hpp"
#include "store/attached/relations.hpp"
#include "store/attached/row_search.hpp"
#include "store/engines.hpp"

namespace ehsx {
namespace {

constexpr unsigned max_threads = 64;

// Every command asks this as it opens a store, so it should be quick.
bool has_extension_tables(SqliteConnection& file) {
  return has_table_in_pages(file, "custom_node");
}
bool has_extension_tables(Connection& database) { return database.has_table("custom_node"); }

SharedDirectory directory_for(const StoreLayout& layout) {
  return layout.has_hashed_roots() ? std::make_shared<KeyDirectory>(layout.dialect()) : nullptr;
}

std::unique_ptr<StoreWriter> open_store(const SharedLayout& layout, Access access) {
  if (layout->database.server) return postgres_store(layout);
  return sqlite_store(layout, std::make_unique<SqliteConnection>(layout->database.file, access));
}

std::string keys_and_sources(const StoreLayout& layout) {
  const std::string source = root_source_sql(layout.mapping->root(), std::string(root_cell));
  return fmt::format("SELECT root_key, {} FROM {} AS t", layout.dialect().source_as_text(source),
                     layout.table("incident"));
}

[[noreturn]] void fail_as_not_shared() {
  fail(ErrorCode::Usage, "only a store in PostgreSQL can share a snapshot between processes");
}

}  // namespace

StoreReader::StoreReader(SharedLayout layout, SharedDirectory directory)
    : layout_(std::move(layout)),
      directory_(directory ? std::move(directory) : directory_for(*layout_)) {}

std::unique_ptr<StoreReader> open_reader(const SharedLayout& layout) {
  return open_store(layout, Access::Read);
}

std::unique_ptr<StoreWriter> open_writer(const SharedLayout& layout) {
  return open_store(layout, Access::Write);
}

std::shared_ptr<Snapshot> take_snapshot(const SharedLayout& layout, unsigned threads,
                                        const std::string& shared) {
  if (threads > max_threads) {
    fail(ErrorCode::Usage, "{} threads are too many; the limit is {}", threads, max_threads);
  }
  const SharedDirectory directory = directory_for(*layout);
  if (layout->database.server)
    return std::make_shared<Snapshot>(postgres_snapshot(layout, threads, directory, shared));
  if (!shared.empty()) fail_as_not_shared();
  return std::make_shared<Snapshot>(sqlite_snapshot(layout, threads, directory));
}

std::string StoreReader::share_snapshot() { fail_as_not_shared(); }

RangeClause StoreReader::rows_in(const Node& node, std::span<const Field* const> /*fields*/,
                                 const KeyRanges& ranges, RangeClause::Order /*order*/) {
  const StoreMapping* const mapping = layout().mapping.get();
  const MappedTable* const table = mapping == nullptr ? nullptr : mapping->find(node);
  Condition search = table == nullptr ? search_by_root_key(layout().dialect(), "t.root_key", ranges)
                                      : search_rows(*mapping, *table, ranges, directory_.get());
  return {fmt::format("FROM {} AS t WHERE {}", layout().table(node), search.sql),
          std::move(search.arguments)};
}

std::optional<KeyRange> StoreReader::all_root_keys() {
  if (!directory_) return key_range_of(sql(), layout().table("incident"));
  return directory_->complete([&] {
    for (Query row = sql().stream(keys_and_sources(layout()) + " ORDER BY 1"); row.next();) {
      throw_if_interrupted();
      if (row.is_null(0)) fail(ErrorCode::BadData, "an incident's key is NULL; correct it");
      directory_->add(row.integer(0), row.text(1));
    }
  });
}

std::optional<Key> StoreReader::root_key_of(const std::string& incident_id) {
  const std::string select = directory_
                                 ? keys_and_sources(layout())
                                 : "SELECT root_key FROM " + layout().table("incident") + " AS t";
  Query found = sql().query(select + " WHERE incident_id = ?", {incident_id});
  if (!found.next()) return std::nullopt;
  if (directory_) directory_->add(found.integer(0), found.text(1));
  return found.integer(0);
}

Extension StoreReader::extension() {
  if (layout().mapping) return layout().mapping->extension;
  Extension stored;
  const int version = format();
  for (const auto& [path, since] : later_additions()) {
    if (since > version) stored.lacking.push_back(path);
  }
  if (!sql().visit([](auto& database) { return has_extension_tables(database); })) return stored;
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

}  // namespace ehsx
