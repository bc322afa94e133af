#include "import/draft/table_tree.hpp"

#include <algorithm>

#include "base/fail.hpp"
#include "base/text.hpp"
#include "bo/extension.hpp"
#include "import/words.hpp"
#include "store/attached/guesses.hpp"

namespace ehsx {
namespace {

constexpr std::size_t max_tree_tables = 200;

// "incident_history" and "incident_aud" hold earlier states of rows, which the store keeps by
// itself.
bool seems_a_history(const TableFacts& table) {
  const std::vector<std::string> parts = split(snake_name(table.name.name), "_");
  return parts.size() > 1 && is_among("table.history", parts.back());
}

}  // namespace

const TreeTable* TreeTable::parent_node() const {
  if (parent == nullptr) return nullptr;
  const TreeTable* above = &parent->owner();
  while (above->parent != nullptr && above->parent->owner().parent != nullptr)
    above = &above->parent->owner();
  return above;
}

ColumnNames TreeTable::root_columns() const {
  if (parent == nullptr) return primary_key_of(*facts);
  if (parent->owner().parent == nullptr) return key->columns;
  ColumnNames own;
  for (const auto& [column, referenced] : std::views::zip(key->columns, key->referenced)) {
    if (std::ranges::contains(parent->root_columns(), referenced)) own.push_back(column);
  }
  return own;
}

ColumnNames TreeTable::own_key() const {
  ColumnNames own = primary_key_of(*facts);
  std::erase_if(own, [above = root_columns()](const std::string& column) {
    return std::ranges::contains(above, column);
  });
  return own;
}

bool TreeTable::is_of_persons() const {
  return parent != nullptr &&
         (node == "person" || seems_of_persons(*facts) || parent->is_of_persons());
}

// It walks the list while that grows.
TableTree::TableTree(const SourceSchema& schema) : schema_(schema), keys_(schema) {
  const TableFacts& root = schema.tables.at(0);
  if (!root.may_be_read) fail(ErrorCode::Forbidden, "this role may not read {}", root.name.name);
  tables_.push_back({.facts = &root, .node = "incident", .standard = &Model::standard().root()});
  for (const TreeTable& parent : tables_) {
    for (const TableFacts& table : schema.tables) {
      if (has(table) || !table.may_be_read || tables_.size() == max_tree_tables ||
          keys_.between(table, *parent.facts).empty())
        continue;
      const ForeignKey& key = keys_.between(table, *parent.facts).front();
      if (!seems_a_history(table) && !belongs_further_down(table, parent, key))
        add(table, parent, key);
    }
  }
  for (TreeTable& table : tables_) {
    for (const TableFacts& other : schema.tables) {
      if (has(other) || !other.may_be_read || seems_a_history(other)) continue;
      for (const ForeignKey& key : keys_.between(*table.facts, other))
        table.lookups.push_back({&key, &other});
    }
  }
}

bool TableTree::has(const TableFacts& table) const {
  return std::ranges::contains(tables_, &table, &TreeTable::facts);
}

// An injury belongs below its person, even if it names the incident too.
bool TableTree::belongs_further_down(const TableFacts& table, const TreeTable& parent,
                                     const ForeignKey& key) {
  return std::ranges::any_of(schema_.tables, [&](const TableFacts& between) {
    if (&between == parent.facts || !between.may_be_read || seems_a_history(between) ||
        keys_.between(between, *parent.facts).empty() || !keys_.between(between, table).empty())
      return false;
    const Node* const above = guess_node(Model::standard().root(), between.name.name);
    return std::ranges::any_of(keys_.between(table, between), [&](const ForeignKey& up) {
      return up.columns != key.columns &&
             (table.find(up.columns.back())->not_null ||
              (above != nullptr && guess_node(*above, table.name.name) != nullptr));
    });
  });
}

void TableTree::add(const TableFacts& facts, const TreeTable& parent, const ForeignKey& key) {
  TreeTable& table = tables_.emplace_back(&facts, &parent, &key);
  const Node* const above = table.parent_node()->standard;
  const auto is_used = [&](const std::string& node) {
    return std::ranges::contains(tables_, node, &TreeTable::node);
  };
  const bool is_one_to_one = facts.is_unique(key.columns);
  const Node* const guess = above != nullptr ? guess_node(*above, facts.name.name) : nullptr;
  if (guess != nullptr && !is_used(guess->name) && (is_one_to_one || !guess->at_most_one)) {
    table.standard = guess;
    table.node = guess->name;
  } else if (!is_one_to_one) {
    // A profile has settings of these names.
    constexpr std::array settings{"all",   "query", "node",    "sheets",    "overlap",
                                  "class", "from",  "repeats", "changed_at"};
    table.node = free_name(facts.name.name, [&](const std::string& tried) {
      return is_free_name(tried) && !is_used(tried) && !std::ranges::contains(settings, tried) &&
             (above == nullptr || above->find(tried) == nullptr);
    });
  }
}

std::map<std::string, std::vector<std::string>> TableTree::left_out() const {
  std::map<std::string, std::vector<std::string>> by_cause;
  for (const TableFacts& table : schema_.tables) {
    const auto looks_it_up = [&](const TreeTable& each) {
      return std::ranges::contains(each.lookups, &table, &TreeTable::Lookup::facts);
    };
    if (has(table) || std::ranges::any_of(tables_, looks_it_up)) continue;
    by_cause[!table.may_be_read       ? "this role may not read them"
             : seems_a_history(table) ? "they seem to be histories"
                                      : "no key leads from them to the incident"]
        .push_back(table.name.name);
  }
  return by_cause;
}

}  // namespace ehsx
