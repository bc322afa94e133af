#include "extractors/generic/query_facts.hpp"

#include <sqlite3.h>

#include <algorithm>

#include "base/fail.hpp"
#include "base/text.hpp"
#include "db/sqlite/raw_statement.hpp"
#include "store/sqlite/schema.hpp"

namespace ehsx {
namespace {

std::string or_empty(const char* text) { return text == nullptr ? "" : text; }

std::string cell(const RawStatement& row, int column) {
  return or_empty(reinterpret_cast<const char*>(sqlite3_column_text(row.handle(), column)));
}

// While it lives, `decide` is asked about each column that a new statement would read, and the
// functions that it would call are noted.
class ReadWatch {
 public:
  using Decide = std::function<int(const TableColumn&)>;

  ReadWatch(SqliteConnection& database, Decide decide)
      : database_(database), decide_(std::move(decide)) {
    sqlite3_set_authorizer(database.handle(), ask, this);
  }
  ReadWatch(const ReadWatch&) = delete;
  ReadWatch& operator=(const ReadWatch&) = delete;
  ~ReadWatch() { sqlite3_set_authorizer(database_.handle(), nullptr, nullptr); }

  std::set<std::string> functions;

 private:
  static int ask(void* watch, int action, const char* table, const char* column,
                 const char* /*schema*/, const char* /*view*/) noexcept {
    ReadWatch& self = *static_cast<ReadWatch*>(watch);
    if (action == SQLITE_FUNCTION) self.functions.insert(ascii_lower(or_empty(column)));
    return action == SQLITE_READ ? self.decide_({or_empty(table), or_empty(column)}) : SQLITE_OK;
  }

  SqliteConnection& database_;
  Decide decide_;
};

}  // namespace

QueryFacts::QueryFacts(SqliteConnection& database, std::string from)
    : text(from), words(text), database_(database), from_(std::move(from)) {
  find_outputs();
  find_tables();
  // A view that is only joined to tells of no read, so views are found by their names.
  for (bool grown = true; grown;) {
    grown = false;
    for (Query view = database.query(
             "SELECT name, sql FROM sqlite_schema WHERE type = 'view' ORDER BY name");
         view.next();) {
      if (text.contains(view.text(1)) || !words.has(view.text(0))) continue;
      words = SqlWords(text.append("\n").append(view.text(1)));
      views.append(view.text(1)).append("\n;");
      grown = true;
    }
  }
  std::erase_if(reads, [&](const TableColumn& read) {
    return read.column.empty() || !tables.contains(read.table);
  });
  add_joined_columns();
  // In a compound query, SQLite names the origin in only one of its parts.
  has_sure_origins = !words.has("union") && !words.has("except") && !words.has("intersect");
}

void QueryFacts::find_outputs() {
  ReadWatch watch(database_, [&](const TableColumn& read) {
    reads.insert(read);
    return SQLITE_OK;
  });
  const RawStatement all(database_, "SELECT * FROM " + from_);
  functions = watch.functions;
  sqlite3_stmt* const handle = all.handle();
  if (sqlite3_bind_parameter_count(handle) > 0)
    fail(ErrorCode::Usage, "the query cannot have parameters");
  for (int column = 0; column < sqlite3_column_count(handle); ++column) {
    const std::string declared = ascii_lower(or_empty(sqlite3_column_decltype(handle, column)));
    outputs.push_back({or_empty(sqlite3_column_name(handle, column)),
                       declared == "json" ? Type::Text : type_declared_as(declared),
                       {or_empty(sqlite3_column_table_name(handle, column)),
                        or_empty(sqlite3_column_origin_name(handle, column))}});
  }
}

// From the b-trees that its program opens, which misses no table.
void QueryFacts::find_tables() {
  for (RawStatement step(database_, "EXPLAIN SELECT * FROM " + from_); step.step();) {
    if (cell(step, 1) != "OpenRead" && cell(step, 1) != "ReopenIdx") continue;
    const std::int64_t page = sqlite3_column_int64(step.handle(), 3);
    const auto owner =
        database_.texts("SELECT tbl_name FROM sqlite_schema WHERE rootpage = ?", {page});
    add_table(owner.empty() ? "sqlite_schema" : owner.front());
  }
  // A virtual table has no b-tree, and one that SQLite optimised away may be needed another time.
  // Those that are in no schema, but for json_each() and its like, tell of the database itself.
  for (const TableColumn& read : reads) {
    const auto kind =
        database_.texts("SELECT type FROM sqlite_schema WHERE name = ?", {read.table});
    const bool is_table = kind.empty() ? !read.column.empty() && !read.table.starts_with("json")
                                       : kind.front() == "table";
    if (is_table || read.table.starts_with("pragma_") || read.table == "dbstat")
      add_table(read.table);
  }
}

void QueryFacts::add_table(const std::string& name) {
  const auto [table, is_new] = tables.try_emplace(name, TableFacts{.name = {.name = name}});
  if (!is_new) return;
  for (Query row = database_.query("SELECT name, type FROM pragma_table_xinfo(?)", {name});
       row.next();) {
    const std::string declared(row.text(1));
    table->second.columns.push_back(
        {std::string(row.text(0)), declared, type_declared_as(declared)});
  }
}

// SQLite does not tell of the columns that USING and NATURAL compare.
void QueryFacts::add_joined_columns() {
  std::set<std::string_view> named;
  for (std::ptrdiff_t at = 0; at < words.size(); ++at) {
    if (words[at] != "using") continue;
    while (++at < words.size() && words[at] != ")") named.insert(words[at]);
  }
  for (const auto& [table, facts] : tables) {
    for (const ColumnFacts& column : facts.columns) {
      if (words.has("natural") || named.contains(ascii_lower(column.name)))
        joined_.insert({table, column.name});
    }
  }
  reads.insert(joined_.begin(), joined_.end());
}

std::string QueryFacts::program_of(const std::string& select, const TableColumn* ignored) const {
  ReadWatch watch(database_, [&](const TableColumn& read) {
    return ignored != nullptr && read == *ignored ? SQLITE_IGNORE : SQLITE_OK;
  });
  std::string program;
  for (RawStatement step(database_, "EXPLAIN " + select); step.step();) {
    // What follows P3 is the size of a row, as far as it is read, or a constant.
    for (const int column : {1, 2, 3, 4}) program += cell(step, column) + ' ';
  }
  return program;
}

bool QueryFacts::is_independent(const std::string& of, const TableColumn& read) const {
  const std::string select = fmt::format("SELECT {} FROM {}", of, from_);
  return !joined_.contains(read) && program_of(select, nullptr) == program_of(select, &read);
}

}  // namespace ehsx
