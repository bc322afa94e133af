#include "store/attached/mend.hpp"

#include <algorithm>
#include <optional>
#include <set>

#include "base/fail.hpp"
#include "base/text.hpp"
#include "base/toml_edit.hpp"
#include "base/value_text.hpp"
#include "store/attached/guesses.hpp"
#include "store/attached/renames.hpp"

namespace ehsx {
namespace {

using Change = SchemaChange::Kind;

// A place where store.toml names a column.
struct Mention {
  const toml::node* at;
  std::string column;
  std::string_view setting;            // "column", "deleted_if" or that of a key
  const toml::table* entry = nullptr;  // of a field
  const Field* standard = nullptr;     // if that is one of the model's
};

// A [node.NAME] or a [master.NAME].
struct Section {
  std::string node;
  const toml::table* entry;
  TableName table;
  std::vector<Mention> mentions;
  std::optional<TableFacts> facts;
};

std::vector<Mention> mentions_in(const StoreFile& file, const std::string& node,
                                 const toml::table& entry) {
  std::vector<Mention> all;
  for (const std::string_view setting : {"root_key", "node_key", "parent_key", "deleted_if"}) {
    const toml::node* const value = entry.get(setting);
    if (value == nullptr) continue;
    const auto add = [&](const toml::node& at) { all.push_back({&at, file.text_of(at), setting}); };
    if (value->is_array()) {
      for (const toml::node& item : *value->as_array()) add(item);
    } else {
      add(*value);
    }
  }
  const Node* const standard = Model::standard().find_table(node);
  for (const toml::table* field : file.tables_at(entry, "fields")) {
    const toml::node* const column = field->get("column");
    if (column == nullptr) continue;
    all.push_back({column, file.text_of(*column), "column", field,
                   standard == nullptr ? nullptr : standard->find(file.text_at(*field, "name"))});
  }
  return all;
}

std::optional<TableFacts> facts_if_it_exists(Connection& database, const TableName& table) {
  try {
    return table_facts(database, table);
  } catch (const Error& error) {
    if (error.code() != ErrorCode::NotFound) throw;
    return std::nullopt;
  }
}

class Mender {
 public:
  Mender(const StoreFile& file, const std::string& text, Connection& database)
      : file_(file), database_(database), seen_(file), edit_(text) {
    for (const char* group : {"node", "master"}) {
      for (const auto& [node, value] : file.entries(file.top().get(group))) read(node, *value);
    }
    for (Section& section : sections_) {
      if (!section.facts) find_table(section);
    }
    for (const Section& section : sections_) {
      if (section.facts && !has_lost_its_parent(section)) {
        mend_columns(section);
      } else {
        edit_.comment_out(*section.entry, "gone");
      }
    }
    result.text = edit_.text();
  }

  Mended result;

 private:
  void read(const std::string& node, const toml::node& value) {
    const toml::table& entry = file_.table_of(value);
    if (!entry.contains("table")) file_.refuse(entry, fmt::format("{} needs a table", node));
    const TableName table{
        entry.contains("schema") ? file_.text_at(entry, "schema") : file_.schema(),
        file_.text_at(entry, "table")};
    sections_.push_back({node, &entry, table, mentions_in(file_, node, entry),
                         facts_if_it_exists(database_, table)});
    // The file may spell it in other letters than [seen] does.
    if (sections_.back().facts) sections_.back().table = sections_.back().facts->name;
  }

  void note(const SchemaChange& change) {
    if (!std::ranges::contains(result.changes, change)) result.changes.push_back(change);
  }

  void find_table(Section& section) {
    ColumnNames columns;
    for (const Mention& mention : section.mentions) columns.push_back(mention.column);
    std::vector<TableName> mapped;
    for (const Section& other : sections_) {
      if (other.facts && other.table != section.table) mapped.push_back(other.facts->name);
    }
    section.facts = renamed_table(database_, seen_, section.table, columns, mapped);
    if (section.facts) {
      note({Change::Renamed, section.table.name, {}, section.facts->name.name});
      return edit_.replace(*section.entry->get("table"), toml_text(section.facts->name.name));
    }
    note({Change::Gone, section.table.name});
    if (section.node != "incident") return;
    result.obstacle =
        fmt::format("the table {} is gone; in store.toml, name the one that has the incidents now",
                    shown(section.table.name));
  }

  bool has_lost_its_parent(const Section& section) const {
    const Node* const standard = Model::standard().find(section.node);
    const std::string parent = standard != nullptr && !standard->is_root()
                                   ? standard->parent->name
                                   : file_.text_at(*section.entry, "parent");
    const auto found = std::ranges::find(sections_, parent, &Section::node);
    return found != sections_.end() && !found->facts;
  }

  void mend_columns(const Section& section) {
    const TableFacts& table = *section.facts;
    ColumnNames known = seen_.columns_of(section.table);
    const auto as_seen = [&](const std::string& name) {
      const auto found = std::ranges::find(known, fold_case(name), fold_case);
      return found == known.end() || std::ranges::contains(known, name) ? name : *found;
    };
    std::map<std::string, const Field*> mapped;
    for (const Mention& mention : section.mentions)
      mapped[as_seen(mention.column)] = mention.standard;
    const auto renamed = renamed_columns(database_, table, known, mapped);

    std::set<std::string> to_draft_again;
    for (const Mention& mention : section.mentions) {
      const ColumnFacts* column = table.find(mention.column);
      if (const auto name = renamed.find(as_seen(mention.column));
          column == nullptr && name != renamed.end()) {
        column = table.find(name->second);
        note({Change::Renamed, table.name.name, mention.column, column->name});
        edit_.replace(*mention.at, toml_text(column->name));
      }
      if (column == nullptr) {
        drop(section, mention);
      } else if (mention.entry != nullptr && !keep_field(table, mention, *column)) {
        to_draft_again.insert(column->name);
      }
    }
    if (known.empty()) return;
    for (const auto& [old_name, name] : renamed) known.push_back(name);
    std::erase_if(known, [&](const std::string& name) { return to_draft_again.contains(name); });
    result.known[section.node] = known;
  }

  void drop(const Section& section, const Mention& mention) {
    const std::string& table = section.facts->name.name;
    note({Change::Gone, table, mention.column});
    const bool is_key = mention.setting.ends_with("_key") ||
                        (mention.standard != nullptr &&
                         mention.standard->index < mention.standard->node->key_count);
    if (!is_key)
      return edit_.comment_out(mention.entry != nullptr ? *mention.entry : *mention.at, "gone");
    result.obstacle = fmt::format(
        "{}.{} is gone, and was a key of {}; in store.toml, name the column that serves now", table,
        mention.column, section.node);
  }

  // A custom field follows its column's type. Returns false if a standard one had to give it up.
  bool keep_field(const TableFacts& table, const Mention& mention, const ColumnFacts& column) {
    const toml::node* const own_type = mention.entry->get("type");
    if (mention.standard == nullptr && own_type == nullptr) return true;
    const Type type =
        mention.standard != nullptr
            ? mention.standard->type
            : file_.located(*own_type, [&] { return type_named(file_.text_of(*own_type)); });
    if (can_hold(column, type)) return true;
    note({Change::Retyped, table.name.name, column.name, column.declared});
    if (mention.standard != nullptr) {
      edit_.comment_out(*mention.entry, "of another type now");
      return false;
    }
    std::string new_type = toml_text(std::string(type_name(column.type.value_or(Type::Text))));
    // That a number was harmless says nothing of the texts that take its place.
    if (may_hold_any_text(column)) {
      const toml::node* const personal = mention.entry->get("personal");
      if (personal != nullptr) edit_.replace(*personal, "true");
      if (personal == nullptr) new_type += ", personal = true";
    }
    edit_.replace(*own_type, new_type);
    return true;
  }

  const StoreFile& file_;
  Connection& database_;
  const Seen seen_;
  TomlEdit edit_;
  std::vector<Section> sections_;
};

}  // namespace

Mended mend_store_file(const std::filesystem::path& workspace, const std::string& text,
                       Connection& database) {
  return Mender(StoreFile(workspace, text), text, database).result;
}

}  // namespace ehsx
