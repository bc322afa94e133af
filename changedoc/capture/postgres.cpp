// Capture in PostgreSQL, for our own tables and for a user's. What each kind of write becomes:
//
//   insert, delete      one document
//   update              one document for each field whose value differs
//   new key, or a move  a delete under the old key and an insert under the new
//   TRUNCATE            no document; every position is void
//
// The functions run with their owner's rights, so a writer needs none on the log. Those on a user's
// tables look at a row as JSON, so that a migration of its columns cannot make a write fail.
//
// The *seal* is a digest of the triggers' rows in the catalog, which get a new xmin whenever they
// are touched. So it also shows a trigger that was switched off for a while.
#include "bo/attached/relations.hpp"
#include "bo/fail.hpp"
#include "bo/hash.hpp"
#include "bo/postgres/types.hpp"
#include "bo/text.hpp"
#include "changedoc/capture/kinds.hpp"

namespace ehsx {
namespace {

constexpr std::string_view own_prefix = "ehsx_capture_";
constexpr std::string_view attached_prefix = "ehsx_attached_";

// With the names of the three tables, the type of a key, and "IF NOT EXISTS " or nothing. A purge
// deleted the documents of the transactions below `before`, but for those in `spared`.
constexpr std::string_view postgres_log_tables =
    R"(CREATE TABLE {4}{0} (store_id text PRIMARY KEY, seal text);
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

std::string functions_sql(const std::string& schema, std::string_view prefix) {
  return fmt::format("pronamespace = to_regnamespace({}) AND starts_with(proname, '{}')",
                     sql_text(sql_name(schema)), prefix);
}

// Their triggers go with them, which unlike DROP TRIGGER needs no rights on the tables.
std::string drop_functions_sql(Connection& server, const std::string& schema,
                               std::string_view prefix) {
  return join(server.texts("SELECT proname FROM pg_proc WHERE " + functions_sql(schema, prefix) +
                           " ORDER BY 1"),
              "", [&](const std::string& name) {
                return fmt::format("DROP FUNCTION {}() CASCADE;\n", TableName{schema, name}.sql());
              });
}

std::string dollar_quoted(const std::string& text) {
  std::string tag = "$ehsx$";
  while (text.find(tag) != std::string::npos) tag.insert(1, "_");
  return tag + text + tag;
}

// Spells the body of one table's function. `row` is "old" or "new".
class FunctionBody {
 public:
  FunctionBody(const StoreLayout& layout, const MappedTable& table)
      : is_attached_(layout.is_attached()),
        log_(layout.log_table("change_document")),
        table_(table),
        node_(*table.node),
        key_count_(is_attached_ ? node_.key_count : std::min(node_.key_count, parent_key_index)) {}

  std::string text() const {
    const std::string id = node_.is_root() && !table_.of(incident_id_field()).empty()
                               ? cell("old", table_.of(incident_id_field())[0])
                               : "NULL";
    return fmt::format(
        "\n{}BEGIN\n"
        "  IF TG_OP = 'UPDATE' AND {} THEN\n{}    RETURN NULL;\n  END IF;\n"
        "  IF TG_OP <> 'INSERT' THEN\n    {}\n  END IF;\n"
        "  IF TG_OP <> 'DELETE' THEN\n    {}\n  END IF;\n"
        "  RETURN NULL;\nEND",
        is_attached_
            ? "DECLARE\n  old_row jsonb := to_jsonb(old);\n  new_row jsonb := to_jsonb(new);\n"
            : "",
        same_keys(), field_updates(), document('D', "old", fmt::format("NULL, {}, NULL", id)),
        document('I', "new", "NULL, NULL, NULL"));
  }

 private:
  std::string cell(std::string_view row, const MappedColumn& column) const {
    if (!is_attached_) return fmt::format("{}.{}", row, sql_name(column.name));
    return fmt::format("{}({}_row ->> {})", column.declared == "bpchar" ? "rtrim" : "", row,
                       sql_text(column.name));
  }

  std::string spelt(std::string_view row, const MappedColumn& column) const {
    return is_attached_ ? cell(row, column)
                        : postgres_spelling(column.type.value(), cell(row, column));
  }

  std::string same_keys() const {
    return join(table_.identity(key_count_), " AND ", [&](const MappedColumn& column) {
      return cell("old", column) + " IS NOT DISTINCT FROM " + cell("new", column);
    });
  }

  std::string key(std::size_t index, std::string_view row) const {
    if (index == node_key_index && node_.is_root()) return "0";
    if (index >= key_count_ || (index == root_key_index && !table_.knows_its_root())) return "NULL";
    return key_source_sql(table_.columns[index],
                          [&](const MappedColumn& column) { return cell(row, column); });
  }

  std::string document(char operation, std::string_view row, std::string_view details) const {
    return fmt::format(
        "INSERT INTO {}\n"
        "        (root_key, node, node_key, parent_key, operation, field, old_value, new_value)\n"
        "        VALUES ({}, '{}', {}, {}, '{}', {});",
        log_, key(root_key_index, row), node_.name, key(node_key_index, row),
        key(parent_key_index, row), operation, details);
  }

  std::string field_updates() const {
    std::string statements;
    for (const Field& field : std::span(node_.fields).subspan(key_count_)) {
      for (const MappedColumn& column : table_.of(field)) {
        const std::string details =
            fmt::format("'{}', {}, {}", field.name, spelt("old", column), spelt("new", column));
        statements +=
            fmt::format("    IF {} IS DISTINCT FROM {} THEN\n      {}\n    END IF;\n",
                        cell("old", column), cell("new", column), document('U', "new", details));
      }
    }
    return statements;
  }

  const bool is_attached_;
  const std::string log_;
  const MappedTable& table_;
  const Node& node_;
  const std::size_t key_count_;  // in our own tables, a new parent is just an update
};

class PostgresCapture final : public Capture {
 public:
  explicit PostgresCapture(StoreConnection& store)
      : store_(store),
        layout_(store.layout()),
        prefix_(layout_.is_attached() ? attached_prefix : own_prefix),
        head_(layout_.log_table("change_log")) {}

  std::optional<std::string> fault() override {
    if (store_.sql().integer("SELECT pg_is_in_recovery()") != 0) {
      fail(ErrorCode::Usage, "{} is a standby, which serves only full runs; name the primary",
           layout_.database.name());
    }
    if (!store_.has_table(head_)) return std::string(not_installed);
    if (store_.sql().integer("SELECT has_table_privilege(?, 'SELECT')", {head_}) == 0)
      return "this role may not read " + head_;
    const auto tables = mapping();
    const std::string seal = seal_sql(*tables, triggers_sql(*tables));
    if (store_.sql().integer(fmt::format("SELECT seal = {} FROM {}", seal, head_)) != 0)
      return std::nullopt;
    return fmt::format("a trigger was dropped, altered or switched off, or its table{} has changed",
                       layout_.is_attached() ? " or store.toml" : "");
  }

  std::string create_log_sql() override {
    const bool is_attached = layout_.is_attached();
    return fmt::format(postgres_log_tables, head_, layout_.log_table("change_document"),
                       layout_.log_table("change_purge"), is_attached ? "text" : "bigint",
                       is_attached ? "IF NOT EXISTS " : "", is_attached ? "ehsx_" : "") +
           std::string(is_attached ? "" : postgres_import_tables);
  }

  std::string create_triggers_sql() override {
    const auto tables = mapping();
    const std::string triggers = triggers_sql(*tables);
    return triggers + fmt::format("UPDATE {} SET seal = {};\n", head_, seal_sql(*tables, triggers));
  }

  std::string drop_triggers_sql() override {
    return drop_functions_sql(store_.sql(), layout_.schema, prefix_);
  }

  std::string renewal_sql() override {
    return fmt::format("DELETE FROM {0};\nINSERT INTO {0} VALUES (gen_random_uuid());\n", head_);
  }

 private:
  std::shared_ptr<const StoreMapping> mapping() {
    return layout_.mapping ? layout_.mapping
                           : std::make_shared<const StoreMapping>(store_.model(), layout_.schema);
  }

  std::string function(std::string_view name) const {
    return TableName{layout_.schema, fmt::format("{}{}", prefix_, name)}.sql();
  }

  std::string function_sql(std::string_view name, const std::string& body) const {
    return fmt::format(
        "CREATE FUNCTION {0}() RETURNS trigger LANGUAGE plpgsql\n"
        "SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS {1};\n"
        "REVOKE ALL ON FUNCTION {0}() FROM PUBLIC;\n",
        function(name), dollar_quoted(body));
  }

  // ALWAYS is for logical replication and for loads that switch triggers off. It takes the owner.
  std::string trigger_sql(std::string_view name, std::string_view events, const std::string& table,
                          std::string_view firing) const {
    const std::string trigger = sql_name(fmt::format("{}{}", prefix_, name));
    const std::string always = fmt::format(
        " BEGIN ALTER TABLE {} ENABLE ALWAYS TRIGGER {};\n"
        "  EXCEPTION WHEN insufficient_privilege THEN NULL; END ",
        table, trigger);
    return fmt::format(
        "CREATE TRIGGER {} AFTER {} ON {}\n  FOR EACH {} EXECUTE FUNCTION {}();\nDO {};\n", trigger,
        events, table, firing, function(name), dollar_quoted(always));
  }

  // No node's name begins with an underscore.
  std::string triggers_sql(const StoreMapping& tables) const {
    std::string sql = function_sql(
        "_void",
        fmt::format("\nBEGIN\n  UPDATE {} SET store_id = gen_random_uuid();\n  RETURN NULL;\nEND",
                    head_));
    sql +=
        trigger_sql("_void", "UPDATE OR DELETE OR TRUNCATE", layout_.log_table("change_document"),
                    "STATEMENT WHEN (current_setting('ehsx.purging', true) IS DISTINCT FROM 'on')");
    std::vector<std::string> truncatable;
    for (const MappedTable& table : tables.nodes) {
      const std::string name = table.facts.name.sql();
      sql += function_sql(table.node->name, FunctionBody(layout_, table).text());
      sql += trigger_sql(table.node->name, "INSERT OR UPDATE OR DELETE", name, "ROW");
      add_once(truncatable, name);
      for (const TableName& part : table.facts.partitions) add_once(truncatable, part.sql());
    }
    for (const std::string& table : truncatable)
      sql += trigger_sql("_void", "TRUNCATE", table, "STATEMENT");
    return sql;
  }

  std::string seal_sql(const StoreMapping& tables, const std::string& triggers) const {
    std::vector<std::string> columns;
    for (const MappedTable& table : tables.nodes) {
      for (const MappedColumn& column : table.deleted_if) add_once(columns, sql_text(column.name));
      for (const MappedColumns& some : table.columns) {
        for (const MappedColumn& column : some) add_once(columns, sql_text(column.name));
      }
    }
    return fmt::format(
        "(SELECT '{}' || encode(sha256(convert_to(string_agg(concat_ws(' ',\n"
        "    t.oid, t.xmin, tgenabled, relnamespace, relname, p.xmin,\n"
        "    ARRAY(SELECT inhrelid FROM pg_inherits WHERE inhparent = tgrelid ORDER BY 1),\n"
        "    ARRAY(SELECT concat_ws(' ', attnum, attname, atttypid,\n"
        "            CASE WHEN atttypid <> 'varchar'::regtype THEN atttypmod END, ARRAY(SELECT "
        "enumlabel FROM "
        "pg_enum\n"
        "            WHERE enumtypid = atttypid ORDER BY oid)) FROM pg_attribute\n"
        "          WHERE attrelid = tgrelid AND attname IN ({}) ORDER BY attnum)\n"
        "  ), ' ' ORDER BY t.oid), 'UTF8')), 'hex')\n"
        "  FROM pg_trigger t JOIN pg_proc p ON p.oid = tgfoid JOIN pg_class c ON c.oid = tgrelid\n"
        "  WHERE {})",
        digest_of(triggers), join(columns), functions_sql(layout_.schema, prefix_));
  }

  StoreConnection& store_;
  const StoreLayout& layout_;
  const std::string_view prefix_;
  const std::string head_;
};

}  // namespace

std::unique_ptr<Capture> postgres_capture(StoreConnection& store) {
  return std::make_unique<PostgresCapture>(store);
}

std::string drop_attached_triggers_sql(Connection& server, const std::string& schema) {
  return drop_functions_sql(server, schema, attached_prefix);
}

}  // namespace ehsx
