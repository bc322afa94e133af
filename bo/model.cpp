#include "ehsx/model.hpp"

#include <toml++/toml.h>

#include <algorithm>
#include <mutex>

#include "base/embedded.hpp"
#include "base/fail.hpp"
#include "base/value_text.hpp"
#include "bo/extension.hpp"

namespace ehsx {
namespace {

template <class Items>
const Items::value_type* find_named(const Items& items, std::string_view name) {
  const auto found = std::ranges::find(items, name, &Items::value_type::name);
  return found == items.end() ? nullptr : &*found;
}

void add_field(Node& node, Field field) {
  field.node = &node;
  field.index = node.fields.size();
  node.fields.push_back(std::move(field));
}

void add_key(Node& node, std::string name, std::string about) {
  add_field(node, {.name = std::move(name), .type = Type::Integer, .about = std::move(about)});
  ++node.key_count;
}

const toml::table& declaration() {
  static const toml::table file = toml::parse(embedded_files().at("model.toml"));
  return file;
}

std::string path_of(const toml::table& table, const toml::table* field = nullptr) {
  const std::string name = table["name"].value_or("");
  return field == nullptr ? name : name + '.' + (*field)["name"].value_or("");
}

bool lacks(const Extension& extension, const std::string& path) {
  return std::ranges::contains(extension.lacking, path);
}

void add_declared_fields(Node& node, const toml::table& declared, const Extension& extension) {
  for (const toml::node& entry : *declared["fields"].as_array()) {
    const toml::table& field = *entry.as_table();
    if (lacks(extension, path_of(declared, &field))) continue;
    add_field(node, {.name = field["name"].value_or(""),
                     .type = type_named(field["type"].value_or("text")),
                     .about = field["about"].value_or(""),
                     .personal = field["personal"].value_or(false),
                     .codes = field["codes"].value_or(""),
                     .varied = field["varied"].value_or(false),
                     .format = field["format"].value_or(""),
                     .default_text = field["default"].value_or("")});
  }
}

Node table_declared(const toml::table& declared) {
  return {.name = declared["name"].value_or(""),
          .about = declared["about"].value_or(""),
          .at_most_one = declared["at_most_one"].value_or(false),
          .source = declared["source"].value_or(""),
          .title = declared["title"].value_or("")};
}

}  // namespace

const Field* Node::find(std::string_view field_name) const {
  return find_named(fields, field_name);
}

const Field& Node::field(std::string_view field_name) const {
  if (const Field* found = find(field_name)) return *found;
  fail(ErrorCode::Usage, "{} has no field {}; its fields are {}", name, shown(field_name),
       names_of(fields));
}

std::string Field::path() const { return node->name + '.' + name; }

bool Field::is(const Field& other) const {
  return node != nullptr && other.node != nullptr && index == other.index && node->is(*other.node);
}

Model::Model(const Extension& extension) {
  for (const toml::node& entry : *declaration()["node"].as_array()) {
    const toml::table& declared = *entry.as_table();
    if (lacks(extension, path_of(declared))) continue;
    add_node(table_declared(declared), declared["parent"].value_or(""));
    add_declared_fields(nodes_.back(), declared, extension);
  }
  for (const toml::node& entry : *declaration()["master"].as_array()) {
    const toml::table& declared = *entry.as_table();
    if (lacks(extension, path_of(declared))) continue;
    Node& added = master_data_.emplace_back(table_declared(declared));
    added.index = master_data_.size() - 1;
    added.is_master = true;
    added.model = this;
    for (std::size_t key = 0; key < declared["keys"].value_or(1U); ++key) {
      if (!lacks(extension, path_of(declared, declared["fields"][key].as_table())))
        ++added.key_count;
    }
    add_declared_fields(added, declared, extension);
  }
  for (const Extension::CustomNode& custom : extension.nodes) {
    add_node({.name = custom.name,
              .about = custom.about,
              .at_most_one = custom.at_most_one,
              .is_custom = true,
              .source = custom.name,
              .title = custom.about},
             custom.parent);
  }
  for (const Extension::CustomField& custom : extension.fields) {
    add_field(nodes_[node(custom.node).index],
              {custom.name, custom.type, custom.about, custom.personal, custom.codes});
  }
}

void Model::add_node(Node node, std::string_view parent) {
  node.index = nodes_.size();
  node.model = this;
  Node& added = nodes_.emplace_back(std::move(node));
  add_key(added, "root_key", "the incident's key; never reused");
  if (parent.empty()) return;
  added.parent = &this->node(parent);
  nodes_[added.parent->index].children.push_back(&added);
  add_key(added, "node_key", "unique within its incident and node");
  if (added.is_grandchild()) add_key(added, "parent_key", fmt::format("its {}", parent));
}

const Model& Model::standard() {
  static const Model* const model = &model_with({});
  return *model;
}

std::map<std::string, int> later_additions() {
  std::map<std::string, int> additions;
  const auto note = [&](const toml::table& table, const toml::table* field) {
    if (const auto since = (field == nullptr ? table : *field)["since"].value<int>())
      additions[path_of(table, field)] = *since;
  };
  for (const char* kind : {"node", "master"}) {
    for (const toml::node& entry : *declaration()[kind].as_array()) {
      const toml::table& table = *entry.as_table();
      note(table, nullptr);
      for (const toml::node& field : *table["fields"].as_array()) note(table, field.as_table());
    }
  }
  return additions;
}

// Packages point into their model, and may outlive everything else. So none is ever destroyed.
const Model& model_with(const Extension& extension) {
  static std::mutex mutex;
  static auto& models = *new std::vector<std::pair<Extension, std::unique_ptr<const Model>>>;
  const std::scoped_lock lock(mutex);
  for (const auto& [known, model] : models) {
    if (known == extension) return *model;
  }
  return *models.emplace_back(extension, new Model(extension)).second;
}

std::vector<const Node*> Model::tables() const {
  std::vector<const Node*> all;
  for (const auto* some : {&nodes_, &master_data_}) {
    for (const Node& table : *some) all.push_back(&table);
  }
  return all;
}

const Node* Model::find_table(std::string_view name) const {
  const Node* const master = find_named(master_data_, name);
  return master != nullptr ? master : find(name);
}

const Node* Model::find(std::string_view node_name) const { return find_named(nodes_, node_name); }

const Node& Model::node(std::string_view name) const {
  if (const Node* found = find(name)) return *found;
  fail(ErrorCode::Usage, "there is no node {}; the nodes are {}", shown(name), names_of(nodes_));
}

const Node& Model::master_table(std::string_view name) const {
  if (const Node* found = find_named(master_data_, name)) return *found;
  fail(ErrorCode::Usage, "there is no master data table {}; the tables are {}", shown(name),
       names_of(master_data_));
}

const Field& Model::field(std::string_view path) const {
  if (const std::size_t dot = path.find('.'); dot != std::string_view::npos) {
    return node(path.substr(0, dot)).field(path.substr(dot + 1));
  }
  const auto owner = std::ranges::find_if(nodes_, [&](const Node& n) { return n.find(path); });
  if (owner != nodes_.end() && !owner->is_root()) {
    fail(ErrorCode::Usage, "incident has no field {}; did you mean {}.{}?", shown(path),
         owner->name, path);
  }
  return root().field(path);
}

}  // namespace ehsx
