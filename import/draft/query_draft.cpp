#include "import/draft/query_draft.hpp"

#include <algorithm>

#include "base/fail.hpp"
#include "base/text.hpp"
#include "import/words.hpp"
#include "store/attached/guesses.hpp"

namespace ehsx {
namespace {

constexpr const char* own_alias = "t";
constexpr std::size_t longest_alias = 28;  // Oracle and Firebird allow little more

bool is_large_binary(const ColumnFacts& column, const TableFacts& table, const ColumnNames& links) {
  const auto has_it = [&](const ColumnNames& key) {
    return std::ranges::contains(key, column.name);
  };
  return !column.type && !column.declared.empty() && ascii_lower(column.declared) != "any" &&
         !has_it(links) && std::ranges::none_of(table.unique_keys, has_it);
}

// The one whose name is, or ends with, the first of `words` that any has.
const ColumnFacts* text_column(const TableFacts& table, const std::vector<std::string>& words) {
  for (const std::string& word : words) {
    for (const ColumnFacts& column : table.columns) {
      if (column.type == Type::Text && column.may_be_read &&
          ('_' + snake_name(column.name)).ends_with('_' + word))
        return &column;
    }
  }
  return nullptr;
}

// "status" of "status_id".
std::string without_key_word(const std::string& column) {
  const std::string name = snake_name(column);
  const std::size_t last = name.rfind('_');
  constexpr std::array words{"_id", "_code", "_cd", "_key", "_no", "_ref", "_uuid", "_guid"};
  return last != std::string::npos && std::ranges::contains(words, name.substr(last))
             ? name.substr(0, last)
             : name;
}

}  // namespace

QueryDraft::QueryDraft(const SourceDatabase& database, const TableTree& tree,
                       const TreeTable& table, const ColumnNames& root_id)
    : database_(database), tree_(tree), table_(table) {
  add_table(table, own_alias);
  if (table.parent == nullptr) {
    incident_id = root_id;
    return;
  }
  node_key = table.own_key();
  add_ancestors(root_id);
}

bool QueryDraft::has_column(const std::string& name) const {
  return std::ranges::contains(columns, loose_name(name),
                               [](const Column& each) { return loose_name(each.name); });
}

std::string table_in_sql(const SourceDatabase& database, const TableFacts& table) {
  return (table.name.schema.empty() ? "" : database.quoted(table.name.schema) + '.') +
         database.quoted(table.name.name);
}

std::string QueryDraft::not_deleted(const TableFacts& table, const std::string& alias) const {
  const ColumnNames marks = guess_deleted_if(table);
  if (marks.empty()) return {};
  const std::string mark = alias + '.' + database_.quoted(marks[0]);
  const std::string name = snake_name(marks[0]);
  const std::optional<Type> type = table.find(marks[0])->type;
  const bool is_a_time = name.ends_with("_at") || name.ends_with("_on");
  if (type == Type::Date || type == Type::Timestamp) return mark + " IS NULL";
  if (type == Type::Text && is_a_time) return fmt::format("({0} IS NULL OR {0} = '')", mark);
  // PostgreSQL compares no boolean with a number.
  if (type != Type::Text)
    return fmt::format("({0} IS NULL OR {0} = {1})", mark, type == Type::Boolean ? "'0'" : "0");
  return fmt::format("({0} IS NULL OR upper({0}) NOT IN ('X', 'Y', 'YES', 'T', 'TRUE', '1'))",
                     mark);
}

// Returns its alias.
std::string QueryDraft::add_join(std::string_view kind, const TableFacts& table,
                                 const ColumnNames& its_columns, const std::string& from,
                                 const ColumnNames& from_columns) {
  const std::string alias = fmt::format("t{}", joins_.size() + 1);
  std::vector<std::string> conditions;
  for (const auto& [its, own] : std::views::zip(its_columns, from_columns))
    conditions.push_back(
        fmt::format("{}.{} = {}.{}", alias, database_.quoted(its), from, database_.quoted(own)));
  joins_.push_back(fmt::format("{} {} {} ON {}", kind, table_in_sql(database_, table), alias,
                               join(conditions, " AND ")));
  return alias;
}

// Returns the name that it gets.
std::string QueryDraft::select(const std::string& alias, const ColumnFacts& column,
                               const std::string& wanted, bool is_a_link, bool is_of_persons) {
  const bool keeps_its_name = wanted == column.name && !has_column(wanted);
  const std::string name =
      keeps_its_name ? wanted
                     : free_name(wanted.substr(0, longest_alias),
                                 [&](const std::string& tried) { return !has_column(tried); });
  selected_.push_back(alias + '.' + database_.quoted(column.name) +
                      (keeps_its_name ? "" : " AS " + database_.quoted(name)));
  columns.push_back({name, &column, is_a_link, is_of_persons});
  return name;
}

void QueryDraft::select_all(const std::string& alias, const TableFacts& table,
                            const ColumnNames& links, bool is_of_persons) {
  const std::size_t before = selected_.size();
  bool has_all_as_they_are = true;
  for (const ColumnFacts& column : table.columns) {
    const bool is_a_link = std::ranges::contains(links, column.name);
    const bool is_unread = !column.may_be_read || is_large_binary(column, table, links);
    const bool is_taken = has_column(column.name);
    has_all_as_they_are &= !is_unread && !is_taken;
    if (is_unread) {
      unread.push_back(table.name.name + '.' + column.name);
    } else if (!(is_a_link && is_taken)) {
      select(alias, column,
             is_taken ? singular(split(snake_name(table.name.name), "_").back()) + '_' + column.name
                      : column.name,
             is_a_link, is_of_persons);
    }
  }
  if (!has_all_as_they_are) return;
  selected_.resize(before);
  selected_.push_back(alias + ".*");
}

void QueryDraft::add_table(const TreeTable& table, const std::string& alias) {
  ColumnNames links = guess_deleted_if(*table.facts);
  // A word in a key, such as a role, says something.
  std::ranges::copy_if(
      primary_key_of(*table.facts), std::back_inserter(links), [&](const std::string& name) {
        return table.parent == nullptr || table.facts->find(name)->type != Type::Text ||
               seems_a_row_id(name) || snake_name(name).ends_with("uid");
      });
  if (table.key != nullptr) links.append_range(table.key->columns);
  for (const TreeTable::Lookup& lookup : table.lookups) links.append_range(lookup.key->columns);
  select_all(alias, *table.facts, links, table.is_of_persons());
  for (const TreeTable::Lookup& lookup : table.lookups) add_lookup(table, alias, lookup);
  for (const TreeTable& child : tree_.tables()) {
    if (child.parent != &table || !child.node.empty()) continue;
    const std::string joined =
        add_join("LEFT JOIN", *child.facts, child.key->columns, alias, child.key->referenced);
    if (const std::string condition = not_deleted(*child.facts, joined); !condition.empty())
      joins_.back() += " AND " + condition;
    add_table(child, joined);
  }
}

void QueryDraft::add_lookup(const TreeTable& table, const std::string& alias,
                            const TreeTable::Lookup& lookup) {
  const auto& [key, facts] = lookup;
  const ColumnFacts& own = *table.facts->find(key->columns.back());
  const auto joined = [&] {
    return add_join("LEFT JOIN", *facts, key->referenced, alias, key->columns);
  };
  const std::string name = without_key_word(own.name);
  // A link table has nothing of its own, and a person's row may be just a link to an employee.
  const bool is_of_persons = seems_of_persons(*facts);
  const bool is_a_link_table =
      table.parent != nullptr && std::ranges::contains(table.own_key(), own.name);
  if (is_a_link_table ||
      (table.node == "person" && is_of_persons && !has_column("name") && !has_column("last_name") &&
       guess_node(Model::standard().root(), name) == table.standard))
    return select_all(joined(), *facts, primary_key_of(*facts),
                      is_of_persons || table.is_of_persons());

  const ColumnFacts* const text = text_column(*facts, words_at("table.text"));
  const ColumnFacts* const code = own.type == Type::Text && ascii_lower(own.declared) != "uuid"
                                      ? facts->find(key->referenced.back())
                                      : text_column(*facts, {"code"});
  if (text == nullptr && code == nullptr) {
    std::ranges::find(columns, &own, &Column::facts)->is_a_link = false;
    return;
  }
  const std::string from = joined();
  const bool is_the_site = table_.parent == nullptr && site_name.empty() &&
                           !has_column("site_code") &&
                           std::ranges::contains(words_at("header.incident.location_id"), name);
  if (is_the_site && code != nullptr && text != nullptr && code != text) {
    select(from, *code, "site_code", false, false);
    site_name = select(from, *text, "site_text", false, false);
  } else {
    select(from, text != nullptr ? *text : *code, has_column(name) ? name + "_text" : name, false,
           is_of_persons || table.is_of_persons());
  }
}

void QueryDraft::add_ancestors(const ColumnNames& root_id) {
  std::string alias = own_alias;
  for (const TreeTable* below = &table_; below->parent != nullptr; below = below->parent) {
    const TreeTable& above = *below->parent;
    alias = add_join("JOIN", *above.facts, below->key->referenced, alias, below->key->columns);
    if (const std::string condition = not_deleted(*above.facts, alias); !condition.empty())
      joins_.back() += " AND " + condition;
    const bool is_root = above.parent == nullptr;
    if (!is_root && &above != table_.parent_node()) continue;
    for (const std::string& column : is_root ? root_id : above.own_key())
      (is_root ? incident_id : parent_key)
          .push_back(
              select(alias, *above.facts->find(column), above.node + '_' + column, true, false));
  }
}

std::string QueryDraft::sql() const {
  const std::string condition = not_deleted(*table_.facts, own_alias);
  return fmt::format("SELECT {}\nFROM {} {}{}{}", join(selected_, ",\n  "),
                     table_in_sql(database_, *table_.facts), own_alias,
                     join(joins_, "", [](const std::string& each) { return '\n' + each; }),
                     condition.empty() ? "" : "\nWHERE " + condition);
}

}  // namespace ehsx
