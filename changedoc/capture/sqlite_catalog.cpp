#include "changedoc/capture/sqlite_catalog.hpp"

#include "base/text.hpp"
#include "db/sql_tokens.hpp"

namespace ehsx {

SqliteCatalog::SqliteCatalog(Connection& database)
    : cookie(database.integer("PRAGMA schema_version")) {
  for (Query row =
           database.query("SELECT rowid, type, name, tbl_name, sql FROM sqlite_schema ORDER BY 1");
       row.next();) {
    entries_.push_back({row.integer(0), std::string(row.text(1)), std::string(row.text(2)),
                        std::string(row.text(3)), std::string(row.text(4))});
  }
  for (const Entry& entry : entries_) {
    by_name_[{entry.type, entry.name}] = &entry;
    by_table_.emplace(ascii_lower(entry.table), &entry);
  }
}

const SqliteCatalog::Entry* SqliteCatalog::find(const std::string& type,
                                                const std::string& name) const {
  const auto found = by_name_.find({type, name});
  return found == by_name_.end() ? nullptr : found->second;
}

std::vector<const SqliteCatalog::Entry*> SqliteCatalog::of_table(const std::string& table) const {
  std::vector<const Entry*> found;
  for (auto [each, end] = by_table_.equal_range(ascii_lower(table)); each != end; ++each)
    found.push_back(each->second);
  return found;
}

QuotedNames::QuotedNames(std::string_view sql) {
  while (!sql.empty()) {
    const SqlToken token = take_sqlite_token(sql);
    if (!token.text.starts_with('"')) {
      rest += token.text;
      continue;
    }
    if (rest.ends_with("old.")) old_columns.emplace(token.without_quotes(), std::ssize(names));
    names.push_back(token.without_quotes());
    rest += '"';
  }
}

}  // namespace ehsx
