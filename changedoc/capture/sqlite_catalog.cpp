#include "changedoc/capture/sqlite_catalog.hpp"

#include "bo/text.hpp"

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
    by_table_.emplace(in_small_letters(entry.table), &entry);
  }
}

const SqliteCatalog::Entry* SqliteCatalog::find(const std::string& type,
                                                const std::string& name) const {
  const auto found = by_name_.find({type, name});
  return found == by_name_.end() ? nullptr : found->second;
}

std::vector<const SqliteCatalog::Entry*> SqliteCatalog::of_table(const std::string& table) const {
  std::vector<const Entry*> found;
  for (auto [each, end] = by_table_.equal_range(in_small_letters(table)); each != end; ++each)
    found.push_back(each->second);
  return found;
}

QuotedNames::QuotedNames(std::string_view sql) {
  bool is_in_text = false;
  for (std::size_t at = 0; at < sql.size(); ++at) {
    if (sql[at] == '\'') is_in_text = !is_in_text;
    if (is_in_text || sql[at] != '"') {
      rest += sql[at];
      continue;
    }
    std::string name;
    // Two quotes within a name stand for one.
    while (++at < sql.size() && (sql[at] != '"' || sql.substr(at).starts_with("\"\""))) {
      name += sql[at];
      if (sql[at] == '"') ++at;
    }
    if (rest.ends_with("old.")) old_columns.emplace(name, std::ssize(names));
    names.push_back(std::move(name));
    rest += '"';
  }
}

}  // namespace ehsx
