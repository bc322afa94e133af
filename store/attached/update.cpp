// Comparing store.toml with its database, and merging what differs into it.
#include <algorithm>
#include <memory>
#include <optional>

#include "base/fail.hpp"
#include "base/files.hpp"
#include "base/pattern.hpp"
#include "base/text.hpp"
#include "base/toml_edit.hpp"
#include "ehsx/attach.hpp"
#include "store/attached/draft.hpp"
#include "store/attached/draft_fields.hpp"
#include "store/attached/guesses.hpp"
#include "store/attached/mend.hpp"
#include "store/attached/seen.hpp"

namespace ehsx {
namespace {

std::optional<std::string> attached_text(const std::filesystem::path& workspace) {
  if (std::error_code none; !exists(workspace / store_toml, none)) return std::nullopt;
  std::string text = read_small_file(workspace / store_toml);
  if (!StoreFile(workspace, text).is_attached()) return std::nullopt;
  return text;
}

std::string required_text(const std::filesystem::path& workspace) {
  if (auto text = attached_text(workspace)) return *std::move(text);
  fail_as_unattached(workspace);
}

// The tables and columns that are new, once store.toml has been made to fit what is left of the
// old.
class Additions {
 public:
  Additions(const std::filesystem::path& workspace, const Mended& mended, Connection& database)
      : changes(mended.changes),
        workspace_(workspace),
        mended_(mended),
        database_(database),
        file_(workspace, mended.text),
        seen_(file_),
        mapping_(file_, database),
        tables_(database, mapping_,
                [&](const TableName& table) { return !seen_.is_empty() && !seen_.has(table); }) {
    for (const DraftedTable& table : tables_.all()) {
      if (table.is_new) {
        changes.push_back({SchemaChange::Kind::New, table.facts.name.name});
      } else {
        find_new_columns(table);
      }
    }
    if (!seen_.is_empty()) return;
    const DraftedTables with_all(database, mapping_, [](const TableName&) { return true; });
    for (const DraftedTable& table : with_all.all()) {
      if (table.is_new) unmapped.push_back(table.facts.name.name);
    }
  }

  // The text with all of them drafted, and [seen] as the database is now.
  std::string merged() const {
    TomlEdit edit(mended_.text);
    for (const auto& [table, columns] : new_columns_) add_fields(edit, *table, columns);
    edit.append(draft_new_tables(database_, tables_, file_.schema()));
    std::string text = edit.text();

    // Whatever the mapping refuses is an Error here, before the file is written.
    const StoreFile file(workspace_, text);
    const Seen now(StoreMapping(file, database_), tables_.keys(), file.schema());
    if (now == seen_) return text;
    TomlEdit last(text);
    if (const toml::node* const old = file.top().get("seen")) last.cut(*old);
    last.append('\n' + now.text());
    return last.text();
  }

  std::vector<SchemaChange> changes;  // after those that were mended
  std::vector<std::string> unmapped;

 private:
  bool is_mapped(const TableName& table, const std::string& column) const {
    const auto has_it = [&](const MappedColumns& columns) {
      return std::ranges::contains(columns, column, &MappedColumn::name);
    };
    return std::ranges::any_of(mapping_.nodes, [&](const MappedTable& each) {
      return each.facts.name == table &&
             (has_it(each.deleted_if) || std::ranges::any_of(each.columns, has_it));
    });
  }

  void find_new_columns(const DraftedTable& table) {
    const TableName& name = table.facts.name;
    const auto known = mended_.known.find(table.node);
    ColumnNames found;
    for (const ColumnFacts& column : table.facts.columns) {
      if (!column.may_be_read || is_mapped(name, column.name)) continue;
      if (known == mended_.known.end()) {
        add_once(unmapped, name.name + '.' + column.name);
        continue;
      }
      // Of two nodes on one table, the first gets it.
      const SchemaChange change{SchemaChange::Kind::New, name.name, column.name};
      if (std::ranges::contains(known->second, column.name) ||
          std::ranges::contains(changes, change))
        continue;
      changes.push_back(change);
      found.push_back(column.name);
    }
    if (!found.empty()) new_columns_.emplace_back(&table, found);
  }

  void add_fields(TomlEdit& edit, const DraftedTable& table, ColumnNames columns) const {
    const toml::table& entry = *file_.top()["node"][table.node].as_table();
    for (const std::string& flag : guess_deleted_if(table.facts)) {
      if (!entry.contains("deleted_if") && std::erase(columns, flag) > 0)
        edit.add_after(entry, "table", "deleted_if = " + toml_text(flag));
    }
    TableToDraft draft{
        .facts = table.facts, .node = table.node, .is_of_persons = table.is_of_persons()};
    for (const toml::table* field : file_.tables_at(entry, "fields"))
      draft.fields.push_back(file_.text_at(*field, "name"));
    for (const ColumnFacts& column : table.facts.columns) {
      if (!std::ranges::contains(columns, column.name)) draft.passed_over.push_back(column.name);
    }
    const std::string lines = draft_fields(database_, draft);
    if (lines.empty()) return;
    if (const toml::node* const fields = entry.get("fields"))
      return edit.add_items(*fields, fmt::format("node.{}.fields", table.node), lines);
    edit.add_after(entry, "table", "fields = [\n" + lines + ']');
  }

  const std::filesystem::path& workspace_;
  const Mended& mended_;
  Connection& database_;
  const StoreFile file_;
  const Seen seen_;
  const StoreMapping mapping_;
  const DraftedTables tables_;
  std::vector<std::pair<const DraftedTable*, ColumnNames>> new_columns_;
};

}  // namespace

std::string SchemaChange::text() const {
  const std::string name = column.empty() ? "the table " + table : table + '.' + column;
  switch (kind) {
    case Kind::New: return name + " is new";
    case Kind::Renamed: return fmt::format("{} was renamed to {}", name, now);
    case Kind::Retyped: return fmt::format("{} is of the type {} now", name, now);
    case Kind::Gone: break;
  }
  return name + " is gone";
}

std::vector<SchemaChange> schema_changes(const std::filesystem::path& workspace) {
  const std::optional<std::string> text = attached_text(workspace);
  if (!text) return {};
  const auto database = StoreFile(workspace, *text).database().connect(Access::Read);
  const Mended mended = mend_store_file(workspace, *text, *database);
  return mended.obstacle.empty() ? Additions(workspace, mended, *database).changes : mended.changes;
}

AttachUpdate update_attachment(const std::filesystem::path& workspace, bool dry_run) {
  const std::string text = required_text(workspace);
  const auto database = StoreFile(workspace, text).database().connect(Access::Read);
  const Mended mended = mend_store_file(workspace, text, *database);
  if (!mended.obstacle.empty())
    fail(ErrorCode::Conflict, "{}. Then run '{}' again", mended.obstacle,
         command("attach").with("update"));
  const Additions additions(workspace, mended, *database);
  const std::string merged = additions.merged();
  if (merged != text && !dry_run) StoreFile::create(workspace, merged);
  return {additions.changes, additions.unmapped, merged != text};
}

std::vector<std::string> make_public(const std::filesystem::path& workspace,
                                     const std::vector<std::string>& fields, bool dry_run) {
  const std::string text = required_text(workspace);
  const StoreFile file(workspace, text);
  TomlEdit edit(text);
  std::vector<std::string> custom;
  std::vector<std::string> opened;
  std::vector<std::string> unmatched = fields;
  for (const auto& [node, entry] : file.entries(file.top().get("node"))) {
    for (const toml::table* field : file.tables_at(file.table_of(*entry), "fields")) {
      if (!field->contains("type")) continue;
      const std::string name = file.text_at(*field, "name");
      const std::string& path = custom.emplace_back(fmt::format("{}.{}", node, name));
      const auto fits = [&](const std::string& given) {
        return Pattern(given.contains('.') ? given : "incident." + given).matches(path);
      };
      std::erase_if(unmatched, fits);
      if (!file.flag_at(*field, "personal") || std::ranges::none_of(fields, fits)) continue;
      edit.replace(*field->get("personal"), "false");
      opened.push_back(path);
    }
  }
  if (!unmatched.empty()) {
    fail(ErrorCode::Usage, "{} fits none of the custom fields in store.toml, which are: {}",
         shown(unmatched.front()), custom.empty() ? "none" : join(custom));
  }
  if (!opened.empty() && !dry_run) StoreFile::create(workspace, edit.text());
  return opened;
}

}  // namespace ehsx
