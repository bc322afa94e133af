#include "bo/extension.hpp"

#include <algorithm>
#include <array>

#include "bo/fail.hpp"
#include "bo/schema.hpp"
#include "bo/settings.hpp"
#include "bo/spelling.hpp"

namespace ehsx {
namespace {

constexpr std::size_t longest_name = 60;
constexpr std::size_t most_fields = 120;  // one SQL function call takes all of a node's

// What extracts, SQLite and import profiles give a meaning of their own.
constexpr std::array reserved_fields{"record_mode", "root_key",    "node_key",    "parent_key",
                                     "incident_id", "occurred_on", "location_id", "rowid",
                                     "oid",         "when",        "count",       "split",
                                     "flags",       "key"};
constexpr std::array reserved_nodes{"name",      "encoding", "dates",  "decimal_mark", "time_zone",
                                    "new_codes", "null",     "ignore", "optional",     "aliases"};

class Declaration {
 public:
  // With `stored`, whatever that lacks is refused too.
  Declaration(const Settings& settings, const Extension* stored)
      : settings_(settings), stored_(stored) {
    for (const auto& [name, value] : settings.entries("node")) read_node(name, *value);
  }

  Extension extension;

 private:
  void check_name(const toml::node& at, const std::string& name, bool is_taken) const {
    const auto fits = [](char c) {
      return (c >= 'a' && c <= 'z') || (c >= '0' && c <= '9') || c == '_';
    };
    if (name.empty() || name.size() > longest_name || name[0] < 'a' ||
        !std::ranges::all_of(name, fits)) {
      settings_.refuse(at, fmt::format("{} is not a name of at most {} small letters, digits and "
                                       "underscores that starts with a letter",
                                       shown(name), longest_name));
    }
    if (is_taken) settings_.refuse(at, fmt::format("the name {} is taken", name));
  }

  template <class Item>
  void add(const toml::node& at, const std::string& name, Item item,
           std::vector<Item> Extension::*list) {
    if (stored_ != nullptr && std::ranges::count(stored_->*list, item) == 0) {
      settings_.refuse(
          at, fmt::format("the store does not have {} like this yet; run 'ehsx apply'", name));
    }
    (extension.*list).push_back(std::move(item));
  }

  void read_node(const std::string& name, const toml::node& value) {
    const Node* const standard = Model::standard().find(name);
    const toml::table& table =
        standard != nullptr
            ? settings_.table_of(value, {"fields"})
            : settings_.table_of(value, {"parent", "at_most_one", "about", "fields"});
    if (standard == nullptr) read_custom_node(name, table);
    if (!table.contains("fields")) return;
    for (const toml::table* field : settings_.tables_of(*table.get("fields"))) {
      read_field(name, standard, *field);
    }
  }

  void read_custom_node(const std::string& name, const toml::table& table) {
    const Model& model = Model::standard();
    // It becomes a DataSource, so it cannot be named like DS01 or MD01.
    const bool is_numbered = (name.starts_with("ds") || name.starts_with("md")) &&
                             name.size() == 4 && parse_value(Type::Integer, name.substr(3));
    check_name(table, name,
               is_numbered || std::ranges::count(reserved_nodes, name) > 0 ||
                   std::ranges::count(model.master_data(), name, &Node::name) > 0);
    const Extension::CustomNode node{name, settings_.text_at(table, "parent"),
                                     settings_.flag_at(table, "at_most_one"),
                                     settings_.text_at(table, "about")};
    const Node* const standard = model.find(node.parent);
    const auto custom =
        std::ranges::find(extension.nodes, node.parent, &Extension::CustomNode::name);
    if (standard != nullptr ? standard->is_grandchild()
                            : custom == extension.nodes.end() || custom->parent != "incident") {
      settings_.refuse(
          table, fmt::format(R"({} is a new node, and needs parent = "incident" or a child of )"
                             "that which is declared above",
                             name));
    }
    if (node.at_most_one && node.parent != "incident") {
      settings_.refuse(table, "at_most_one is only for a child of incident");
    }
    if (standard != nullptr && standard->find(name) != nullptr) check_name(table, name, true);
    add(table, name, node, &Extension::nodes);
  }

  void read_field(const std::string& node, const Node* standard, const toml::table& table) {
    settings_.table_of(table, {"name", "type", "personal", "codes", "about"});
    Extension::CustomField field{.node = node,
                                 .name = settings_.text_at(table, "name"),
                                 .personal = settings_.flag_at(table, "personal"),
                                 .codes = settings_.text_at(table, "codes"),
                                 .about = settings_.text_at(table, "about")};
    if (const toml::node* type = table.get("type")) {
      field.type = settings_.located(*type, [&] { return type_named(settings_.text_of(*type)); });
    }
    check_name(
        table, field.name,
        std::ranges::count(reserved_fields, field.name) > 0 ||
            (standard != nullptr && standard->find(field.name) != nullptr) ||
            std::ranges::count(extension.fields, field.path(), &Extension::CustomField::path) > 0);
    if (!field.codes.empty() && field.type != Type::Text)
      settings_.refuse(table, "only text has codes");
    const auto custom = static_cast<std::size_t>(
        std::ranges::count(extension.fields, node, &Extension::CustomField::node));
    if (custom + (standard != nullptr ? standard->fields.size() : 3) >= most_fields) {
      settings_.refuse(table, fmt::format("a node has at most {} fields", most_fields));
    }
    add(table, field.path(), field, &Extension::fields);
  }

  const Settings& settings_;
  const Extension* stored_;
};

}  // namespace

Extension declared_extension(const Settings& settings) {
  return Declaration(settings, nullptr).extension;
}

void require_applied(const Settings& settings, const Extension& stored) {
  // A faulty line further down comes before the advice to apply it.
  static_cast<void>(declared_extension(settings));
  static_cast<void>(Declaration(settings, &stored));
}

Extension stored_extension(Database& store) {
  Extension extension;
  if (store.integer("PRAGMA user_version") == version_without_extension) return extension;
  for (Query row =
           store.query("SELECT name, parent, at_most_one, about FROM custom_node ORDER BY rowid");
       row.next();) {
    extension.nodes.push_back({std::string(row.text(0)), std::string(row.text(1)),
                               row.integer(2) != 0, std::string(row.text(3))});
  }
  for (Query row = store.query(
           "SELECT node, name, type, personal, codes, about FROM custom_field ORDER BY rowid");
       row.next();) {
    extension.fields.push_back({std::string(row.text(0)), std::string(row.text(1)),
                                type_named(row.text(2)), row.integer(3) != 0,
                                std::string(row.text(4)), std::string(row.text(5))});
  }
  return extension;
}

void store_extension(Database& store, const Extension& extension) {
  store.run_script(fmt::format("PRAGMA user_version = {}", store_format.version));
  store.run_script(
      "CREATE TABLE IF NOT EXISTS custom_node (name TEXT, parent TEXT, at_most_one INTEGER, about "
      "TEXT) STRICT;"
      "CREATE TABLE IF NOT EXISTS custom_field (node TEXT, name TEXT, type TEXT, personal INTEGER, "
      "codes TEXT, about TEXT) STRICT;"
      "DELETE FROM custom_node; DELETE FROM custom_field");
  for (const Extension::CustomNode& node : extension.nodes) {
    store.execute("INSERT INTO custom_node VALUES (?, ?, ?, ?)",
                  {node.name, node.parent, node.at_most_one, node.about});
  }
  for (const Extension::CustomField& field : extension.fields) {
    store.execute("INSERT INTO custom_field VALUES (?, ?, ?, ?, ?, ?)",
                  {field.node, field.name, std::string(type_name(field.type)), field.personal,
                   field.codes, field.about});
  }
}

}  // namespace ehsx
