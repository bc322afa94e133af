#include "db/sqlite/pages/schema_names.hpp"

#include <algorithm>
#include <limits>

#include "db/sqlite/pages/tree_walk.hpp"

namespace ehsx {
namespace {

// sqlite_schema begins at page 1, and each of its rows with a type and a name.
bool schema_has(Pages& pages, const std::string& name) {
  constexpr std::array all{
      KeyRange{std::numeric_limits<Key>::min(), std::numeric_limits<Key>::max()}};
  bool is_found = false;
  TreeWalk(pages).run({.root = 1, .is_index = false, .cells = 2, .ranges = all},
                      [&](RowBlock block) {
                        is_found = std::ranges::any_of(block.records, [&](SqliteRecord& row) {
                          row.next();
                          return row.next().text() == name;
                        });
                        return !is_found;
                      });
  return is_found;
}

}  // namespace

bool has_table_in_pages(SqliteConnection& database, const std::string& name) {
  const std::optional<WalMark> mark =
      database.in_transaction() ? std::nullopt : WalMark::of(database);
  if (!mark) return database.has_table(name);
  database.run_script("BEGIN; PRAGMA data_version");
  const auto pages = pages_of(std::array{&database}, *mark);
  const bool is_found = pages.empty() ? database.has_table(name) : schema_has(*pages[0], name);
  database.run_script("ROLLBACK");
  return is_found;
}

}  // namespace ehsx
