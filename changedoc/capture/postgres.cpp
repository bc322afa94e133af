// Capture in PostgreSQL, for our own tables and for a user's. The functions run with their owner's
// rights, so a writer needs none on the log. TRUNCATE leaves no document, and voids every position.
//
// The *seal* is a digest of the triggers' rows in the catalog, which get a new xmin whenever they
// are touched. So it also shows a trigger that was switched off for a while.
#include <algorithm>

#include "base/fail.hpp"
#include "changedoc/capture/kinds.hpp"
#include "changedoc/capture/postgres_evidence.hpp"
#include "changedoc/capture/postgres_function.hpp"
#include "changedoc/released/released.hpp"
#include "db/postgres/connection.hpp"

namespace ehsx {
namespace {

// With the names of the three tables, the type of a key, and "IF NOT EXISTS " or nothing. A purge
// deleted the documents of the transactions below `before`, but for those in `spared`.
constexpr std::string_view postgres_log_tables =
    R"(CREATE TABLE {4}{0} (store_id text PRIMARY KEY, seal text, record text);
CREATE TABLE {4}{1} (
  number bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
  xid bigint NOT NULL DEFAULT pg_current_xact_id()::text::bigint,
  changed_at timestamptz NOT NULL DEFAULT statement_timestamp(),
  root_key {3}, node_key {3}, parent_key {3}, node text, operation text,
  changed_by text DEFAULT coalesce(nullif(current_setting('ehsx.user_name', true), ''), session_user),
  field text, old_value text, new_value text
);
CREATE INDEX {4}{5}change_document_xid ON {1} (xid);
CREATE TABLE {4}{2} (
  number bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY, before bigint NOT NULL, spared bigint[] NOT NULL
);
)";

constexpr std::string_view postgres_import_tables = R"(CREATE TABLE import_run (
  number bigint PRIMARY KEY, imported_at timestamptz NOT NULL DEFAULT statement_timestamp(),
  source text NOT NULL, files text NOT NULL, hashes text NOT NULL,
  after_number bigint NOT NULL, last_number bigint NOT NULL
);
CREATE TABLE import_agreement (change_number bigint PRIMARY KEY);
)";

// A GRANT also writes a function's own row, but only a new body writes those of its dependencies.
constexpr std::string_view seal_query = R"((
  SELECT encode(sha256(convert_to(string_agg(concat_ws(' ',
    t.oid, t.xmin, tgenabled, proconfig,
    ARRAY(SELECT DISTINCT CAST(d.xmin AS text) FROM pg_depend d
          WHERE classid = p.tableoid AND objid = p.oid ORDER BY 1)
  ), ' ' ORDER BY t.oid), 'UTF8')), 'hex')
  FROM pg_trigger t JOIN pg_proc p ON p.oid = tgfoid JOIN pg_class c ON c.oid = tgrelid
  WHERE NOT relispartition AND {functions}))";

// Their triggers go with them, which unlike DROP TRIGGER needs no rights on the tables.
std::string drop_functions_sql(Connection& server, const std::string& schema, bool is_attached) {
  return join(server.texts("SELECT proname FROM pg_proc WHERE " +
                           capture_functions_sql(schema, is_attached) + " ORDER BY 1"),
              "", [&](const std::string& name) {
                return fmt::format("DROP FUNCTION {}() CASCADE;\n", TableName{schema, name}.sql());
              });
}

std::string dollar_quoted(const std::string& text) {
  std::string tag = "$ehsx$";
  while (text.contains(tag)) tag.insert(1, "_");
  return tag + text + tag;
}

class PostgresCapture final : public Capture {
 public:
  explicit PostgresCapture(StoreReader& connection)
      : Capture(connection), prefix_(function_prefix(layout.is_attached())) {}

  void require_no_unseen_change(const std::string& then, std::span<const Install> /*later*/,
                                const ChangeWindow& window, const Reads& reads) override {
    evidence_.require_no_unseen_change(then, window, reads);
  }

  std::string_view causes_of_new_id() const override {
    return "a table was truncated or capture was repaired";
  }

  std::string create_log_sql() override {
    const bool is_attached = layout.is_attached();
    return fmt::format(postgres_log_tables, head, layout.log_table("change_document"),
                       layout.log_table("change_purge"), is_attached ? "text" : "bigint",
                       is_attached ? "IF NOT EXISTS " : "", is_attached ? "ehsx_" : "") +
           std::string(is_attached ? "" : postgres_import_tables);
  }

 private:
  Installed inspect() override {
    if (store.sql().integer("SELECT pg_is_in_recovery()") != 0) {
      fail(ErrorCode::Usage, "{} is a standby, which serves only full runs; name the primary",
           layout.database.name());
    }
    if (!store.sql().has_table(head)) return {std::string(not_installed)};
    if (store.sql().integer("SELECT has_table_privilege(?, 'SELECT')", {head}) == 0)
      return {"this role may not read " + head};
    // Release 0.1 had no column for the record.
    Query row = store.sql().query(
        fmt::format("SELECT store_id, seal, to_jsonb(h) ->> 'record', seal = {} FROM {} AS h",
                    present_seal_sql(), head));
    if (!row.next()) return {fmt::format("the table {} was written to", head)};
    seal_ = row.text(1);
    Installed installed{.store_id = std::string(row.text(0))};
    if (row.is_null(2)) {
      const auto coverage = released::postgres_coverage(store, *mapping, catalog_, seal_);
      if (coverage.breakage) return {coverage.breakage};
      installed.record = record_of_release(coverage.parts);
    } else {
      installed.record = CaptureRecord::parse(row.text(2));
      if (installed.record.installs.empty() || row.integer(3) == 0 || has_unwatched_partition())
        return {"a trigger was dropped, altered or switched off"};
      installed.names = present_names(installed.record);
    }
    installed.evidence = evidence_.text(installed.record.version != released_capture);
    return installed;
  }

  bool has_unwatched_partition() const {
    return std::ranges::any_of(catalog_.tables, [](const auto& node_and_table) {
      const PostgresCatalog::Table& table = node_and_table.second;
      return table.has_trigger &&
             !std::ranges::all_of(table.relations, &PostgresCatalog::Relation::has_its_trigger);
    });
  }

  // A function that misses a column counts it as changed, so it goes on watching one that was
  // renamed. It does not if another column has taken the name.
  PresentNames present_names(const CaptureRecord& record) const {
    PresentNames present;
    for (const auto& [node, table] : catalog_.tables) {
      if (!table.has_trigger || !record.tables.contains(node)) continue;
      std::map<std::int64_t, std::string> by_number;
      for (const auto& [name, column] : table.columns) by_number[column.number] = name;
      auto& names = present[node];
      for (const auto& [first_name, column] : record.tables.at(node).columns) {
        const auto now = by_number.find(column.number);
        if (now != by_number.end() &&
            (now->second == column.name || !table.columns.contains(column.name)))
          names[now->second] = first_name;
      }
    }
    return present;
  }

  std::string definition_of(const MappedTable& table, const MappedColumn& column) override {
    const PostgresCatalog::Column& stored = catalog_.of(*table.node).column(column.name);
    return fmt::format("{} {} {}", stored.type, stored.collation, stored.expression);
  }

  std::int64_t number_of(const MappedTable& table, const MappedColumn& column) override {
    return catalog_.of(*table.node).column(column.name).number;
  }

  std::string present_seal_sql() const {
    return fmt::format(seal_query, fmt::arg("functions", capture_functions_sql(
                                                             layout.schema, layout.is_attached())));
  }

  std::string is_outdated_sql() override {
    return fmt::format("NOT coalesce(strpos({}, {}) > 0, FALSE)", sql_text(seal_),
                       installed().record.version == released_capture
                           ? released::postgres_seal_sql(store, *mapping)
                           : present_seal_sql());
  }

  std::string seal_sql(CaptureRecord record) override {
    const bool lacks_column = store.sql().integer(
                                  R"(SELECT to_regclass(?1) IS NOT NULL AND NOT EXISTS (
             SELECT FROM pg_attribute WHERE attrelid = to_regclass(?1) AND attname = 'record'))",
                                  {head}) != 0;
    return fmt::format("{}UPDATE {} SET record = {},\n  seal = {};\n",
                       lacks_column ? "ALTER TABLE " + head + " ADD record text;\n" : "", head,
                       dollar_quoted(record.json()), present_seal_sql());
  }

  std::string drop_triggers_sql() override {
    return drop_functions_sql(store.sql(), layout.schema, layout.is_attached());
  }

  std::string random_id_sql() const override { return "gen_random_uuid()"; }

  std::string function(std::string_view name) const {
    return TableName{layout.schema, fmt::format("{}{}", prefix_, name)}.sql();
  }

  std::string function_sql(std::string_view name, const std::string& body,
                           const std::string& settings = {}) const {
    return fmt::format(
        "CREATE FUNCTION {0}() RETURNS trigger LANGUAGE plpgsql\n"
        "SECURITY DEFINER SET search_path = pg_catalog, pg_temp{2} AS {1};\n"
        "REVOKE ALL ON FUNCTION {0}() FROM PUBLIC;\n",
        function(name), dollar_quoted(body), settings);
  }

  // ALWAYS is for logical replication and for loads that switch triggers off. It takes the owner.
  std::string trigger_sql(std::string_view name, std::string_view events, const std::string& table,
                          std::string_view firing) const {
    const std::string trigger = sql_name(fmt::format("{}{}", prefix_, name));
    const std::string always = fmt::format(
        " BEGIN ALTER TABLE {} ENABLE ALWAYS TRIGGER {};\n"
        "  EXCEPTION WHEN insufficient_privilege THEN NULL; END ",
        table, trigger);
    return fmt::format("CREATE TRIGGER {} {} ON {}\n  FOR EACH {} EXECUTE FUNCTION {}();\nDO {};\n",
                       trigger, events, table, firing, function(name), dollar_quoted(always));
  }

  // No node's name begins with an underscore.
  std::string create_triggers_sql() override {
    std::string sql = function_sql(
        "_void",
        fmt::format("\nBEGIN\n  UPDATE {} SET store_id = gen_random_uuid();\n  RETURN NULL;\nEND",
                    head));
    sql += trigger_sql(
        "_void", "AFTER UPDATE OR DELETE OR TRUNCATE", layout.log_table("change_document"),
        "STATEMENT WHEN (current_setting('ehsx.purging', true) IS DISTINCT FROM 'on')");
    std::set<std::string> truncatable;
    for (const MappedTable& table : mapping->nodes) {
      const std::string name = table.facts.name.sql();
      const PostgresCatalog::Table& stored = catalog_.of(*table.node);
      sql += function_sql(table.node->name, function_body(layout, table, stored),
                          function_settings(table, stored));
      sql += trigger_sql(table.node->name, "AFTER INSERT OR UPDATE OR DELETE", name, "ROW");
      // Without it, the foreign key would look through an incident's rows for each of its parents.
      if (!layout.is_attached() && table.node->is_grandchild()) {
        sql += fmt::format("CREATE INDEX IF NOT EXISTS {} ON {} (root_key, parent_key);\n",
                           sql_name("ehsx_by_parent_" + table.node->name), name);
      }
      truncatable.insert(name);
      for (const TableName& part : table.facts.partitions) truncatable.insert(part.sql());
    }
    for (const std::string& table : truncatable)
      sql += trigger_sql("_void", "AFTER TRUNCATE", table, "STATEMENT");
    return layout.is_attached() ? sql : sql + master_data_sql();
  }

  // Master data is often reloaded by TRUNCATE, so that is turned into deletes.
  std::string master_data_sql() const {
    std::string sql = fmt::format(
        "CREATE TABLE IF NOT EXISTS {} (number bigint, field text, value text,"
        " PRIMARY KEY (number, field));\n",
        layout.log_table("change_value"));
    sql += function_sql("_empty", R"(
BEGIN
  EXECUTE 'DELETE FROM ' || CAST(TG_RELID AS regclass);
  RETURN NULL;
END)");
    for (const MappedTable& table : mapping->master_data) {
      const std::string name = table.facts.name.sql();
      sql += function_sql(table.node->name, function_body(layout, table, {}),
                          " SET extra_float_digits = 3");
      sql += trigger_sql(table.node->name, "AFTER INSERT OR UPDATE OR DELETE", name, "ROW");
      sql += trigger_sql("_empty", "BEFORE TRUNCATE", name, "STATEMENT");
    }
    return sql;
  }

  const std::string_view prefix_;
  const PostgresCatalog catalog_{store, *mapping};
  PostgresEvidence evidence_{store, *mapping, catalog_};
  std::string seal_;  // as inspect() found it
};

}  // namespace

std::unique_ptr<Capture> capture_in(PostgresConnection& /*server*/, StoreReader& store) {
  return std::make_unique<PostgresCapture>(store);
}

std::string detach_sql(PostgresConnection& server, const StoreLayout& layout) {
  return drop_functions_sql(server, layout.schema, true);
}

}  // namespace ehsx
