#include "changedoc/capture/collisions.hpp"

#include "base/fail.hpp"
#include "base/text.hpp"
#include "db/sql_tokens.hpp"

namespace ehsx {
namespace {

// SQLite tells an index's expressions and its WHERE only as part of its statement.
struct IndexParts {
  explicit IndexParts(std::string_view sql) {
    for (int depth = 0; !sql.empty();) {
      auto [kind, text] = take_sqlite_token(sql);
      // A line's end stays as it is, since the released triggers have it.
      if (text.starts_with("--")) {
        text.remove_prefix(std::min(text.find_first_of("\r\n"), text.size()));
      } else if (kind == SqlToken::Kind::Comment) {
        continue;
      }
      const std::string word = ascii_lower(text);
      if (word == "asc" || word == "desc") continue;
      if (!condition.empty() || (depth == 0 && word == "where")) {
        condition += condition.empty() ? " " : text;
        continue;
      }
      depth -= word == ")" ? 1 : 0;
      if (depth > 0) terms += text;
      depth += word == "(" ? 1 : 0;
    }
  }

  std::string terms;
  std::string condition;
};

// REPLACE puts the default in the place of a NULL that is not allowed, after the trigger has run.
std::string written(Connection& database, const std::string& table, const std::string& column) {
  const auto otherwise = database.texts(
      R"(SELECT dflt_value FROM pragma_table_xinfo(?) WHERE name = ? AND "notnull" AND dflt_value NOT NULL)",
      {table, column});
  const std::string value = "new." + sql_name(column);
  return otherwise.empty() ? value : fmt::format("coalesce({}, {})", value, otherwise[0]);
}

std::string same_expressions(Connection& database, const std::string& table,
                             const std::string& terms) {
  std::vector<std::string> new_row;
  for (const std::string& column :
       database.texts("SELECT name FROM pragma_table_xinfo(?) WHERE hidden <> 1", {table})) {
    if (ascii_lower(terms).contains(ascii_lower(column)))
      new_row.push_back(written(database, table, column) + " AS " + sql_name(column));
  }
  return fmt::format("({0}) = (SELECT {0} FROM (SELECT {1}))", terms, join(new_row));
}

std::string same_entry(Connection& database, const SqliteCatalog::Entry& index,
                       const std::string& terms) {
  std::vector<std::string> equalities;
  for (Query column =
           database.query("SELECT name, coll FROM pragma_index_xinfo(?) WHERE key", {index.name});
       column.next();) {
    if (column.is_null(0)) return same_expressions(database, index.table, terms);
    const std::string name(column.text(0));
    equalities.push_back(fmt::format("{} = {} COLLATE {}", sql_name(name),
                                     written(database, index.table, name),
                                     sql_name(column.text(1))));
  }
  return join(equalities, " AND ");
}

}  // namespace

std::string collision_in(Connection& database, const SqliteCatalog::Entry& index) {
  const IndexParts parts(index.sql);
  return same_entry(database, index, parts.terms) +
         (parts.condition.empty() ? "" : " AND (" + parts.condition + ')');
}

std::vector<std::string> collisions_in(Connection& database, const SqliteCatalog& catalog,
                                       const std::string& table) {
  std::vector<std::string> found;
  for (const std::string& rowid : database.texts(R"(
    SELECT name FROM pragma_table_info(?1)
    WHERE pk AND NOT EXISTS (SELECT 1 FROM pragma_index_list(?1) WHERE origin = 'pk'))",
                                                 {table})) {
    found.push_back(fmt::format("{0} = new.{0}", sql_name(rowid)));
  }
  for (const std::string& name : database.texts(
           R"(SELECT name FROM pragma_index_list(?) WHERE "unique" ORDER BY name)", {table})) {
    // The primary key of a table without rowid has no entry.
    const SqliteCatalog::Entry* const index = catalog.find("index", name);
    found.push_back(collision_in(
        database, index != nullptr ? *index : SqliteCatalog::Entry{.name = name, .table = table}));
  }
  return found;
}

}  // namespace ehsx
