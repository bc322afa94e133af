#include "changedoc/capture/collisions.hpp"

#include <regex>

#include "base/fail.hpp"
#include "base/text.hpp"

namespace ehsx {
namespace {

// SQLite tells an index's expressions and its WHERE only as part of its statement.
struct IndexParts {
  explicit IndexParts(const std::string& sql) {
    static const std::regex token(
        R"('[^']*'|"[^"]*"|`[^`]*`|\[[^\]]*\]|--.*|/\*[\s\S]*?\*/|\w+|[\s\S])");
    int depth = 0;
    for (auto each = std::sregex_iterator(sql.begin(), sql.end(), token);
         each != std::sregex_iterator(); ++each) {
      const std::string word = ascii_lower(each->str());
      if (word == "asc" || word == "desc" || word.starts_with("--") || word.starts_with("/*"))
        continue;
      if (!condition.empty() || (depth == 0 && word == "where")) {
        condition += condition.empty() ? " " : each->str();
        continue;
      }
      depth -= word == ")" ? 1 : 0;
      if (depth > 0) terms += each->str();
      depth += word == "(" ? 1 : 0;
    }
  }

  std::string terms;
  std::string condition;
};

class Collision {
 public:
  Collision(Connection& database, const SqliteCatalog::Entry& index)
      : database_(database), index_(index) {}

  std::string condition() const {
    const IndexParts parts(index_.sql);
    return same_entry(index_.name, parts.terms) +
           (parts.condition.empty() ? "" : " AND (" + parts.condition + ')');
  }

 private:
  // REPLACE puts the default in the place of a NULL that is not allowed, after the trigger has run.
  std::string written(const std::string& column) const {
    const auto otherwise = database_.texts(
        R"(SELECT dflt_value FROM pragma_table_xinfo(?) WHERE name = ? AND "notnull" AND dflt_value NOT NULL)",
        {index_.table, column});
    const std::string value = "new." + sql_name(column);
    return otherwise.empty() ? value : fmt::format("coalesce({}, {})", value, otherwise[0]);
  }

  std::string same_entry(const std::string& index, const std::string& terms) const {
    std::vector<std::string> equalities;
    for (Query column =
             database_.query("SELECT name, coll FROM pragma_index_xinfo(?) WHERE key", {index});
         column.next();) {
      if (column.is_null(0)) return same_expressions(terms);
      const std::string name(column.text(0));
      equalities.push_back(fmt::format("{} = {} COLLATE {}", sql_name(name), written(name),
                                       sql_name(column.text(1))));
    }
    return join(equalities, " AND ");
  }

  std::string same_expressions(const std::string& terms) const {
    std::vector<std::string> new_row;
    for (const std::string& column : database_.texts(
             "SELECT name FROM pragma_table_xinfo(?) WHERE hidden <> 1", {index_.table})) {
      if (ascii_lower(terms).contains(ascii_lower(column)))
        new_row.push_back(written(column) + " AS " + sql_name(column));
    }
    return fmt::format("({0}) = (SELECT {0} FROM (SELECT {1}))", terms, join(new_row));
  }

  Connection& database_;
  const SqliteCatalog::Entry& index_;
};

}  // namespace

std::string collision_in(Connection& database, const SqliteCatalog::Entry& index) {
  return Collision(database, index).condition();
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
