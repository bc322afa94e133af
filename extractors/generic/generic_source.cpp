// From a generic definition to a DataSource, with all the checks that can be made beforehand.
#include <algorithm>
#include <array>

#include "bo/fail.hpp"
#include "bo/hash.hpp"
#include "bo/raw_statement.hpp"
#include "bo/schema.hpp"
#include "bo/text.hpp"
#include "extractors/filter.hpp"
#include "extractors/generic/generic_rows.hpp"
#include "extractors/generic/locality.hpp"
#include "extractors/generic/query_facts.hpp"

namespace ehsx {
namespace {

constexpr std::size_t most_columns = 120;

// SQLite's rules of affinity, after the names that it gives no meaning.
std::optional<Type> type_declared_as(const std::string& declared) {
  constexpr std::array<std::pair<std::wstring_view, Type>, 12> parts{{{L"bool", Type::Boolean},
                                                                      {L"datetime", Type::Text},
                                                                      {L"timestamp", Type::Text},
                                                                      {L"date", Type::Date},
                                                                      {L"int", Type::Integer},
                                                                      {L"char", Type::Text},
                                                                      {L"clob", Type::Text},
                                                                      {L"text", Type::Text},
                                                                      {L"real", Type::Real},
                                                                      {L"floa", Type::Real},
                                                                      {L"doub", Type::Real},
                                                                      {L"dec", Type::Decimal}}};
  const std::wstring name = fold_case(declared);
  for (const auto& [part, type] : parts) {
    if (name.find(part) != std::wstring::npos) return type;
  }
  return std::nullopt;
}

const Field* model_field(const Model& model, const TableColumn& column) {
  const Node* const table = model.find_table(column.table);
  return table == nullptr ? nullptr : table->find(column.column);
}

// The log holds the old and new values of personal fields too.
bool is_personal(const Model& model, const TableColumn& column) {
  const Field* const field = model_field(model, column);
  return field != nullptr ? field->personal
                          : column.table == "change_document" && column.column.ends_with("_value");
}

template <class Names>
void require_columns(const GenericRows& rows, std::string_view setting, const Names& names) {
  const auto name_of = [](const GenericRows::Column& column) { return column.field.name; };
  for (const std::string& name : names) {
    if (std::ranges::count(rows.columns, name, name_of) > 0) continue;
    fail(ErrorCode::Usage, "{} names {}, but the columns are {}", setting, shown(name),
         join(rows.columns, ", ", name_of));
  }
}

// A table, a view or a query.
class SqlSource {
 public:
  SqlSource(Database& database, const Model& model, const Generic& definition,
            const std::string& row_node, const std::string& from)
      : database_(database), model_(model), definition_(definition), facts_(database, from) {
    rows_.from = from;
    rows_.base_tables.assign(facts_.tables.begin(), facts_.tables.end());
    for (const QueryFacts::Output& output : facts_.outputs)
      rows_.columns.push_back(column_of(output));
    for (const auto& [name, type] : definition.types)
      require_columns(rows_, "types", std::array{name});
    if (row_node.empty()) {
      settle_key();
    } else {
      settle_row_node(model.node(row_node));
    }
  }

  GenericRows rows() const { return rows_; }
  std::string version() const { return digest_of(facts_.text).substr(0, 16); }

 private:
  // In a compound query, SQLite names the origin in only one of its parts.
  GenericRows::Column column_of(const QueryFacts::Output& output) const {
    const Field* const shown_field = model_field(model_, output.origin);
    const bool is_plain = facts_.tables.contains(output.origin.table) &&
                          !facts_.words.has("union") && !facts_.words.has("except") &&
                          !facts_.words.has("intersect");
    GenericRows::Column column{shown_field != nullptr ? *shown_field : Field()};
    Field& field = column.field;
    if (is_plain && shown_field != nullptr && !shown_field->node->is_master)
      column.shows = output.origin.path();
    field.name =
        in_small_letters(output.name) == output.origin.column ? output.origin.column : output.name;
    field.node = nullptr;
    field.required = false;

    const auto reads_personal = [&](const TableColumn& read) { return is_personal(model_, read); };
    field.personal =
        is_personal(model_, output.origin) ||
        (!is_plain && !definition_.personal && std::ranges::any_of(facts_.reads, reads_personal));
    std::optional<Type> type =
        shown_field != nullptr ? shown_field->type : type_declared_as(output.declared_type);
    if (definition_.types.contains(field.name)) type = definition_.types.at(field.name);
    if (!type && !definition_.row_node.empty() &&
        (field.name == "root_key" || field.name == "node_key"))
      type = Type::Integer;
    if (!type && is_name(field.name)) {
      fail(ErrorCode::Usage,
           R"(SQLite cannot tell the type of {0}; add types = {{ {0} = "text" }}, or another type)",
           field.name);
    }
    field.type = type.value_or(Type::Text);
    return column;
  }

  void settle_key() {
    const auto outside = std::ranges::find_if(
        facts_.tables, [&](const std::string& table) { return model_.find(table) == nullptr; });
    rows_.full_only_because = outside == facts_.tables.end()
                                  ? "it names no row_node"
                                  : fmt::format("changes to {} are not captured", *outside);
    const std::vector<Value> table{definition_.table};
    const auto primary_key =
        database_.texts("SELECT name FROM pragma_table_info(?) WHERE pk ORDER BY pk", table);
    rows_.key = definition_.key.empty() ? primary_key : definition_.key;
    if (rows_.key.empty() || rows_.key != primary_key) return;
    const auto index =
        database_.texts("SELECT name FROM pragma_index_list(?) WHERE origin = 'pk'", table);
    if (index.empty()) {
      rows_.key_order_hint = "NOT INDEXED";
    } else if (database_.integer("SELECT count(*) FROM pragma_index_xinfo(?) WHERE key AND (desc "
                                 "OR coll <> 'BINARY')",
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
    for (const std::string& table : facts_.tables) {
      if (model_.find(table) == nullptr)
        refuse_deltas(fmt::format("changes to {} are not captured", table));
      rows_.reads.push_back(table + ".root_key");
    }
    if (const auto cause = outside_influence(database_, rows_.from, facts_)) refuse_deltas(*cause);
    for (const GenericRows::Column& column : rows_.columns) {
      if (column.field.name != "node_key" || !column.shows.ends_with(".node_key") ||
          column.shows == node.name + ".node_key")
        continue;
      fail(ErrorCode::Usage, "row_node is {}, but its node_key is {}", node.name, column.shows);
    }
    for (const TableColumn& read : facts_.reads) {
      if (model_field(model_, read) == nullptr)
        refuse_deltas(fmt::format("changes to {} are not captured", read.path()));
      rows_.reads.push_back(read.path());
      if (!facts_.is_independent(join(rows_.key), read)) rows_.decisive.push_back(read.path());
    }
    std::erase_if(rows_.columns, [&](const GenericRows::Column& column) {
      const std::string& name = column.field.name;
      const bool is_carried = name == "incident_id" ||
                              (!node.is_root() && (name == "occurred_on" || name == "location_id"));
      return name == "root_key" || name == "node_key" ||
             (is_carried && column.shows == "incident." + name);
    });
  }

  Database& database_;
  const Model& model_;
  const Generic& definition_;
  const QueryFacts facts_;
  GenericRows rows_;
};

std::string from_of(Database& database, const Generic& definition) {
  if (!definition.table.empty()) return sql_name(definition.table);
  if (!definition.code_list.empty()) {
    const auto list = database.texts("SELECT quote(list) FROM code_text WHERE list = ? LIMIT 1",
                                     {definition.code_list});
    if (list.empty()) {
      fail(ErrorCode::Usage, "there is no code list {}; there are {}", shown(definition.code_list),
           join(database.texts("SELECT DISTINCT list FROM code_text")));
    }
    return fmt::format("(SELECT code, language, text FROM code_text WHERE list = {})", list[0]);
  }
  const std::string sql = definition.sql.substr(0, SqlWords(definition.sql).length());
  // By itself first, so that it cannot reach out of its brackets.
  if (!is_reading_query(database, sql)) fail(ErrorCode::Usage, "the query must be one SELECT");
  return "(" + sql + "\n)";
}

GenericRows rows_of_function(const Generic& definition) {
  if (!definition.row_node.empty()) {
    fail(ErrorCode::Usage,
         "a function has no row_node; for deltas, give a DataSource a node and compute");
  }
  GenericRows rows{.key = definition.key,
                   .full_only_because = "its rows come from a function",
                   .function = [function = definition.function](Database&, const RowSink& take) {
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

  GenericRows rows;
  if (definition.function) {
    rows = rows_of_function(definition);
  } else {
    Database database(store.file(), Database::Access::Read);
    Filter::prepare(database);
    const SqlSource checked(database, store.model(), definition, source.node,
                            from_of(database, definition));
    rows = checked.rows();
    source.version = checked.version();
  }
  if (!definition.code_list.empty()) {
    source.kind = SourceKind::Texts;
    rows.key = {"code", "language"};
  }
  if (rows.columns.size() > most_columns)
    fail(ErrorCode::LimitReached, "a DataSource has at most {} columns", most_columns);
  if (source.node.empty()) {
    if (rows.key.empty())
      fail(ErrorCode::Usage, "name its key: the columns that tell its rows apart");
    require_columns(rows, "key", rows.key);
  } else if (!definition.key.empty() && definition.key != rows.key) {
    fail(ErrorCode::Usage, "with this row_node, the key is {}", join(rows.key));
  }
  const std::vector<std::string> personal =
      definition.personal.value_or(std::vector<std::string>());
  require_columns(rows, "personal", personal);
  for (GenericRows::Column& column : rows.columns) {
    column.field.personal |= std::ranges::count(personal, column.field.name) > 0;
  }
  source.generic = std::make_shared<const GenericRows>(std::move(rows));
  return source;
}

}  // namespace ehsx
