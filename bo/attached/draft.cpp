#include "bo/attached/draft.hpp"

#include <algorithm>
#include <list>

#include "bo/attached/draft_fields.hpp"
#include "bo/attached/guesses.hpp"
#include "bo/extension.hpp"
#include "bo/fail.hpp"
#include "bo/schema.hpp"
#include "bo/text.hpp"

namespace ehsx {
namespace {

constexpr std::string_view preface =
    R"(# How your tables map onto the incident model. This is a draft: check each line, above all which
# fields are personal. `ehsx sources` lists the model's fields. A field that it lacks needs a type.
)";

ColumnNames without(ColumnNames columns, const ColumnNames& others) {
  std::erase_if(columns,
                [&](const std::string& each) { return std::ranges::count(others, each) > 0; });
  return columns;
}

// The first whose columns are never NULL.
ColumnNames key_of(const TableFacts& table) {
  const auto is_never_null = [&](const std::string& name) { return table.find(name)->not_null; };
  for (const ColumnNames& key : table.unique_keys) {
    if (std::ranges::all_of(key, is_never_null)) return key;
  }
  return {};
}

std::string key_line(std::string_view name, const ColumnNames& columns) {
  if (columns.empty()) return {};
  const std::string list = join(columns, ", ", toml_text);
  return fmt::format("{} = {}\n", name, columns.size() == 1 ? list : '[' + list + ']');
}

struct DraftedTable {
  TableFacts facts;
  const DraftedTable* parent = nullptr;
  ColumnNames root_key;
  ColumnNames node_key;
  ColumnNames parent_key;
  bool at_most_one = false;
  std::string node;
  const Node* standard = nullptr;
};

class Draft {
 public:
  Draft(Connection& database, const TableName& root)
      : database_(database), keys_(foreign_keys(database)) {
    add_root(table_facts(database, root));
    add_children();
  }

  const std::string& schema() const { return root().facts.name.schema; }

  std::string text() const {
    std::string text;
    for (const DraftedTable& table : tables_) text += section_of(table);
    text += location_section();
    if (tables_.size() == 1)
      text += "\n# No foreign key leads to that table, so add its children by hand.\n";
    for (const auto& [table, cause] : left_out_)
      text += fmt::format("\n# {} is left out: {}.\n", printable(table, 100), cause);
    return text;
  }

 private:
  const DraftedTable& root() const { return tables_.front(); }

  // Its key is the column that its children refer to.
  void add_root(const TableFacts& facts) {
    const auto referring = std::ranges::find_if(keys_, [&](const ForeignKey& key) {
      return key.to == facts.name && key.from != facts.name;
    });
    const ColumnNames key = referring != keys_.end() ? referring->referenced : key_of(facts);
    if (key.size() != 1)
      fail(ErrorCode::Usage, "{} needs a primary key, or a unique one, of a single column",
           facts.name.name);
    tables_.push_back({.facts = facts,
                       .root_key = key,
                       .node = "incident",
                       .standard = &Model::standard().root()});
  }

  bool is_taken(const TableName& table) const {
    return std::ranges::any_of(tables_,
                               [&](const DraftedTable& each) { return each.facts.name == table; });
  }

  // A table that must refer to a child of the root belongs below that, even if it names the root
  // too.
  bool belongs_further_down(const TableFacts& table) const {
    return std::ranges::any_of(keys_, [&](const ForeignKey& up) {
      const auto is_to_root = [&](const ForeignKey& key) {
        return key.from == up.to && key.to == root().facts.name;
      };
      return up.from == table.name && up.to != table.name && up.to != root().facts.name &&
             table.find(up.columns.back())->not_null && std::ranges::any_of(keys_, is_to_root);
    });
  }

  // It walks the list while that grows.
  void add_children() {
    for (const DraftedTable& parent : tables_) {
      for (const ForeignKey& key : keys_) {
        if (key.to != parent.facts.name || is_taken(key.from)) continue;
        DraftedTable child{table_facts(database_, key.from), &parent};
        if (&parent == &root() && belongs_further_down(child.facts)) continue;
        const std::string_view cause = !child.facts.may_be_read ? "this role may not read it"
                                       : &parent == &root()     ? link_child(child, key)
                                                                : link_grandchild(child, key);
        if (!cause.empty()) {
          left_out_[key.from.name] = cause;
          continue;
        }
        left_out_.erase(key.from.name);
        name(child);
        tables_.push_back(std::move(child));
      }
    }
  }

  // These two return why the table cannot be a node, if it cannot.
  std::string_view link_child(DraftedTable& child, const ForeignKey& key) const {
    if (key.referenced != root().root_key) return "it refers to another key of the incident";
    child.root_key = key.columns;
    child.at_most_one = child.facts.is_unique(key.columns);
    child.node_key = without(key_of(child.facts), key.columns);
    return child.node_key.empty() && !child.at_most_one ? "it has no primary key" : "";
  }

  std::string_view link_grandchild(DraftedTable& child, const ForeignKey& key) const {
    const DraftedTable& parent = *child.parent;
    if (parent.parent != &root()) return "the model has only two levels below the incident";
    const auto referring_to = [&](const ColumnNames& wanted) {
      ColumnNames own;
      for (const std::string& column : wanted) {
        const auto place = std::ranges::find(key.referenced, column);
        if (place != key.referenced.end())
          own.push_back(*(key.columns.begin() + (place - key.referenced.begin())));
      }
      return own;
    };
    child.root_key = referring_to(parent.root_key);
    child.parent_key = referring_to(parent.node_key);
    if (child.parent_key.size() != parent.node_key.size() ||
        (child.root_key.empty() && child.parent_key.size() != 1))
      return "it refers to another key of its parent";
    child.node_key = without(key_of(child.facts), child.root_key);
    return child.node_key.empty() ? "it has no primary key of its own" : "";
  }

  void name(DraftedTable& table) const {
    const auto is_used = [&](const std::string& node) {
      return std::ranges::count(tables_, node, &DraftedTable::node) > 0;
    };
    const Node* const guess = table.parent->standard != nullptr
                                  ? guess_node(*table.parent->standard, table.facts.name.name)
                                  : nullptr;
    if (guess != nullptr && !is_used(guess->name) && (table.at_most_one || !guess->at_most_one) &&
        (guess->at_most_one || !table.node_key.empty())) {
      table.standard = guess;
      table.node = guess->name;
      return;
    }
    const Node* const above = table.parent->standard;
    table.node = free_name(table.facts.name.name, [&](const std::string& tried) {
      return is_free_name(tried) && !is_used(tried) &&
             (above == nullptr || above->find(tried) == nullptr);
    });
  }

  // So is all that is said below a person.
  bool is_of_persons(const DraftedTable& table) const {
    if (table.parent == nullptr) return false;
    const Node* const guess = guess_node(*root().standard, table.facts.name.name);
    return (guess != nullptr && guess->name == "person") || seems_of_persons(table.facts) ||
           is_of_persons(*table.parent);
  }

  std::string table_lines(const TableName& table) const {
    return fmt::format(
        "table = {}\n{}", toml_text(table.name),
        table.schema == schema() ? "" : "schema = " + toml_text(table.schema) + '\n');
  }

  std::string section_of(const DraftedTable& table) const {
    std::string text = fmt::format("\n[node.{}]\n", table.node);
    if (table.standard == nullptr)
      text += fmt::format("parent = \"{}\"\n{}", table.parent->node,
                          table.at_most_one ? "at_most_one = true\n" : "");
    ColumnNames keys = table.root_key;
    for (const ColumnNames* some : {&table.node_key, &table.parent_key})
      keys.insert(keys.end(), some->begin(), some->end());
    const ColumnNames deleted_if = guess_deleted_if(table.facts);
    keys.insert(keys.end(), deleted_if.begin(), deleted_if.end());
    return text + table_lines(table.facts.name) + key_line("root_key", table.root_key) +
           key_line("node_key", table.node_key) + key_line("parent_key", table.parent_key) +
           key_line("deleted_if", deleted_if) +
           draft_fields(database_,
                        {table.facts, table.node, keys, table.node_key, is_of_persons(table)});
  }

  // The table that the incident's location refers to, if there is one.
  std::string location_section() const {
    const auto columns = guess_columns(root().facts, Model::standard().field("location_id"));
    for (const ForeignKey& key : keys_) {
      if (columns.empty() || key.from != root().facts.name ||
          key.columns != ColumnNames{columns[0]->name})
        continue;
      const TableFacts facts = table_facts(database_, key.to);
      if (!facts.may_be_read) break;
      return "\n[master.location]\n" + table_lines(key.to) +
             draft_fields(database_, {facts, "location", key.referenced});
    }
    return {};
  }

  Connection& database_;
  const std::vector<ForeignKey> keys_;
  std::list<DraftedTable> tables_;  // every parent before its children
  std::map<std::string, std::string_view> left_out_;
};

// The server's own, since our connections are set to UTC.
std::string time_zone_line(Connection& database) {
  if (database.engine() == Engine::Sqlite) return {};
  return fmt::format(
      "time_zone = {}  # of timestamps without one, and of the incidents' dates\n",
      toml_text(
          database.texts("SELECT reset_val FROM pg_settings WHERE name = 'TimeZone'").front()));
}

void require_attachable(Connection& database, const std::string& name) {
  if (database.engine() == Engine::Postgres) return;
  if (database.integer("PRAGMA application_id") == store_format().application_id)
    fail(ErrorCode::Usage, "{} is an ehsx store already; name its folder with -C", name);
  if (database.texts("PRAGMA encoding").front() != "UTF-8")
    fail(ErrorCode::Usage, "{} holds its texts as UTF-16, and ehsx reads only UTF-8", name);
}

}  // namespace

std::string draft_store_file(const DatabasePlace& place, const std::string& root) {
  const auto database = place.connect(Access::Read);
  require_attachable(*database, place.name());
  const std::size_t dot = place.server ? root.find('.') : std::string::npos;
  const Draft draft(*database, dot == std::string::npos
                                   ? TableName{.name = root}
                                   : TableName{root.substr(0, dot), root.substr(dot + 1)});
  return std::string(preface) + StoreFile::head(place, draft.schema()) + time_zone_line(*database) +
         draft.text();
}

}  // namespace ehsx
