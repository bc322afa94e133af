#include "store/attached/draft_tables.hpp"

#include <algorithm>

#include "base/fail.hpp"
#include "store/attached/guesses.hpp"

namespace ehsx {
namespace {

ColumnNames without(ColumnNames columns, const ColumnNames& others) {
  std::erase_if(columns,
                [&](const std::string& each) { return std::ranges::contains(others, each); });
  return columns;
}

bool can_all_be_keys(const TableFacts& table, const ColumnNames& columns) {
  return std::ranges::all_of(columns, [&](const std::string& name) {
    return table.find(name)->may_be_read && can_be_key(*table.find(name));
  });
}

// The first whose columns are never NULL, and will do for ehsx.
ColumnNames key_of(const TableFacts& table) {
  const auto is_never_null = [&](const std::string& name) { return table.find(name)->not_null; };
  for (const ColumnNames& key : table.unique_keys) {
    if (std::ranges::all_of(key, is_never_null) && can_all_be_keys(table, key)) return key;
  }
  return {};
}

// The columns of `key` that refer to those in `wanted`.
ColumnNames referring_to(const ForeignKey& key, const ColumnNames& wanted) {
  ColumnNames own;
  for (const std::string& column : wanted) {
    const auto place = std::ranges::find(key.referenced, column);
    if (place != key.referenced.end())
      own.push_back(*(key.columns.begin() + (place - key.referenced.begin())));
  }
  return own;
}

bool are_alike(const DraftedTable& child, const ColumnNames& own, const DraftedTable& above,
               const ColumnNames& origin) {
  return std::ranges::equal(own, origin, [&](const std::string& a, const std::string& b) {
    return are_alike_keys(*child.facts.find(a), *above.facts.find(b));
  });
}

ColumnNames key_names(const MappedTable& table, std::size_t key) {
  return key < table.node->key_count ? names_in(table.columns[key]) : ColumnNames();
}

}  // namespace

Message import_instead() {
  return message("An import reads any schema, and needs no right but SELECT; begin with: {}",
                 command("profile", {"URL"}).with("root", "TABLE"));
}

bool DraftedTable::is_of_persons() const {
  const bool is_below_persons =
      parent != nullptr && parent->parent != nullptr && parent->is_of_persons();
  return node == "person" || seems_of_persons(facts) || is_below_persons;
}

DraftedTables::DraftedTables(Connection& database, const TableName& root)
    : database_(database), keys_(foreign_keys(database)) {
  add_root(table_facts(database, root));
  add_children([](const TableName&) { return true; });
}

DraftedTables::DraftedTables(Connection& database, const StoreMapping& mapping,
                             const IsWanted& is_wanted)
    : database_(database), keys_(foreign_keys(database)) {
  for (const MappedTable& table : mapping.nodes) {
    const Node& node = *table.node;
    tables_.push_back({.facts = table.facts,
                       .parent = node.is_root() ? nullptr
                                                : &*std::ranges::find(tables_, node.parent->name,
                                                                      &DraftedTable::node),
                       .root_key = key_names(table, root_key_index),
                       .node_key = key_names(table, node_key_index),
                       .parent_key = key_names(table, parent_key_index),
                       .at_most_one = node.at_most_one,
                       .node = node.name,
                       .standard = Model::standard().find(node.name),
                       .is_new = false});
  }
  add_children(is_wanted);
}

// Its key is the column that its children refer to.
void DraftedTables::add_root(const TableFacts& facts) {
  const std::string& name = facts.name.name;
  if (!facts.may_be_read) fail(ErrorCode::Forbidden, "this role may not read {}", name);
  if (!facts.can_be_captured) {
    fail(ErrorCode::Usage,
         "{} is a view, or has tables that inherit from it; the root must be a plain table. {}",
         name, import_instead());
  }
  std::vector<ColumnNames> candidates;
  for (const ForeignKey& key : keys_) {
    if (key.to == facts.name && key.from != facts.name) candidates.push_back(key.referenced);
  }
  candidates.push_back(key_of(facts));
  for (const ColumnNames& candidate : candidates) {
    const ColumnNames key = facts.without_partition_dates(candidate);
    if (key.size() != 1 || !can_all_be_keys(facts, key)) continue;
    return tables_.push_back({.facts = facts,
                              .root_key = key,
                              .node = "incident",
                              .standard = &Model::standard().root()});
  }
  fail(ErrorCode::Usage,
       "{} needs a primary key, or a unique one, of a single column that is no float. {}", name,
       import_instead());
}

// A table that must refer to a child of the root belongs below that, even if it names the root too.
bool DraftedTables::belongs_further_down(const TableFacts& table) const {
  return std::ranges::any_of(keys_, [&](const ForeignKey& up) {
    const auto is_to_root = [&](const ForeignKey& key) {
      return key.from == up.to && key.to == root().facts.name;
    };
    return up.from == table.name && up.to != table.name && up.to != root().facts.name &&
           table.find(up.columns.back())->not_null && std::ranges::any_of(keys_, is_to_root);
  });
}

// It walks the list while that grows.
void DraftedTables::add_children(const IsWanted& is_wanted) {
  const auto is_taken = [&](const TableName& table) {
    return std::ranges::any_of(tables_,
                               [&](const DraftedTable& each) { return each.facts.name == table; });
  };
  for (const DraftedTable& parent : tables_) {
    for (const ForeignKey& key : keys_) {
      if (key.to != parent.facts.name || is_taken(key.from) || !is_wanted(key.from)) continue;
      DraftedTable child{table_facts(database_, key.from), &parent};
      if (&parent == &root() && belongs_further_down(child.facts)) continue;
      if (const std::string_view cause = link(child, key); !cause.empty()) {
        left_out_[key.from.name] = cause;
        continue;
      }
      left_out_.erase(key.from.name);
      name(child);
      tables_.push_back(std::move(child));
    }
  }
}

// Gives `child` its keys. Returns why it cannot be a node, if it cannot.
std::string_view DraftedTables::link(DraftedTable& child, const ForeignKey& key) const {
  const DraftedTable& parent = *child.parent;
  const bool is_grandchild = &parent != &root();
  if (!child.facts.may_be_read) return "this role may not read it";
  if (!child.facts.can_be_captured) return "other tables inherit from it";
  if (is_grandchild && parent.parent != &root())
    return "the model has only two levels below the incident";

  child.root_key = referring_to(key, parent.root_key);
  child.parent_key = referring_to(key, parent.node_key);
  const bool finds_its_parent =
      is_grandchild ? child.parent_key.size() == parent.node_key.size() &&
                          (!child.root_key.empty() || parent.facts.is_unique(parent.node_key))
                    : parent.facts.without_partition_dates(key.referenced) == parent.root_key;
  if (!finds_its_parent) return "it refers to another key of its parent";
  if (!can_all_be_keys(child.facts, child.root_key) ||
      !can_all_be_keys(child.facts, child.parent_key))
    return "this role may not read its foreign key, or that is a float";
  if (!are_alike(child, child.parent_key, parent, parent.node_key) ||
      (!child.root_key.empty() && !are_alike(child, child.root_key, root(), root().root_key)))
    return "its foreign key has another type than the key that it refers to";

  child.at_most_one = !is_grandchild && child.facts.is_unique(child.root_key);
  child.node_key = without(key_of(child.facts), child.root_key);
  if (!child.node_key.empty() || child.at_most_one) return {};
  return child.facts.unique_keys.empty()
             ? "it has no primary key"
             : "it has no key of its own that is never NULL, may be read and is no float";
}

void DraftedTables::name(DraftedTable& table) const {
  const auto is_used = [&](const std::string& node) {
    return std::ranges::contains(tables_, node, &DraftedTable::node);
  };
  const Node* const above = table.parent->standard;
  const Node* const guess = above != nullptr ? guess_node(*above, table.facts.name.name) : nullptr;
  if (guess != nullptr && !is_used(guess->name) && (table.at_most_one || !guess->at_most_one) &&
      (guess->at_most_one || !table.node_key.empty())) {
    table.standard = guess;
    table.node = guess->name;
    return;
  }
  // As a DataSource, "all" would hide the word for all of them.
  table.node = free_name(table.facts.name.name, [&](const std::string& tried) {
    return is_free_name(tried) && !is_used(tried) && tried != "all" &&
           (above == nullptr || above->find(tried) == nullptr);
  });
}

}  // namespace ehsx
