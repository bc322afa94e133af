#include "warehouse/table_names.hpp"

#include <algorithm>

#include "base/fail.hpp"
#include "base/text.hpp"
#include "ehsx/data_source.hpp"

namespace ehsx {
namespace {

// The last two are functions of SQLite, which a table would hide.
constexpr std::array<std::string_view, 6> reserved_names{"cube",      "location",  "hours_worked",
                                                         "code_text", "json_each", "json_tree"};
constexpr std::array<std::string_view, 3> reserved_prefixes{"ehsx_", "sqlite_", "pragma_"};

// Whether `table` belongs to another DataSource, or would once a standard one is loaded.
bool is_of_another(SqliteConnection& warehouse, const std::string& table,
                   const std::string& source) {
  return std::ranges::any_of(table_suffixes, [&](std::string_view suffix) {
    if (!table.ends_with(suffix)) return false;
    const std::string stem = table.substr(0, table.size() - suffix.size());
    if (const DataSource* standard = Catalog::standard().find(stem))
      return standard->name != source;
    return warehouse.integer(R"(
             SELECT 1 FROM ehsx_target WHERE name = ?1
             UNION ALL SELECT 1 FROM ehsx_copy WHERE name = ?2)",
                             {stem, table}) != 0;
  });
}

// Whether the user has something of that name. A failed first load leaves empty tables of ours,
// which do not count.
bool is_in_use(SqliteConnection& warehouse, const std::string& table) {
  const std::vector<std::int64_t> looks_like_ours = warehouse.integers(R"(
    SELECT type = 'table' AND sql LIKE '%"root_key" INTEGER%"node_key" INTEGER%'
    FROM sqlite_schema WHERE name = ? COLLATE NOCASE AND type <> 'trigger')",
                                                                       {table});
  if (looks_like_ours.empty()) return false;
  return looks_like_ours.front() == 0 ||
         warehouse.integer(fmt::format("SELECT 1 FROM {} LIMIT 1", sql_name(table))) != 0;
}

}  // namespace

std::string table_name(std::string_view source) { return ascii_lower(source); }

std::string free_table_name(SqliteConnection& warehouse, const std::string& source) {
  std::string wanted = table_name(source);
  if (std::ranges::any_of(reserved_prefixes,
                          [&](std::string_view each) { return (wanted + '_').starts_with(each); }))
    wanted.insert(0, "source_");
  const auto is_free = [&](const std::string& name) {
    return std::ranges::none_of(table_suffixes, [&](std::string_view suffix) {
      const std::string table = name + std::string(suffix);
      return std::ranges::contains(reserved_names, table) ||
             is_of_another(warehouse, table, source) || is_in_use(warehouse, table);
    });
  };
  std::string name = wanted;
  for (int number = 2; !is_free(name); ++number) name = fmt::format("{}_{}", wanted, number);
  // The reports and the cube know the standard DataSources by name.
  if (name != wanted && Catalog::standard().find(source) != nullptr) {
    fail(ErrorCode::Conflict,
         "{0} needs the tables {1}, {1}_log, {1}_staged and {1}_init in the warehouse; rename "
         "what you have there under one of these names",
         source, wanted);
  }
  return name;
}

std::map<std::string, std::string> renamed_tables(SqliteConnection& warehouse) {
  std::map<std::string, std::string> tables;
  Query row = warehouse.query(R"(
    SELECT * FROM (SELECT source, name FROM ehsx_target UNION ALL SELECT source, name FROM ehsx_copy)
    WHERE name <> lower(source) AND name NOT IN ('location', 'hours_worked', 'code_text'))");
  while (row.next()) tables.emplace(row.text(0), row.text(1));
  return tables;
}

}  // namespace ehsx
