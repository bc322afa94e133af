#include <fmt/compile.h>
#include <sqlite3.h>

#include <algorithm>
#include <ranges>

#include "base/fail.hpp"
#include "db/sqlite/joint_read.hpp"
#include "store/engines.hpp"
#include "store/mass_read.hpp"
#include "store/sqlite/cells.hpp"
#include "store/sqlite/functions.hpp"
#include "store/sqlite/instant_check.hpp"
#include "store/sqlite/page_reader.hpp"
#include "store/sqlite/schema.hpp"

namespace ehsx {
namespace {

// Last field first: SQLite then goes through a row's header once, rather than bit by bit.
std::string columns_backwards(const NodeBatch& batch) {
  const std::vector backwards(batch.fields().rbegin(), batch.fields().rend());
  return join(backwards, ", ", [](const Field* field) { return sql_name(field->name); });
}

// The ranges as one JSON object, {"low": high, ...}.
std::string ranges_as_json(const KeyRanges& ranges) {
  std::string json = "{";
  for (const KeyRange& range : ranges) {
    if (json.size() > 1) json += ',';
    fmt::format_to(std::back_inserter(json), FMT_COMPILE("\"{}\":{}"), range.low, range.high);
  }
  return json + '}';
}

class SqliteStore final : public StoreWriter {
 public:
  SqliteStore(const SharedLayout& layout, std::shared_ptr<SqliteConnection> database,
              SharedDirectory directory, std::unique_ptr<PageReader> pages = {})
      : StoreWriter(layout, std::move(directory)),
        database_(std::move(database)),
        pages_(std::move(pages)) {
    add_store_functions(*database_);
  }

  Connection& sql() override { return *database_; }

  void begin_read() override { database_->execute("BEGIN"); }

  void begin_write(const std::string& user) override {
    // Every value is checked by convert() before it gets here. The journal that lets one statement
    // be undone is small, and far quicker in memory.
    database_->run_script(
        "PRAGMA ignore_check_constraints = ON; PRAGMA temp_store = MEMORY;"
        "PRAGMA cache_size = -65536; BEGIN IMMEDIATE");
    widen_instant_checks(*database_);
    has_user_ = !user.empty();
    if (has_user_) database_->execute("INSERT INTO change_user VALUES (?)", {user});
  }

  void commit() override {
    database_->run_script(has_user_ ? "DELETE FROM change_user; COMMIT" : "COMMIT");
  }

  // In our own tables, key order comes from the way they are walked, which spares a sort.
  RangeClause rows_in(const Node& node, std::span<const Field* const> fields,
                      const KeyRanges& ranges, RangeClause::Order order) override {
    using enum RangeClause::Order;
    if (layout().is_attached()) return StoreReader::rows_in(node, fields, ranges, order);
    const std::string table =
        sql_name(node.name) + " AS t " + (order == Any ? "" : key_order_hint(node, fields));
    if (ranges.size() > 1) {
      // CROSS JOIN keeps the ranges the outer loop.
      return {fmt::format(R"(
        FROM (SELECT CAST(key AS INTEGER) AS ehsx_low, atom AS ehsx_high FROM json_each(?))
        CROSS JOIN {}
        WHERE t.root_key BETWEEN ehsx_low AND ehsx_high)",
                          table),
              {ranges_as_json(ranges)}};
    }
    const std::string from_low = fmt::format("FROM {} WHERE t.root_key >= ?", table);
    if (order == ByKeyUnbounded) return {from_low, {ranges[0].low}};
    return {from_low + " AND t.root_key <= ?", {ranges[0].low, ranges[0].high}};
  }

  bool fill_directly(NodeBatch& batch, const KeyRanges& ranges) override {
    return pages_ && pages_->fill(batch, ranges);
  }

  void look_up(const Node& node) override {
    if (pages_) pages_->look_up(node);
  }

  std::string path_of(const NodeBatch& batch) override {
    return pages_ ? pages_->path_of(batch) : "by SQL, since the file's pages cannot be held still";
  }

  // An aggregate takes no ORDER BY, but SQLite keeps that of a subquery for it.
  void fill(NodeBatch& batch, const KeyRanges& ranges) override {
    const RangeClause rows =
        rows_in(batch.node(), batch.fields(), ranges, RangeClause::Order::ByKeyUnbounded);
    const std::string columns = columns_backwards(batch);
    const std::string select =
        layout().is_attached() ? fmt::format("SELECT emit({0}) FROM (SELECT {0} {1} ORDER BY {2})",
                                             columns, rows.sql, key_order(batch.node()))
                               : fmt::format("SELECT emit({}) {}", columns, rows.sql);
    database_->scan(select, rows.arguments,
                    [&](std::span<sqlite3_value*> cells) { return batch.take(ScannedRow(cells)); });
    batch.check_texts();
  }

  std::vector<Key> root_keys_of(const RangeClause& rows) override {
    return scan_keys(*database_, rows.sql, rows.arguments);
  }

  int format() override { return database_->require(store_format()); }
  void set_format(int version) override {
    database_->run_script(fmt::format("PRAGMA user_version = {}", version));
  }

  void create_table(const Node& table) override { database_->run_script(table_sql(table)); }
  void add_column(const Field& field) override {
    database_->run_script(
        fmt::format("ALTER TABLE {} ADD COLUMN {}", sql_name(field.node->name), column_sql(field)));
  }

  // SQLite cannot alter a key, so the table is made anew, with the user's indexes and triggers.
  void add_key(const Field& key) override {
    const Node& table = *key.node;
    const std::vector<std::string> columns =
        database_->texts("SELECT name FROM pragma_table_info(?)", {table.name});
    const std::vector<std::string> attached = database_->texts(R"(
      SELECT sql || ';' FROM sqlite_schema
      WHERE tbl_name = ? COLLATE NOCASE AND type <> 'table' AND sql NOT NULL)",
                                                               {table.name});
    database_->run_script(fmt::format(R"(
      CREATE TEMP TABLE ehsx_old_rows AS SELECT * FROM {table};
      DROP TABLE {table};
      {create}
      INSERT INTO {table} ({columns}) SELECT * FROM ehsx_old_rows;
      DROP TABLE ehsx_old_rows;
      {attached})",
                                      fmt::arg("table", sql_name(table.name)),
                                      fmt::arg("create", table_sql(table)),
                                      fmt::arg("columns", join(columns, ", ", sql_name)),
                                      fmt::arg("attached", join(attached, "\n"))));
  }

  void create_tables() override {
    StoreWriter::create_tables();
    database_->run_script(header_index_sql());
    database_->run_script("CREATE TABLE change_user (name TEXT NOT NULL) STRICT");
  }

  // SQLite counts a key as given out even if the row is refused, so this does too.
  std::optional<Key> insert_root(const Node& root, std::span<Value> values) override {
    if (!last_root_key_) {
      last_root_key_ = highest_root_key();
      insert_root_ = insert_sql(root);
    }
    if (last_root_key_ == std::numeric_limits<Key>::max())
      fail(ErrorCode::LimitReached, "no root_key is left");
    values[root_key_index] = ++*last_root_key_;
    return database_->execute(insert_root_, values) > 0 ? last_root_key_ : std::nullopt;
  }

  Key highest_root_key() override {
    Key highest = database_->integer("SELECT seq FROM sqlite_sequence WHERE name = 'incident'");
    for (const Node& node : model().nodes()) {
      highest =
          std::max(highest, database_->integer("SELECT max(root_key) FROM " + sql_name(node.name)));
    }
    return highest;
  }

  // The user's own triggers would be skipped too.
  bool can_suspend_triggers() override {
    return database_->integer(R"(
      SELECT count(*) FROM sqlite_schema WHERE type = 'trigger' AND name NOT GLOB 'ehsx_*')") == 0;
  }

  void suspend_triggers(bool suspended) override {
    sqlite3_db_config(database_->handle(), SQLITE_DBCONFIG_ENABLE_TRIGGER, suspended ? 0 : 1,
                      nullptr);
  }

 private:
  void create_extension_tables() override {
    database_->run_script(R"(
      CREATE TABLE custom_node (name TEXT, parent TEXT, at_most_one INTEGER, about TEXT) STRICT;
      CREATE TABLE custom_field (
        node TEXT, name TEXT, type TEXT, personal INTEGER, codes TEXT, about TEXT) STRICT)");
  }

  std::shared_ptr<SqliteConnection> database_;
  std::unique_ptr<PageReader> pages_;  // of a snapshot
  bool has_user_ = false;
  std::optional<Key> last_root_key_;
  std::string insert_root_;
};

}  // namespace

std::unique_ptr<StoreWriter> sqlite_store(const SharedLayout& layout,
                                          std::unique_ptr<SqliteConnection> database,
                                          SharedDirectory directory,
                                          std::unique_ptr<PageReader> pages) {
  return std::make_unique<SqliteStore>(layout, std::move(database), std::move(directory),
                                       std::move(pages));
}

std::unique_ptr<StoreWriter> sqlite_store(SqliteConnection& draft) {
  return std::make_unique<SqliteStore>(
      std::make_shared<StoreLayout>(),
      std::shared_ptr<SqliteConnection>(&draft, [](SqliteConnection*) {}), nullptr);
}

StoreReaders sqlite_snapshot(const SharedLayout& layout, unsigned threads,
                             const SharedDirectory& directory) {
  JointRead read = begin_joint_read(layout->database.file, threads);
  read.pages.resize(read.connections.size());
  StoreReaders readers;
  const auto trees = std::make_shared<KnownTrees>();
  for (auto&& [database, pages] : std::views::zip(read.connections, read.pages)) {
    auto reader =
        pages ? std::make_unique<PageReader>(*layout, *database, std::move(pages), trees) : nullptr;
    readers.push_back(sqlite_store(layout, std::move(database), directory, std::move(reader)));
  }
  return readers;
}

}  // namespace ehsx
