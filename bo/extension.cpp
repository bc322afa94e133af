#include "bo/extension.hpp"

#include <algorithm>
#include <array>

#include "base/fail.hpp"
#include "base/settings.hpp"
#include "base/text.hpp"
#include "base/value_text.hpp"
#include "bo/fields.hpp"

namespace ehsx {
namespace {

constexpr std::size_t longest_name = 60;

// What extracts, SQLite and import profiles give a meaning of their own.
constexpr std::array reserved_fields{"record_mode", "root_key",    "node_key",    "parent_key",
                                     "incident_id", "occurred_on", "location_id", "rowid",
                                     "oid",         "when",        "count",       "split",
                                     "flags",       "key"};
constexpr std::array reserved_nodes{"name",      "encoding", "dates",  "decimal_mark", "time_zone",
                                    "new_codes", "null",     "ignore", "optional",     "aliases"};

bool is_well_formed(const std::string& name) {
  return is_name(name) && name == ascii_lower(name) && name[0] >= 'a' &&
         name.size() <= longest_name;
}

Extension read_extension(const TomlReader& settings,
                         const std::vector<std::pair<std::string, const toml::node*>>& nodes,
                         const Extension* stored) {
  ExtensionReader reader(settings, stored);
  for (const auto& [name, value] : nodes) {
    const bool is_standard = Model::standard().find(name) != nullptr;
    const toml::table& table =
        is_standard ? settings.table_of(*value, {"fields"})
                    : settings.table_of(*value, {"parent", "at_most_one", "about", "fields"});
    if (!is_standard) reader.read_node(name, table);
    for (const toml::table* field : settings.tables_at(table, "fields"))
      reader.read_field(name,
                        settings.table_of(*field, {"name", "type", "personal", "codes", "about"}));
  }
  return reader.extension;
}

}  // namespace

bool is_free_name(const std::string& name, const std::string& node) {
  if (name.empty() || !is_well_formed(name)) return false;
  const Model& model = Model::standard();
  if (!node.empty()) {
    const Node* const standard = model.find(node);
    return !std::ranges::contains(reserved_fields, name) &&
           (standard == nullptr || standard->find(name) == nullptr);
  }
  // It becomes a DataSource, so it cannot be named like DS01 or MD01.
  const bool is_numbered = (name.starts_with("ds") || name.starts_with("md")) && name.size() == 4 &&
                           parse_value(Type::Integer, name.substr(2));
  return !is_numbered && !std::ranges::contains(reserved_nodes, name) &&
         model.find_table(name) == nullptr;
}

bool has_room(const std::string& node, std::size_t custom_fields) {
  const Node* const standard = Model::standard().find(node);
  return custom_fields + (standard != nullptr ? standard->fields.size() : parent_key_index + 1) <
         max_fields;
}

void ExtensionReader::check_name(const toml::node& at, const std::string& name,
                                 bool is_taken) const {
  if (name.empty() || !is_well_formed(name)) {
    file_.refuse(at, fmt::format("{} is not a name of at most {} small letters, digits and "
                                 "underscores that starts with a letter",
                                 shown(name), longest_name));
  }
  if (is_taken) file_.refuse(at, fmt::format("the name {} is taken", name));
}

template <class Item>
void ExtensionReader::add(const toml::node& at, const std::string& name, Item item,
                          std::vector<Item> Extension::* list) {
  // It usually stands at the same place in both lists.
  const auto is_among = [&](const std::vector<Item>& stored) {
    const std::size_t index = (extension.*list).size();
    return (index < stored.size() && stored[index] == item) || std::ranges::contains(stored, item);
  };
  if (stored_ != nullptr && !is_among(stored_->*list))
    file_.refuse(
        at, message("the store does not have {} like this yet; run '{}'", name, command("apply")));
  (extension.*list).push_back(std::move(item));
}

void ExtensionReader::read_node(const std::string& name, const toml::table& table) {
  check_name(table, name, !is_free_name(name));
  const Extension::CustomNode node{name, file_.text_at(table, "parent"),
                                   file_.flag_at(table, "at_most_one"),
                                   file_.text_at(table, "about")};
  const Node* const standard = Model::standard().find(node.parent);
  const auto custom = std::ranges::find(extension.nodes, node.parent, &Extension::CustomNode::name);
  if (standard != nullptr ? standard->is_grandchild()
                          : custom == extension.nodes.end() || custom->parent != "incident") {
    file_.refuse(table,
                 fmt::format(R"({} is a new node, and needs parent = "incident" or a child of )"
                             "that which is declared above",
                             name));
  }
  if (node.at_most_one && node.parent != "incident")
    file_.refuse(table, "at_most_one is only for a child of incident");
  if (standard != nullptr && standard->find(name) != nullptr) check_name(table, name, true);
  add(table, name, node, &Extension::nodes);
}

void ExtensionReader::read_field(const std::string& node, const toml::table& table) {
  Extension::CustomField field{.node = node,
                               .name = file_.text_at(table, "name"),
                               .personal = file_.flag_at(table, "personal"),
                               .codes = file_.text_at(table, "codes"),
                               .about = file_.text_at(table, "about")};
  if (const toml::node* type = table.get("type"))
    field.type = file_.located(*type, [&] { return type_named(file_.text_of(*type)); });
  // A node's fields are read one after the other.
  const auto last = extension.fields.rbegin();
  const auto of_other_node = std::find_if(last, extension.fields.rend(),
                                          [&](const auto& each) { return each.node != node; });
  check_name(table, field.name,
             !is_free_name(field.name, node) ||
                 std::any_of(last, of_other_node,
                             [&](const auto& each) { return each.name == field.name; }));
  if (!field.codes.empty() && field.type != Type::Text) file_.refuse(table, "only text has codes");
  if (!has_room(node, static_cast<std::size_t>(of_other_node - last)))
    file_.refuse(table, fmt::format("a node has at most {} fields", max_fields));
  add(table, field.path(), field, &Extension::fields);
}

Extension extension_in(const TomlReader& file, const toml::node* nodes) {
  return read_extension(file, file.entries(nodes), nullptr);
}

Extension declared_extension(const Settings& settings) {
  return read_extension(settings, settings.entries("node"), nullptr);
}

void require_applied(const Settings& settings, const Extension& stored) {
  // A faulty line further down comes before the advice to apply it.
  static_cast<void>(declared_extension(settings));
  static_cast<void>(read_extension(settings, settings.entries("node"), &stored));
}

}  // namespace ehsx
