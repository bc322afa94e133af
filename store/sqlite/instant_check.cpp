#include "store/sqlite/instant_check.hpp"

#include <fmt/core.h>

#include <boost/algorithm/string/replace.hpp>
#include <map>

namespace ehsx {
namespace {

constexpr std::string_view whole_seconds_check =
    "length({0}) = 20 AND {0} IS strftime('%Y-%m-%dT%H:%M:%SZ', {0}, '+0 days')";

}  // namespace

// This is the way that SQLite's page on ALTER TABLE gives for a change that leaves rows as they
// are.
void widen_instant_checks(SqliteConnection& database) {
  std::map<std::string, std::string> widened;  // each table's definition, by its name
  for (Query row = database.query(R"(
         SELECT t.name, t.sql, c.name FROM sqlite_schema AS t, pragma_table_info(t.name) AS c
         WHERE t.type = 'table' AND instr(t.sql, ') = 20 AND '))");
       row.next();) {
    const std::string column = sql_name(row.text(2));
    const std::string narrow = fmt::format(whole_seconds_check, column);
    if (!row.text(1).contains(narrow)) continue;
    std::string& sql = widened.try_emplace(std::string(row.text(0)), row.text(1)).first->second;
    boost::replace_all(sql, narrow, fmt::format(instant_check, column));
  }
  if (widened.empty()) return;
  const std::int64_t version = database.integer("PRAGMA schema_version");
  database.run_script("PRAGMA writable_schema = ON");
  for (const auto& [table, sql] : widened)
    database.execute("UPDATE sqlite_schema SET sql = ? WHERE type = 'table' AND name = ?",
                     {sql, table});
  database.run_script(
      fmt::format("PRAGMA schema_version = {}; PRAGMA writable_schema = RESET", version + 1));
}

}  // namespace ehsx
