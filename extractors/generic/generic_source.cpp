// From a generic definition to a DataSource, with all the checks that can be made beforehand.
#include "extractors/generic/generic_source.hpp"

#include <algorithm>
#include <array>
#include <boost/scope_exit.hpp>

#include "base/fail.hpp"
#include "base/hash.hpp"
#include "db/postgres/connection.hpp"
#include "extractors/generic/clock_guard.hpp"
#include "extractors/generic/columns.hpp"
#include "extractors/generic/counterexample.hpp"
#include "extractors/generic/locality.hpp"
#include "extractors/generic/query_facts.hpp"
#include "extractors/generic/replica.hpp"

namespace ehsx {
namespace {

constexpr std::size_t max_columns = 120;

// What the engines share.
GenericRows rows_outlined(const Outline& outline, const TableMeaning& meaning,
                          const Generic& definition, const std::string& from) {
  GenericRows rows{.columns = columns_of(outline, meaning, definition), .from = from};
  for (const auto& [name, facts] : outline.tables) rows.base_tables.push_back(name);
  for (const auto& [name, type] : definition.types) require_columns(rows, "types", {name});
  const auto is_node = [&](const std::string& table) {
    return meaning.model.find(table) != nullptr;
  };
  const auto outside = std::ranges::find_if_not(rows.base_tables, is_node);
  rows.full_only_because = outside == rows.base_tables.end() || meaning.mapping != nullptr
                               ? "it names no row_node"
                               : fmt::format("changes to {} are not captured", *outside);
  return rows;
}

// A table, a view or a query in SQLite.
class SqlSource {
 public:
  SqlSource(SqliteConnection& database, const TableMeaning& meaning, const Generic& definition,
            const std::string& row_node, const std::string& from)
      : database_(database),
        meaning_(meaning),
        definition_(definition),
        facts_(database, from),
        rows_(rows_outlined(facts_, meaning, definition, from)) {
    if (definition.code_list.empty()) require_no_own_function();
    if (row_node.empty()) {
      settle_key();
    } else {
      settle_row_node(meaning.model.node(row_node));
    }
  }

  GenericRows rows() const { return rows_; }
  std::string version() const { return digest_of(facts_.text).substr(0, 16); }

 private:
  // These expect arguments that only ehsx gives them.
  void require_no_own_function() const {
    for (const std::string& name : facts_.functions) {
      if (name == "emit" || name == "covers_pattern" || name.starts_with("ehsx_"))
        fail(ErrorCode::Usage, "{}() is for ehsx's own use; a query cannot call it", name);
    }
  }

  void settle_key() {
    const std::vector<Value> table{definition_.table};
    const auto primary_key =
        database_.texts("SELECT name FROM pragma_table_info(?) WHERE pk ORDER BY pk", table);
    rows_.key = definition_.key.empty() ? primary_key : definition_.key;
    if (rows_.key.empty() || rows_.key != primary_key) return;
    const auto index =
        database_.texts("SELECT name FROM pragma_index_list(?) WHERE origin = 'pk'", table);
    if (index.empty()) {
      rows_.key_order_hint = "NOT INDEXED";
    } else if (database_.integer(R"(
      SELECT count(*) FROM pragma_index_xinfo(?) WHERE key AND (desc OR coll <> 'BINARY'))",
                                 {index[0]}) == 0) {
      rows_.key_order_hint = "INDEXED BY " + sql_name(index[0]);
    }
  }

  [[noreturn]] static void refuse_deltas(std::string_view cause) {
    fail(ErrorCode::Usage, "it cannot have deltas, since {}. Without row_node it is full-only",
         cause);
  }

  void settle_row_node(const Node& node) {
    rows_.key = node.is_root() ? std::vector<std::string>{"root_key"}
                               : std::vector<std::string>{"root_key", "node_key"};
    require_columns(rows_, "the key of row_node", rows_.key);
    rows_.full_only_because.clear();
    rows_.reads.add(node);
    for (const std::string& table : rows_.base_tables) {
      if (meaning_.model.find(table) == nullptr)
        refuse_deltas(fmt::format("changes to {} are not captured", table));
      rows_.reads.add(meaning_.model.node(table));
    }
    if (const auto cause = clock_or_chance(database_, facts_)) refuse_deltas(*cause);
    for (const GenericRows::Column& column : rows_.columns) {
      if (column.field.name != "node_key" || !column.shows.ends_with(".node_key") ||
          column.shows == node.name + ".node_key")
        continue;
      fail(ErrorCode::Usage, "row_node is {}, but its node_key is {}", node.name, column.shows);
    }
    for (const TableColumn& read : facts_.reads) {
      if (meaning_.field_in(read) == nullptr)
        refuse_deltas(fmt::format("changes to {} are not captured", read.path()));
      rows_.reads.add(*meaning_.field_in(read));
      if (!facts_.is_independent(join(rows_.key), read)) rows_.decisive.push_back(read.path());
    }
    settle_how_it_runs();
    std::erase_if(rows_.columns, [&](const GenericRows::Column& column) {
      const std::string& name = column.field.name;
      const bool is_carried = name == "incident_id" ||
                              (!node.is_root() && (name == "occurred_on" || name == "location_id"));
      return name == "root_key" || name == "node_key" ||
             (is_carried && column.shows == "incident." + name);
    });
  }

  void settle_how_it_runs() {
    rows_.views = facts_.views;
    rows_.needs_guarded_dates = needs_guarded_dates(facts_, rows_.reads);
    rows_.is_proven_local = is_proven_local(database_, rows_.from, facts_.words);
    if (rows_.is_proven_local || !needs_other_incidents(rows_, facts_.words)) return;
    refuse_deltas(
        "its rows depend on other incidents. Join tables by their own incident's root_key, and "
        "rank or limit rows only within an incident");
  }

  SqliteConnection& database_;
  const TableMeaning& meaning_;
  const Generic& definition_;
  const QueryFacts facts_;
  GenericRows rows_;
};

std::string from_of(Connection& database, const StoreLayout& layout, const Generic& definition) {
  if (!definition.table.empty()) return sql_name(definition.table);
  if (!definition.code_list.empty()) {
    const std::string texts = layout.table("code_text") + " AS t";
    const auto lists = database.texts("SELECT DISTINCT list FROM " + texts + " ORDER BY 1");
    if (!std::ranges::contains(lists, definition.code_list))
      fail(ErrorCode::Usage, "there is no code list {}; there are {}", shown(definition.code_list),
           join(lists));
    return fmt::format("(SELECT code, language, text FROM {} WHERE list = {})", texts,
                       sql_text(definition.code_list));
  }
  const std::string sql = definition.sql.substr(0, SqlWords(definition.sql).length());
  // By itself first, so that it cannot reach out of its brackets.
  if (!database.is_reading_query(sql)) fail(ErrorCode::Usage, "the query must be one SELECT");
  return "(" + sql + "\n)";
}

// Gives `source` its version.
GenericRows rows_of_query(SqliteConnection& database, const StoreLayout& layout,
                          const TableMeaning& meaning, const Generic& definition,
                          DataSource& source) {
  const SqlSource checked(database, meaning, definition, source.node,
                          from_of(database, layout, definition));
  source.version = checked.version();
  return checked.rows();
}

GenericRows rows_of_query(PostgresConnection& server, const StoreLayout& layout,
                          const TableMeaning& meaning, const Generic& definition,
                          DataSource& /*source*/) {
  if (!server.in_transaction()) server.begin_read();
  server.run_script("SAVEPOINT outline");
  // Rolling back frees the locks, and lets the transaction go on after an error.
  BOOST_SCOPE_EXIT_ALL(&) {
    try {
      server.run_script("ROLLBACK TO outline");
    } catch (const Error&) {
      // The connection is lost, and its next statement will say so.
    }
  };
  const std::string from = from_of(server, layout, definition);
  GenericRows rows = rows_outlined(postgres_outline(server, from), meaning, definition, from);
  rows.key = definition.key;
  if (rows.key.empty() && !definition.table.empty()) {
    const TableFacts facts = table_facts(server, {.name = definition.table});
    if (!facts.unique_keys.empty()) rows.key = facts.unique_keys.front();
  }
  return rows;
}

GenericRows rows_of_sql(const Store& store, const Generic& definition, StoreReader* connection,
                        DataSource& source) {
  const StoreLayout& layout = *layout_of(store);
  if (!source.node.empty() && !layout.is_own_file())
    return rows_of_query(*replica_of(store.model()), layout, {store.model()}, definition, source);
  const auto own = connection == nullptr ? open_reader(store) : nullptr;
  if (own) connection = own.get();
  const TableMeaning meaning{store.model(), layout.mapping.get()};
  return connection->sql().visit(
      [&](auto& database) { return rows_of_query(database, layout, meaning, definition, source); });
}

GenericRows rows_of_function(const Generic& definition) {
  if (!definition.row_node.empty()) {
    fail(ErrorCode::Usage,
         "a function has no row_node; for deltas, give a DataSource a node and compute");
  }
  GenericRows rows{.key = definition.key,
                   .full_only_because = "its rows come from a function",
                   .function = [function = definition.function](StoreReader&, const RowSink& take) {
                     function(take);
                   }};
  for (Field field : definition.columns) {
    field.node = nullptr;
    rows.columns.push_back({field});
  }
  return rows;
}

}  // namespace

DataSource generic_source(const Store& store, const Generic& definition) {
  return generic_source(store, definition, nullptr);
}

DataSource generic_source(const Store& store, const Generic& definition, StoreReader* connection) {
  const std::array origins{!definition.table.empty(), !definition.sql.empty(),
                           !definition.code_list.empty(), definition.function != nullptr};
  if (std::ranges::count(origins, true) != 1) {
    fail(ErrorCode::Usage,
         "a generic DataSource has exactly one of table, view, sql and code_list");
  }
  DataSource source{.name = definition.name,
                    .title = definition.title,
                    .node = definition.row_node,
                    .selectable = definition.selectable,
                    .hidden = definition.hidden};
  if (source.node.empty() && definition.key.empty() &&
      store.model().find(definition.table) != nullptr)
    source.node = definition.table;
  if (!source.node.empty() && source.node == definition.table && definition.types.empty() &&
      !definition.personal && definition.key.empty()) {
    source.fields = {definition.table + ".*"};
    return source;
  }

  GenericRows rows = definition.function ? rows_of_function(definition)
                                         : rows_of_sql(store, definition, connection, source);
  if (!definition.code_list.empty()) {
    source.kind = SourceKind::Texts;
    rows.key = {"code", "language"};
  }
  if (rows.columns.size() > max_columns)
    fail(ErrorCode::LimitReached, "a DataSource has at most {} columns", max_columns);
  if (source.node.empty()) {
    if (rows.key.empty())
      fail(ErrorCode::Usage, "name its key: the columns that tell its rows apart");
    require_columns(rows, "key", rows.key);
  } else if (!definition.key.empty() && definition.key != rows.key) {
    fail(ErrorCode::Usage, "with this row_node, the key is {}", join(rows.key));
  }
  settle_personal(rows, definition);
  source.generic = std::make_shared<const GenericRows>(std::move(rows));
  return source;
}

}  // namespace ehsx
